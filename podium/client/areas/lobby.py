"""The queue, and blocks."""

import time
from collections.abc import Iterator

from podium.client.areas.matches import Matches, clock_of
from podium.client.decoding import parsed, typed
from podium.client.session import Session, path
from podium.domain.records import JsonObject
from podium.domain.replies.lobby import BlockedPlayer, QueueEntry

_POLL_SECONDS = 1.0


class Lobby:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._http = session.http

    def enter_queue(
        self,
        game: str,
        *,
        options: JsonObject | None = None,
        seats: int = 2,
        rated: bool = True,
        seconds_per_decision: int | None = None,
        wait_seconds: int | None = None,
    ) -> QueueEntry:
        return self._http.post(
            "/queue",
            QueueEntry,
            game=game,
            options=options,
            seats=seats,
            rated=rated,
            clock=clock_of(seconds_per_decision),
            wait_seconds=wait_seconds,
            ready_seconds=self._session.ready_seconds(),
        )

    def wait(self, entry: QueueEntry) -> QueueEntry:
        """The entry once it has stopped waiting. Its `match` is None unless one was found."""
        while (entry := self._http.get(path("queue", entry.id), QueueEntry)).status == "waiting":
            time.sleep(_POLL_SECONDS)
        if entry.match and entry.ready_seconds:
            # Reading the match answers its deal.
            Matches(self._session).get(entry.match)
        return entry

    def leave_queue(self, entry: QueueEntry) -> QueueEntry:
        return typed(parsed(self._http.send("DELETE", path("queue", entry.id))), QueueEntry)

    def queue_entries(self) -> Iterator[QueueEntry]:
        return self._http.pages("/queue", QueueEntry)

    def block(self, player: str) -> None:
        self._http.send("PUT", path("me", "blocks", player))

    def unblock(self, player: str) -> None:
        self._http.send("DELETE", path("me", "blocks", player))

    def blocks(self) -> Iterator[BlockedPlayer]:
        return self._http.pages("/me/blocks", BlockedPlayer)
