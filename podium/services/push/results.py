"""Tells of every match's result. A node reads and encodes each once for all its listeners."""

from collections import defaultdict, deque
from collections.abc import AsyncGenerator, Iterable
from itertools import takewhile
from typing import NamedTuple

import msgspec

from podium.domain.ledger.entry import stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.chart import is_charted
from podium.domain.replies.notices import ResultNotice
from podium.domain.replies.results import ChartRow
from podium.projections import charts, match_list
from podium.projections.match_list import Listing
from podium.projections.projection import Connection
from podium.services.accounts.players import names_of
from podium.services.matches.match_reader import MatchReader
from podium.services.push.watching import Push
from podium.services.runtime.background import Bell, repeat
from podium.services.runtime.database import Database
from podium.services.storage.follower import Follower
from podium.services.storage.tail import Batch, Tail

_RECENT = 256
_POLL_SECONDS = 0.1


class _Told(NamedTuple):
    position: int
    game: str
    data: bytes


class Results:
    def __init__(self, database: Database, follower: Follower, reader: MatchReader) -> None:
        self._database = database
        self._follower = follower
        self._reader = reader
        self._listeners = 0
        # `_recent` holds every result after the position `_since`, up to the tail's.
        self._recent: deque[_Told] = deque()
        self._since = 0
        self._tail = Tail(database)
        self._grew = Bell()

    async def run(self) -> None:
        await repeat("results", self._advance, _POLL_SECONDS)

    async def follow(self, after: int, game: str | None) -> AsyncGenerator[Push]:
        """Every result after a position. A listener that falls behind reads from Postgres."""
        await self._follower.settle()
        if not self._listeners:
            self._recent.clear()
            self._since = self._follower.position
            self._tail = Tail(self._database, self._since)
        self._listeners += 1
        # What was encoded before this listener came may hold a name that has since been erased.
        joined = self._tail.position
        try:
            while True:
                if after < (floor := max(joined, self._since)):
                    batch = await Tail(self._database, after).peek(until=floor)
                    found, after = await self._results_in(batch), batch.until
                elif found := self._recent_after(after):
                    after = found[-1].position
                else:
                    await self._grew.wait()
                for told in found:
                    if game in (None, told.game):
                        yield Push("result", told.data, told.position)
        finally:
            self._listeners -= 1

    def _recent_after(self, position: int) -> list[_Told]:
        newest_first = takewhile(lambda told: told.position > position, reversed(self._recent))
        return list(newest_first)[::-1]

    async def _advance(self) -> None:
        """Asks Postgres nothing until the projections have moved."""
        while self._listeners and (tail := self._tail).position < self._follower.position:
            async with tail.next_batch(until=self._follower.position) as batch:
                found = await self._results_in(batch)
            if tail is not self._tail:
                # Every listener left meanwhile, and a new one has started afresh.
                continue
            self._recent.extend(found)
            while len(self._recent) > _RECENT:
                self._since = self._recent.popleft().position
            if found:
                self._grew.ring()

    async def _results_in(self, batch: Batch) -> list[_Told]:
        """The projections must have reached the batch's end."""
        endings = {
            stream_id(entry.stream): entry
            for entry in batch.recorded()
            if any(ended.result for ended in entry.events_of(c.MatchEnded))
        }
        if not endings:
            return []
        async with self._database.connection() as connection:
            listings = await match_list.by_id(connection, endings)
            chart = await _chart_rows(connection, listings.values())
        found = []
        for summary in await self._reader.summaries([listings[each] for each in endings]):
            listing, entry = listings[summary.id], endings[summary.id]
            keys = [(summary.game, player) for player in _charted_players(listing)]
            moved = [chart[key] for key in keys if key in chart]
            notice = ResultNotice(summary, entry.hash, sorted(moved, key=lambda row: row.rank))
            found.append(_Told(entry.position, summary.game, msgspec.json.encode(notice)))
        return found


def _charted_players(listing: Listing) -> list[str]:
    charted = is_charted(listing.created.rated, listing.players)
    return list(filter(None, listing.players)) if charted else []


async def _chart_rows(
    connection: Connection, listings: Iterable[Listing]
) -> dict[tuple[str, str], ChartRow]:
    """The chart rows of the matches' players, by game and player."""
    wanted = defaultdict[str, set[str]](set)
    for listing in listings:
        wanted[listing.created.game].update(_charted_players(listing))
    if not any(wanted.values()):
        return {}
    async with charts.snapshot(connection):
        return {
            (game, row.player): row
            for game, players in wanted.items()
            for row in await charts.rows_of(connection, game, players, names_of)
        }
