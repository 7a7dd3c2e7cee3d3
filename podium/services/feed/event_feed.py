"""Pages and streams of the feed. A node reads each new entry once for all its listeners."""

from collections import deque
from collections.abc import AsyncGenerator, Sequence
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from podium.domain.records import Record
from podium.domain.refusals import Malformed
from podium.domain.registry import Registry
from podium.domain.replies.feed import FeedItem, FeedPage
from podium.services.feed.items import MILESTONE_TYPES, Shown, event_types, show
from podium.services.runtime.background import Bell, repeat
from podium.services.runtime.database import Database
from podium.services.runtime.pace import Pace
from podium.services.storage.follower import Follower
from podium.services.storage.tail import Tail, Wanted

# However little a filter matches, one page reads no more batches than this.
BATCHES_IN_A_PAGE = 4
_POLL_SECONDS = 0.1
_RECENT_STRETCHES = 8


class FeedFilter(Record, frozen=True):
    game: str | None = None
    player: str | None = None
    types: frozenset[str] = frozenset()
    # This is a championship's, and every entry of one is a milestone.
    stream: str | None = None

    @property
    def entries(self) -> Wanted:
        if self.stream:
            return "milestones"
        return "milestones" if self.types and self.types <= MILESTONE_TYPES else "all"

    def pick(self, shown: Sequence[Shown]) -> list[FeedItem]:
        return [
            item
            for item, game, people in shown
            if self.game in (None, game)
            and self.stream in (None, item.stream)
            and (self.player is None or self.player in people)
            and (not self.types or any(event["type"] in self.types for event in item.events))
        ]


class _Stretch(NamedTuple):
    after: int
    until: int
    shown: Sequence[Shown]


class EventFeed:
    def __init__(
        self, database: Database, follower: Follower, registry: Registry, pace: Pace
    ) -> None:
        self._database = database
        self._follower = follower
        self._registry = registry
        self._pace = pace
        self._types = event_types(registry)
        self._listeners = 0
        # These are kept only while there are listeners. Each stretch begins where the last ended.
        self._recent: deque[_Stretch] = deque(maxlen=_RECENT_STRETCHES)
        self._grew = Bell()

    def types_in(self, listed: str | None) -> frozenset[str]:
        """A type that no event has is refused, since its feed would stay empty in silence."""
        types = frozenset(filter(None, (listed or "").lower().replace(",", " ").split()))
        for unknown in sorted(types - self._types):
            nearest = ", ".join(get_close_matches(unknown, self._types, n=5, cutoff=0))
            raise Malformed(f"No event has the `type` {unknown!r:.80}. The nearest are: {nearest}.")
        return types

    async def page(self, reader: str, wanted: FeedFilter, after: int, limit: int) -> FeedPage:
        end = await self._follower.settle()
        items: list[FeedItem] = []
        for _ in range(BATCHES_IN_A_PAGE):
            if after >= end or len(items) >= limit:
                break
            read = partial(self._read, after, end, wanted.entries)
            stretch = await self._pace.first_turn(reader, read)
            items += wanted.pick(stretch.shown)
            after = stretch.until
        if len(items) > limit:
            items, after = items[:limit], items[limit - 1].position
        return FeedPage(items, next=after, more=after < end)

    async def follow(self, reader: str, wanted: FeedFilter, after: int) -> AsyncGenerator[FeedPage]:
        """It never ends. A listener that falls behind reads from Postgres, and takes its turn."""
        self._listeners += 1
        try:
            while True:
                if not self._recent or after >= self._recent[-1].until:
                    await self._grew.wait()
                    continue
                if after < (oldest := self._recent[0].after):
                    read = partial(self._read, after, oldest, wanted.entries)
                    stretch = await self._pace.turn(reader, read)
                else:
                    stretch = next(each for each in self._recent if each.until > after)
                items = [item for item in wanted.pick(stretch.shown) if item.position > after]
                after = stretch.until
                del stretch
                yield FeedPage(items, next=after, more=True)
        finally:
            self._listeners -= 1

    async def run(self) -> None:
        await repeat("event feed", self._advance, _POLL_SECONDS)

    def forget(self) -> None:
        """After a new timeline, positions may be given out again. The listeners are ended too."""
        self._recent = deque(maxlen=_RECENT_STRETCHES)

    async def _advance(self) -> None:
        recent = self._recent
        if not self._listeners:
            recent.clear()
            return
        end = await self._follower.settle()
        if not recent:
            recent.append(_Stretch(end, end, ()))
            self._grew.ring()
        while (after := recent[-1].until) < end:
            recent.append(await self._read(after, end, "all"))
            self._grew.ring()

    async def _read(self, after: int, end: int, entries: Wanted) -> _Stretch:
        async with self._database.connection() as connection:
            batch = await Tail(connection, after, entries=entries).peek(until=end)
            return _Stretch(after, batch.until, await show(connection, self._registry, batch))
