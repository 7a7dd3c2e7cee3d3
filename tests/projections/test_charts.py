"""The tables against the pure fold, on charts full of ties, far-apart figures and rulings."""

import random
from itertools import product

import msgspec
import pytest

from podium.domain.matches import commands as c
from podium.domain.matches.chart import SORTS, Finish, charts_of, ranked
from podium.domain.matches.conduct import Conduct
from podium.domain.matches.game import Placing
from podium.domain.matches.seats import BotSeat, OpenSeat
from podium.domain.rulings import rulings
from podium.projections import chart_history, charts
from podium.projections.chart_keeping import CHARTS
from podium.projections.projection import recorded
from podium.services.accounts.players import names_of
from podium.services.charts import Charts
from podium.services.runtime.database import migrate, open_database

PLAYERS = [f"{letter}{number}" for letter in "aB_" for number in range(15)]
SCORES = [0] * 12 + [1, 1, 15, 16, 255, 256, -1, -5000, 70_000, 2**20, 2**31]


def history(seed=1, matches=130):
    """A ledger's rows, the finishes that still count at its end, and who is off the charts."""
    luck, rows, finishes, off, version = random.Random(seed), [], {}, set(), 1

    def add(stream, command, *events):
        seq = 1 + sum(row[1] == stream for row in rows)
        entry = {"v": 1, "stream": stream, "seq": seq, "at": "", "actor": "", "salt": ""}
        body = msgspec.json.encode(entry | {"command": command, "events": events})
        rows.append((len(rows) + 1, stream, seq, body.decode(), bool(events)))

    def rule(ruling):
        add(rulings.RULINGS, rulings.Rule(0), ruling)

    for number in range(matches):
        if number == 30:
            rule(rulings.ChartRulesChanged(version := 2))
        players = luck.sample([*PLAYERS, None, None], luck.randint(2, 4))
        podium = [Placing(n, luck.randint(1, 2), luck.choice(SCORES)) for n in range(len(players))]
        game, rated = luck.choice(["pig"] * 3 + ["other"]), luck.random() < 0.9
        conduct = [Conduct(luck.choice([2, 3, 3, 4]), luck.random() < 0.3) for _ in players]
        finish = Finish(game, rated, tuple(players), tuple(podium), version, tuple(conduct))
        stream, other = f"match:{number}", c.Stir()
        seats = tuple(OpenSeat() if player else BotSeat() for player in players)
        add(stream, other, c.MatchCreated(game, 1, {}, {}, seats, rated, None, ""))
        add(stream, other, *(c.SeatTaken(n, player) for n, player in enumerate(players) if player))
        add(stream, other, c.MatchStarted({}))
        for seat, how in enumerate(conduct):
            for _ in range(how.decisions):
                add(stream, c.Act(seat, {}))
            if how.left:
                add(stream, c.Resign(seat), c.SeatResigned(seat))
        add(stream, other, c.MatchEnded("finished", c.Result("completed", finish.podium), ""))
        finishes[str(number)] = finish
        if luck.random() < 0.1:
            rule(rulings.MatchVoided(voided := luck.choice(list(finishes)), "cheating"))
            del finishes[voided]
        if luck.random() < 0.15:
            player = luck.choice(PLAYERS[:6])
            kind = rulings.PutBackOnCharts if player in off else rulings.TakenOffCharts
            rule(kind(player, "other"))
            off ^= {player}
    return rows, finishes, off


ROWS, FINISHES, OFF = history()
ENTRIES = [recorded(row[0], "", row[3].encode()) for row in ROWS if row[4]]
CHART = charts_of(FINISHES.values())["pig"]


def expected(sort, provisional=True):
    on = {p: t for p, t in CHART.items() if p not in OFF and (provisional or not t.provisional)}
    return [
        (rank, player, tally.points, tally.wins, tally.matches, tally.rating)
        for rank, player, tally in ranked(on, sort)
    ]


def shown(rows):
    return [(row.rank, row.player, row.points, row.wins, row.matches, row.rating) for row in rows]


async def project(database, batch):
    async with database.transaction() as connection:
        await connection.execute(f"truncate {', '.join(CHARTS.tables)}")
        for start in range(0, len(ENTRIES), batch):
            await CHARTS.apply(connection, ENTRIES[start : start + batch])
        return [
            sorted(map(tuple, await connection.fetch(f"table {table}"))) for table in CHARTS.tables
        ]


@pytest.fixture
async def database(service, monkeypatch):
    monkeypatch.setattr(chart_history, "_REPLAYED_AT_ONCE", 7)
    await migrate(service.database_url)
    async with open_database(service.database_url) as opened:
        async with opened.connection() as connection:
            insert = "insert into entries values ($1, $2, $3, '', $4, null, $5)"
            await connection.executemany(insert, ROWS)
        await project(opened, 37)
        yield opened


async def test_the_tables_are_the_same_however_entries_are_batched(database):
    whole = await project(database, len(ENTRIES))
    assert all(whole)
    assert await project(database, 1) == whole


async def test_f15_pages_and_views_around_a_player_are_slices_of_the_folded_chart(database):
    assert len({row[0] for row in expected("points")}) < len(expected("points"))
    assert 7 < len(expected("points", provisional=False)) < len(expected("points")) < len(CHART)
    for sort, provisional in product(SORTS, (True, False)):
        chart = expected(sort, provisional)
        for limit in (1, 7, 1000):
            page = await Charts(database).page("pig", sort, None, None, limit, provisional)
            rows = list(page.items)
            while page.next:
                page = await Charts(database).page("pig", sort, "a0", page.next, limit, provisional)
                rows += page.items
            assert shown(rows) == chart
        for index, row in enumerate(chart):
            page = await Charts(database).page("pig", sort, row[1], None, 5, provisional)
            assert shown(page.items) == chart[max(index - 2, 0) :][:5]


async def test_given_players_get_their_rows_and_a_newcomer_the_starting_rating(database):
    async with database.connection() as connection:
        for sort in SORTS:
            rows = await charts.rows_of(connection, "pig", [*PLAYERS, "new"], names_of, sort)
            assert shown(rows) == expected(sort)
        assert await charts.rating_of(connection, "pig", "new") == 1000
        for player, tally in CHART.items():
            assert await charts.rating_of(connection, "pig", player) == tally.rating
            changes = await chart_history.changes_of(connection, player, "pig", None, 1000)
            assert (len(changes), changes[0].rating) == (tally.matches, tally.rating)
            assert sum(each.change for each in changes) == tally.rating - 1000
            assert {each.match for each in changes} <= FINISHES.keys()
