"""Keeps the charts up with the ledger: matches that finish, and rulings."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Any

import msgspec

from podium.domain.ledger.entry import stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.chart import CHART_RULES, Finish, as_by_rules_1
from podium.domain.matches.conduct import Deed, conduct_of
from podium.domain.matches.seats import is_automatic
from podium.domain.rulings import rulings
from podium.projections import chart_history, charts
from podium.projections.chart_history import Counted
from podium.projections.projection import Connection, Projection, Recorded, recorded

_ALL_ENTRIES = 2**31 - 1
_decode_deed = msgspec.json.Decoder(Deed).decode


class ChartState(msgspec.Struct):
    rules: int = 1
    as_by_rules_1: bool = True


async def state_of(connection: Connection) -> ChartState:
    row = await connection.fetchrow("select rules, as_by_rules_1 from chart_state")
    return ChartState(*row) if row else ChartState()


async def _apply(connection: Connection, entries: Sequence[Recorded]) -> None:
    entries = [each for each in entries if each.stream == rulings.RULINGS or _result_in(each)]
    if not entries:
        return
    state = await state_of(connection)
    endings: list[Recorded] = []
    for entry in entries:
        if entry.stream == rulings.RULINGS:
            await _count(connection, state, endings)
            await _obey(connection, state, entry)
            endings = []
        else:
            endings.append(entry)
    await _count(connection, state, endings)
    await connection.execute(
        "insert into chart_state values (true, $1, $2)"
        " on conflict (only_row) do update set (rules, as_by_rules_1) = ($1, $2)",
        state.rules,
        state.as_by_rules_1,
    )


def _result_in(entry: Recorded) -> c.Result | None:
    return next((ended.result for ended in entry.events_of(c.MatchEnded)), None)


async def _count(connection: Connection, state: ChartState, endings: Sequence[Recorded]) -> None:
    by_game = defaultdict(list)
    async for counted in _charted(connection, endings, state.rules):
        by_game[counted.finish.game].append(counted)
        state.as_by_rules_1 &= as_by_rules_1(counted.finish)
    for game, matches in by_game.items():
        players = {str(player) for each in matches for player in each.finish.players}
        before = await charts.tallies_of(connection, game, players)
        await charts.save(connection, game, await chart_history.add(connection, matches, before))


async def _charted(
    connection: Connection, endings: Sequence[Recorded], rules: int
) -> AsyncIterator[Counted]:
    """Decisions are no milestones, so a match that counts is read whole, once it has ended."""
    openings = dict(await _bodies(connection, [each.stream for each in endings], last_seq=1))
    for ending in endings:
        [created] = recorded(0, "", openings[ending.stream]).events_of(c.MatchCreated)
        seats, result = created.seats, _result_in(ending)
        if result and created.rated and len(seats) > 1 and not any(map(is_automatic, seats)):
            bodies = [body for _, body in await _bodies(connection, [ending.stream], _ALL_ENTRIES)]
            conduct = conduct_of(len(seats), map(_decode_deed, bodies))
            finish = Finish(created.game, True, _players(bodies), result.podium, rules, conduct)
            yield Counted(ending.position, stream_id(ending.stream), ending.at, finish)


def _players(bodies: Sequence[bytes]) -> tuple[str, ...]:
    """Whoever took each seat last before the start."""
    players: dict[int, str] = {}
    for entry in (recorded(0, "", body) for body in bodies):
        if entry.events_of(c.MatchStarted):
            break
        players |= {taken.seat: taken.player for taken in entry.events_of(c.SeatTaken)}
    return tuple(players[seat] for seat in sorted(players))


async def _bodies(connection: Connection, streams: Sequence[str], last_seq: int) -> list[Any]:
    return await connection.fetch(
        "select of_stream, convert_to(its_body, 'UTF8') from entry_bodies($1, $2) order by its_seq",
        streams,
        last_seq,
    )


async def _obey(connection: Connection, state: ChartState, entry: Recorded) -> None:
    for changed in entry.events_of(rulings.ChartRulesChanged):
        if changed.version > CHART_RULES:
            raise LookupError(f"Only a newer node knows the chart rules {changed.version}.")
        state.rules = changed.version
    for voided in entry.events_of(rulings.MatchVoided):
        if removed := await chart_history.remove(connection, voided.match):
            await charts.save(connection, *removed)
            state.as_by_rules_1 = False
    for taken in entry.events_of(rulings.TakenOffCharts):
        await charts.take_off(connection, taken.player)
        state.as_by_rules_1 = False
    for put_back in entry.events_of(rulings.PutBackOnCharts):
        await charts.put_back(connection, put_back.player)


_TABLES = ("rows", "counts", "absentees", "finishes", "steps", "state")
CHARTS = Projection("charts", tuple(f"chart_{table}" for table in _TABLES), _apply)
