"""Which channels other workers listen on, so that Redis is told only what someone wants to hear.

Workers keep each other informed on one shared channel. A message there is its sender's id and then
words: `+name` for a channel that it has joined, `-name` for one that it has left, and `?` to have
everyone list theirs again. A worker asks that whenever it connects, which also clears away the
channels of workers that have died.
"""

import secrets
from collections.abc import Callable, Collection

ROSTER = "roster"
_MAX_WITHHELD = 10_000


class Roster:
    def __init__(self, own: Collection[str], publish: Callable[[str, bytes], None]) -> None:
        self._id = secrets.token_hex(8)
        self._own = own
        self._publish = publish
        self._others: dict[str, set[str]] = {}
        # A worker may have joined a moment ago, so a channel's last message waits for its word.
        self._withheld: dict[str, bytes] = {}
        self._untold: list[str] = []

    def offer(self, channel: str, message: bytes) -> None:
        if channel in self._others:
            self._publish(channel, message)
        else:
            if len(self._withheld) >= _MAX_WITHHELD:
                self._withheld.clear()
            self._withheld[channel] = message

    def joined(self, channel: str) -> None:
        self._untold.append("?" if channel == ROSTER else f"+{channel}")

    def left(self, channel: str) -> None:
        self._untold.append(f"-{channel}")

    def take_news(self) -> bytes | None:
        """All that this worker has yet to tell the others, as one message."""
        words, self._untold = self._untold, []
        return " ".join([self._id, *words]).encode() if words else None

    def hear(self, message: bytes) -> None:
        worker, *words = message.decode(errors="replace").split(" ")
        for word in words:
            if word == "?":
                self._others.clear()
                self._untold += [f"+{channel}" for channel in self._own if channel != ROSTER]
            elif worker != self._id:
                self._note(worker, word[1:], listens=word.startswith("+"))

    def _note(self, worker: str, channel: str, *, listens: bool) -> None:
        workers = self._others.setdefault(channel, set())
        if listens:
            workers.add(worker)
            if (message := self._withheld.pop(channel, None)) is not None:
                self._publish(channel, message)
        else:
            workers.discard(worker)
            if not workers:
                del self._others[channel]
