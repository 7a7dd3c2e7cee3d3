"""The matches behind the charts, and what each did to its players' tallies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from podium.domain.matches.chart import NEWCOMER, Finish, Tally, tallies_after
from podium.domain.records import Record
from podium.domain.replies.results import RatingChange
from podium.projections.projection import Connection

_NO_LIMIT = 2**62
# The node does other work between two lots.
_REPLAYED_AT_ONCE = 200

_decode_finish = msgspec.json.Decoder(Finish).decode
_decode_tally = msgspec.json.Decoder(Tally).decode


class Counted(NamedTuple):
    position: int
    match: str
    finished_at: str
    finish: Finish


async def changes_of(
    connection: Connection, player: str, game: str | None, before: int | None, limit: int
) -> list[RatingChange]:
    """Newest first."""
    rows = await connection.fetch(
        f"select {', '.join(RatingChange.__struct_fields__)} from chart_steps"
        f" where player = $1 and position < $2{' and game = $4' if game else ''}"
        " order by position desc limit $3",
        player,
        _NO_LIMIT if before is None else before,
        limit,
        *([game] if game else []),
    )
    return [RatingChange(*row) for row in rows]


async def latest_match(connection: Connection, game: str) -> str | None:
    """The last match that counts for a game's chart."""
    query = "select match from chart_finishes where game = $1 order by position desc limit 1"
    found: str | None = await connection.fetchval(query, game)
    return found


async def add(
    connection: Connection, matches: Sequence[Counted], before: Mapping[str, Tally]
) -> dict[str, Tally]:
    """Records the next matches of one game, and returns its players' tallies after them."""
    await connection.executemany(
        "insert into chart_finishes values ($1, $2, $3, $4, $5)",
        [(m.position, m.match, m.finish.game, m.finished_at, _text(m.finish)) for m in matches],
    )
    tallies = dict(before)
    await _save_steps(connection, [step for each in matches for step in _play(each, tallies)])
    return tallies


async def remove(connection: Connection, match: str) -> tuple[str, dict[str, Tally]] | None:
    """The game, and the tallies that are now due, or None if the match never counted.

    A later match is worked out again only if one of its players' tallies has changed by then.
    """
    removed = await connection.fetchrow(
        "delete from chart_finishes where match = $1 returning game, position", match
    )
    if removed is None:
        return None
    game, position = removed
    changed = (await _take_steps(connection, [position]))[position]
    while later := await _after(connection, game, position):
        touched, again = set(changed), []
        for each in later:
            if not touched.isdisjoint(each.finish.players):
                touched.update(map(str, each.finish.players))
                again.append(each)
        befores = await _take_steps(connection, [each.position for each in again])
        steps = []
        for each in again:
            for player, tally in befores[each.position].items():
                changed.setdefault(player, tally)
            steps += _play(each, changed)
        await _save_steps(connection, steps)
        position = later[-1].position
    return game, changed


def _play(counted: Counted, tallies: dict[str, Tally]) -> list[tuple[object, ...]]:
    """Moves the tallies on by one match, and returns its rows of `chart_steps`."""
    finish = counted.finish
    places = {finish.players[placing.seat]: placing.place for placing in finish.podium}
    steps = []
    for player, after in tallies_after(tallies, finish).items():
        before, tallies[player] = tallies.get(player, NEWCOMER), after
        change = RatingChange(
            match=counted.match,
            game=finish.game,
            finished_at=counted.finished_at,
            place=places[player],
            points=after.points - before.points,
            rating=after.rating,
            change=after.rating - before.rating,
            position=counted.position,
        )
        steps.append((player, _text(before), *astuple(change)))
    return steps


async def _after(connection: Connection, game: str, position: int) -> list[Counted]:
    rows = await connection.fetch(
        "select position, match, finished_at, finish from chart_finishes"
        " where game = $1 and position > $2 order by position limit $3",
        game,
        position,
        _REPLAYED_AT_ONCE,
    )
    return [Counted(row[0], row[1], row[2], _decode_finish(row[3])) for row in rows]


async def _take_steps(
    connection: Connection, positions: Sequence[int]
) -> dict[int, dict[str, Tally]]:
    """Deletes the steps of some matches, and returns the tallies that their players came with."""
    befores = defaultdict[int, dict[str, Tally]](dict)
    for position, player, before in await connection.fetch(
        "delete from chart_steps where position = any ($1) returning position, player, before",
        positions,
    ):
        befores[position][player] = _decode_tally(before)
    return befores


async def _save_steps(connection: Connection, steps: Sequence[tuple[object, ...]]) -> None:
    await connection.executemany(
        "insert into chart_steps values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)", steps
    )


def _text(value: Record) -> str:
    return msgspec.json.encode(value).decode()
