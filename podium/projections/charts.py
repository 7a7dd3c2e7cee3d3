"""Each game's chart (F15). A read of several queries needs `snapshot` for its ranks to agree."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager

import asyncpg
from msgspec.structs import astuple

from podium.domain.ledger.entry import stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.chart import NEWCOMER, Finish, Sort, Tally, tallies_after
from podium.domain.records import Record
from podium.projections import chart_counts
from podium.projections.projection import Connection, Projection, Recorded

# A key is a place in a chart's order: a figure, and a player who has it.
Key = tuple[int, str]
# Names are not in the ledger, so the caller says how to find those of some players.
NamesOf = Callable[[Connection, Iterable[str]], Awaitable[Mapping[str, str]]]

_TOP: Key = (2**62, "")
_SELECT = "select player, points, wins, matches, rating from chart_rows where game = $1"


class ChartRow(Record, frozen=True):
    """A player's row in a chart. `podiums` is the path that lists the matches behind it.

    `name` is null for a player who has erased their account.
    """

    rank: int
    player: str
    name: str | None
    points: int
    wins: int
    matches: int
    rating: int
    podiums: str

    def key(self, sort: Sort) -> Key:
        return (self.points if sort == "points" else self.rating, self.player)


def snapshot(connection: Connection) -> AbstractAsyncContextManager[object]:
    return connection.transaction(isolation="repeatable_read", readonly=True)


async def rating_of(connection: Connection, game: str, player: str) -> int:
    """A player with no charted match has the starting rating."""
    return (await _tallies(connection, game, [player])).get(player, NEWCOMER).rating


async def rows_of(
    connection: Connection,
    game: str,
    players: Iterable[str],
    names_of: NamesOf,
    sort: Sort = "points",
) -> list[ChartRow]:
    """The rows of those of the players who are on the chart, in its order."""
    found = await connection.fetch(
        f"{_SELECT} and player = any ($2) order by {sort} desc, player", game, list(players)
    )
    rank_of = await chart_counts.ranks(connection, game, sort, [row[sort] for row in found])
    names = await names_of(connection, [row["player"] for row in found])
    return [_chart_row(game, rank_of[row[sort]], row, names) for row in found]


async def rows_after(
    connection: Connection, game: str, sort: Sort, after: Key | None, limit: int, names_of: NamesOf
) -> list[ChartRow]:
    figure_before, player_before = after or _TOP
    found = await connection.fetch(
        f"{_SELECT} and (-{sort}, player) > (-$2::bigint, $3) order by -{sort}, player limit $4",
        game,
        figure_before,
        player_before,
        limit,
    )
    figures = [row[sort] for row in found]
    first_at: dict[int, int] = {}
    for index, figure in enumerate(figures):
        first_at.setdefault(figure, index)
    # Only the first figure can have begun on an earlier page; from the second on, rows count.
    leading = list(first_at)[:2]
    rank_of = await chart_counts.ranks(connection, game, sort, leading)
    for figure, index in first_at.items():
        rank_of.setdefault(figure, rank_of[leading[-1]] + index - first_at[leading[-1]])
    names = await names_of(connection, [row["player"] for row in found])
    return [_chart_row(game, rank_of[row[sort]], row, names) for row in found]


async def key_above(
    connection: Connection, game: str, sort: Sort, key: Key, rows_between: int
) -> Key | None:
    """The key that lies so many rows before another, or None if the top is nearer."""
    row = await connection.fetchrow(
        f"select {sort}, player from chart_rows"
        f" where game = $1 and (-{sort}, player) < (-$2::bigint, $3)"
        f" order by -{sort} desc, player desc offset $4 limit 1",
        game,
        *key,
        rows_between,
    )
    return (row[0], row[1]) if row else None


def _chart_row(game: str, rank: int, row: asyncpg.Record, names: Mapping[str, str]) -> ChartRow:
    player, points, wins, matches, rating = row
    podiums = f"/v1/players/{player}/podiums?game={game}&charted=true"
    return ChartRow(rank, player, names.get(player), points, wins, matches, rating, podiums)


async def _apply(connection: Connection, entries: Sequence[Recorded]) -> None:
    for game, finishes in (await _follow_seats(connection, entries)).items():
        players = {player for finish in finishes for player in finish.players if player}
        before = await _tallies(connection, game, players)
        after = dict(before)
        for finish in finishes:
            after |= tallies_after(after, finish)
        await save(connection, game, before, after)


async def _follow_seats(
    connection: Connection, entries: Sequence[Recorded]
) -> dict[str, list[Finish]]:
    """Keeps `chart_seats` up to date, and returns each game's rated matches that finished."""
    entries = [entry for entry in entries if entry.stream.startswith("match:")]
    rows = await connection.fetch(
        "delete from chart_seats where match = any ($1) returning match, game, players",
        list({stream_id(entry.stream) for entry in entries}),
    )
    seated: dict[str, tuple[str, list[str | None]]] = {row[0]: (row[1], row[2]) for row in rows}
    finishes = defaultdict(list)
    for entry in entries:
        match_id = stream_id(entry.stream)
        for created in entry.events_of(c.MatchCreated):
            if created.rated:
                seated[match_id] = (created.game, [None] * len(created.seats))
        if match_id not in seated:
            continue
        game, players = seated[match_id]
        for taken in entry.events_of(c.SeatTaken):
            players[taken.seat] = taken.player
        for freed in entry.events_of(c.SeatFreed):
            players[freed.seat] = None
        for ended in entry.events_of(c.MatchEnded):
            del seated[match_id]
            if ended.result:
                finishes[game].append(Finish(game, True, tuple(players), ended.result.podium))
    await connection.executemany(
        "insert into chart_seats values ($1, $2, $3)",
        [(match_id, game, players) for match_id, (game, players) in seated.items()],
    )
    return finishes


async def _tallies(connection: Connection, game: str, players: Iterable[str]) -> dict[str, Tally]:
    rows = await connection.fetch(
        "select player, points, wins, matches, skill, doubt from chart_rows"
        " where game = $1 and player = any ($2)",
        game,
        list(players),
    )
    return {player: Tally(*figures) for player, *figures in rows}


async def save(
    connection: Connection, game: str, before: Mapping[str, Tally], after: Mapping[str, Tally]
) -> None:
    """Stores `after`. `before` is what the chart held for those of its players who were on it."""
    await connection.executemany(
        "insert into chart_rows values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict (game, player)"
        " do update set (points, wins, matches, skill, doubt, rating) = ($3, $4, $5, $6, $7, $8)",
        [(game, player, *astuple(tally), tally.rating) for player, tally in after.items()],
    )
    await chart_counts.recount(connection, game, before.values(), after.values())


CHARTS = Projection("charts", ("chart_rows", "chart_counts", "chart_seats"), _apply)
