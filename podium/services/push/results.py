"""The public stream of results. A node reads and encodes each one once for all its listeners."""

from collections import defaultdict, deque
from collections.abc import AsyncGenerator, Iterable
from itertools import takewhile
from typing import NamedTuple

import msgspec

from podium.domain.ledger.entry import stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.chart import is_charted
from podium.domain.records import Record
from podium.projections import charts
from podium.projections.charts import ChartRow
from podium.projections.match_list import Listing
from podium.projections.projection import Connection
from podium.services.accounts.players import names_of
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_views import MatchSummary
from podium.services.push.watching import Push
from podium.services.runtime.background import Bell, repeat
from podium.services.runtime.database import Database
from podium.services.storage.follower import Follower, milestones

_RECENT = 256
_POLL_SECONDS = 0.1

_decode_listing = msgspec.json.Decoder(Listing).decode


class ResultNotice(Record, frozen=True):
    """A match that has finished. `hash` is of the entry that ended it.

    If the match counts for its game's chart, `chart` has its players' rows, ranked by points. They
    are the rows as they stand when the message is made, so they may hold later matches too.
    """

    match: MatchSummary
    hash: str
    chart: list[ChartRow]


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
        # `_recent` holds every result after the position `_since`, up to `_until`.
        self._recent: deque[_Told] = deque()
        self._since = self._until = 0
        self._grew = Bell()

    async def run(self) -> None:
        await repeat("results", self._advance, _POLL_SECONDS)

    async def follow(self, after: int, game: str | None) -> AsyncGenerator[Push]:
        """Every result after a position. A listener that falls behind reads from Postgres."""
        await self._follower.settle()
        if not self._listeners:
            self._recent.clear()
            self._since = self._until = self._follower.position
        self._listeners += 1
        # What was encoded before this listener came may hold a name that has since been erased.
        joined = self._until
        try:
            while True:
                if after < (floor := max(joined, self._since)):
                    found, after = await self._read(after, floor)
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
        while self._listeners and (start := self._until) < self._follower.position:
            found, reached = await self._read(start, self._follower.position)
            if self._until != start:
                continue
            self._recent.extend(found)
            self._until = reached
            while len(self._recent) > _RECENT:
                self._since = self._recent.popleft().position
            if found:
                self._grew.ring()

    async def _read(self, after: int, until: int) -> tuple[list[_Told], int]:
        """The next results up to a position that has been projected, and how far they reach."""
        async with self._database.connection() as connection:
            entries = [e for e in await milestones(connection, after) if e.position <= until]
            endings = {
                stream_id(entry.stream): entry
                for entry in entries
                if any(ended.result for ended in entry.events_of(c.MatchEnded))
            }
            rows = await connection.fetch(
                "select id, listing from match_list where id = any ($1)", list(endings)
            )
            listings = {row[0]: _decode_listing(row[1]) for row in rows}
            chart = await _chart_rows(connection, listings.values())
        found = []
        for summary in await self._reader.summaries([listings[each] for each in endings]):
            listing, entry = listings[summary.id], endings[summary.id]
            keys = [(summary.game, player) for player in _charted_players(listing)]
            moved = [chart[key] for key in keys if key in chart]
            notice = ResultNotice(summary, entry.hash, sorted(moved, key=lambda row: row.rank))
            found.append(_Told(entry.position, summary.game, msgspec.json.encode(notice)))
        return found, entries[-1].position if entries else until


def _charted_players(listing: Listing) -> list[str]:
    charted = is_charted(listing.created.rated, listing.players)
    return list(filter(None, listing.players)) if charted else []


async def _chart_rows(
    connection: Connection, listings: Iterable[Listing]
) -> dict[tuple[str, str], ChartRow]:
    """By game and player."""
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
