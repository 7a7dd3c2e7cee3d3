"""Each game's chart (F15). A read of several queries needs `snapshot` for its ranks to agree."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager

import asyncpg
from msgspec.structs import astuple

from podium.domain.matches.chart import NEWCOMER, Sort, Tally
from podium.domain.replies.results import ChartRow, Key
from podium.projections import chart_counts
from podium.projections.projection import Connection

# Names are not in the ledger, so the caller says how to find those of some players.
NamesOf = Callable[[Connection, Iterable[str]], Awaitable[Mapping[str, str]]]

_TOP: Key = (2**62, "")
_TALLY = "points, wins, matches, skill, doubt, rivals"
_SHOWN = (
    "from chart_rows r where game = $1"
    " and not exists (select from chart_absentees a where a.player = r.player)"
)
_SELECT = f"select player, points, wins, matches, rating, provisional {_SHOWN}"


def snapshot(connection: Connection) -> AbstractAsyncContextManager[object]:
    return connection.transaction(isolation="repeatable_read", readonly=True)


async def rating_of(connection: Connection, game: str, player: str) -> int:
    """A player with no charted match has the starting rating."""
    return (await tallies_of(connection, game, [player])).get(player, NEWCOMER).rating


async def rows_of(
    connection: Connection,
    game: str,
    players: Iterable[str],
    names_of: NamesOf,
    sort: Sort = "points",
    provisional: bool = True,
) -> list[ChartRow]:
    """The rows of those of the players who are on the chart, in its order."""
    found = await connection.fetch(
        f"{_SELECT}{_only(provisional)} and player = any ($2) order by {sort} desc, player",
        game,
        list(players),
    )
    figures = [row[sort] for row in found]
    rank_of = await chart_counts.ranks(connection, game, sort, figures, provisional)
    names = await names_of(connection, [row["player"] for row in found])
    return [_chart_row(game, rank_of[row[sort]], row, names) for row in found]


async def rows_after(
    connection: Connection,
    game: str,
    sort: Sort,
    after: Key | None,
    limit: int,
    names_of: NamesOf,
    provisional: bool,
) -> list[ChartRow]:
    figure_before, player_before = after or _TOP
    found = await connection.fetch(
        f"{_SELECT}{_only(provisional)} and (-{sort}, player) > (-$2::bigint, $3)"
        f" order by -{sort}, player limit $4",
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
    rank_of = await chart_counts.ranks(connection, game, sort, leading, provisional)
    for figure, index in first_at.items():
        rank_of.setdefault(figure, rank_of[leading[-1]] + index - first_at[leading[-1]])
    names = await names_of(connection, [row["player"] for row in found])
    return [_chart_row(game, rank_of[row[sort]], row, names) for row in found]


async def key_above(
    connection: Connection, game: str, sort: Sort, key: Key, rows_between: int, provisional: bool
) -> Key | None:
    """The key that lies so many rows before another, or None if the top is nearer."""
    row = await connection.fetchrow(
        f"select {sort}, player {_SHOWN}{_only(provisional)}"
        f" and (-{sort}, player) < (-$2::bigint, $3)"
        f" order by -{sort} desc, player desc offset $4 limit 1",
        game,
        *key,
        rows_between,
    )
    return (row[0], row[1]) if row else None


def _only(provisional: bool) -> str:
    """The condition is in the query's text, so that its plan can use a partial index."""
    return "" if provisional else " and not provisional"


def _chart_row(game: str, rank: int, row: asyncpg.Record, names: Mapping[str, str]) -> ChartRow:
    player, points, wins, matches, rating, provisional = row
    podiums = f"/v1/players/{player}/podiums?game={game}&charted=true"
    name = names.get(player)
    return ChartRow(rank, player, name, points, wins, matches, rating, podiums, provisional)


async def tallies_of(connection: Connection, game: str, players: Iterable[str]) -> dict[str, Tally]:
    """Those who have been taken off the charts have tallies too."""
    rows = await connection.fetch(
        f"select player, {_TALLY} from chart_rows where game = $1 and player = any ($2)",
        game,
        list(players),
    )
    return dict(map(_keyed_tally, rows))


async def save(connection: Connection, game: str, tallies: Mapping[str, Tally]) -> None:
    """A player who is left with no match loses their row."""
    players = list(tallies)
    replaced = await connection.fetch(
        f"delete from chart_rows where game = $1 and player = any ($2) returning player, {_TALLY}",
        game,
        players,
    )
    kept = {player: tally for player, tally in tallies.items() if tally.matches}
    await connection.executemany(
        f"insert into chart_rows (game, player, {_TALLY}, rating, provisional)"
        " values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        [(game, player, *astuple(t), t.rating, t.provisional) for player, t in kept.items()],
    )
    query = "select player from chart_absentees where player = any ($1)"
    absent = {row[0] for row in await connection.fetch(query, players)}
    gone = (tally for player, tally in map(_keyed_tally, replaced) if player not in absent)
    come = (tally for player, tally in kept.items() if player not in absent)
    await chart_counts.recount(connection, game, gone, come)


async def take_off(connection: Connection, player: str) -> None:
    query = "insert into chart_absentees values ($1) on conflict do nothing returning true"
    if await connection.fetchval(query, player):
        for game, tally in await _in_every_game(connection, player):
            await chart_counts.recount(connection, game, gone=[tally], come=[])


async def put_back(connection: Connection, player: str) -> None:
    query = "delete from chart_absentees where player = $1 returning true"
    if await connection.fetchval(query, player):
        for game, tally in await _in_every_game(connection, player):
            await chart_counts.recount(connection, game, gone=[], come=[tally])


async def _in_every_game(connection: Connection, player: str) -> list[tuple[str, Tally]]:
    query = f"select game, {_TALLY} from chart_rows where player = $1"
    return list(map(_keyed_tally, await connection.fetch(query, player)))


def _keyed_tally(row: asyncpg.Record) -> tuple[str, Tally]:
    key, points, wins, matches, skill, doubt, rivals = row
    return key, Tally(points, wins, matches, skill, doubt, tuple(rivals))
