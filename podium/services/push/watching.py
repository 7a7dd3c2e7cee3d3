"""What one listener is sent of one match, whichever transport carries it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from podium.domain.matches.match import Match
from podium.domain.records import Record
from podium.domain.refusals import Malformed
from podium.services.matches.match_reader import check_borrowed_seat
from podium.services.matches.match_store import Snapshot
from podium.services.push.feeds import Feeds
from podium.services.push.presence import Presence


class Push(NamedTuple):
    """A message to a listener. `data` is a JSON object, and `id` is where to resume after it."""

    event: str
    data: bytes
    id: int | None = None
    last: bool = False


class ConnectedSeats(Record, frozen=True):
    """The seats that have a stream of the match open."""

    connected: list[int]


@dataclass(frozen=True, slots=True)
class Watch:
    """Refuses, on being made, a seat or a place to resume that cannot be had."""

    present: Snapshot
    viewer: str | None
    after: int | None
    borrowed_seat: int | None
    with_presence: bool
    with_text: bool = False
    void: bool = False

    def __post_init__(self) -> None:
        check_borrowed_seat(self.present.match, self.viewer, self.borrowed_seat)
        if self.after is not None and self.after > self.present.seq:
            raise Malformed(f"The stream can resume after seq {self.present.seq} at the latest.")

    @property
    def nothing_left(self) -> bool:
        return self.after == self.present.seq and self.present.match.over


class _Attendance:
    """Counts the viewer's seat as connected. They may take one, or leave it, while they watch."""

    __slots__ = ("_match_id", "_presence", "_seat", "_viewer")

    def __init__(self, presence: Presence, watch: Watch) -> None:
        self._presence = presence
        self._match_id = watch.present.match.id
        self._viewer = watch.viewer
        self._seat: int | None = None

    async def follow(self, match: Match) -> None:
        seat = None if match.over else match.seat_of(self._viewer)
        if seat != self._seat:
            self.close()
            self._seat = seat
            if seat is not None:
                self._presence.arrive(self._match_id, seat)
                await self._presence.saved()

    def close(self) -> None:
        if self._seat is not None:
            self._presence.depart(self._match_id, self._seat)


async def pushes(feeds: Feeds, presence: Presence, watch: Watch) -> AsyncGenerator[Push]:
    """Ends with the update for the match's last entry. The caller must close the generator."""
    match = watch.present.match
    with closing(_Attendance(presence, watch)) as attendance:
        await attendance.follow(match)
        source = _updates(feeds, attendance, watch)
        if watch.with_presence and not match.over:
            source = _with_presence(source, presence.watch(match.id), watch.after is None)
        async with aclosing(source):
            async for push in source:
                yield push


async def _updates(feeds: Feeds, attendance: _Attendance, watch: Watch) -> AsyncGenerator[Push]:
    # In a match that is not over, a borrowed seat is the viewer's own, and they may yet leave it.
    seat = watch.borrowed_seat if watch.present.match.over else None
    async with aclosing(feeds.follow(watch.present, watch.after)) as frames:
        async for frame in frames:
            snapshot = frame.snapshot
            if snapshot.seq > watch.present.seq:
                await attendance.follow(snapshot.match)
            data = frame.json_for(watch.viewer, seat, watch.with_text)
            if watch.void:
                data = _marked_void(data)
            yield Push("update", data, snapshot.seq, snapshot.match.over)


def _marked_void(update: bytes) -> bytes:
    """Listeners share each frame's bytes, which can be older than the ruling."""
    marked = msgspec.json.decode(update)
    marked["match"]["void"] = True
    return msgspec.json.encode(marked)


async def _with_presence(
    updates: AsyncGenerator[Push], changes: AsyncGenerator[list[int]], opens_with_update: bool
) -> AsyncGenerator[Push]:
    async with aclosing(updates), aclosing(changes):
        if opens_with_update:
            yield await anext(updates)
        update, change = asyncio.create_task(anext(updates)), asyncio.create_task(anext(changes))
        try:
            while True:
                await asyncio.wait((update, change), return_when=asyncio.FIRST_COMPLETED)
                if update.done():
                    yield (push := update.result())
                    if push.last:
                        return
                    update = asyncio.create_task(anext(updates))
                else:
                    yield Push("presence", msgspec.json.encode(ConnectedSeats(change.result())))
                    change = asyncio.create_task(anext(changes))
        finally:
            update.cancel()
            change.cancel()
            await asyncio.gather(update, change, return_exceptions=True)
