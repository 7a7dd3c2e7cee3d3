"""The tables against the pure fold, on charts full of ties and of far-apart figures."""

import random

import msgspec
import pytest

from podium.domain.matches import commands as c
from podium.domain.matches.chart import SORTS, Finish, charts_of, ranked
from podium.domain.matches.game import Placing
from podium.domain.matches.seats import OpenSeat
from podium.projections import charts
from podium.projections.projection import Recorded
from podium.services.accounts.players import names_of
from podium.services.charts import Charts
from podium.services.runtime.database import migrate, open_database

PLAYERS = [f"{letter}{number}" for letter in "aB_" for number in range(20)]
SCORES = [0] * 12 + [1, 1, 15, 16, 255, 256, -1, -5000, 70_000, 2**20, 2**31]


def history(seed=1, matches=90):
    """Entries of matches that overlap in time, and how they finished, in that order."""
    luck, waiting, entries, finishes = random.Random(seed), {}, [], []
    for number in range(matches):
        players = luck.sample([*PLAYERS, None, None], luck.randint(2, 3))
        podium = [Placing(n, luck.randint(1, 2), luck.choice(SCORES)) for n in range(len(players))]
        game, rated = luck.choice(["pig"] * 3 + ["other"]), luck.random() < 0.9
        finish = Finish(game, rated, tuple(players), tuple(podium))
        seats = (OpenSeat(),) * len(players)
        waiting[f"match:{number}"] = (
            finish,
            [
                c.MatchCreated(game, 1, {}, {}, seats, rated, None, ""),
                *(c.SeatTaken(seat, player) for seat, player in enumerate(players) if player),
                c.MatchEnded("finished", c.Result("completed", finish.podium), ""),
            ],
        )
    while len(waiting) > 5:
        stream = luck.choice(list(waiting))
        finish, events = waiting[stream]
        event = msgspec.to_builtins(events.pop(0))
        entries.append(Recorded(len(entries) + 1, stream, 0, "", "", "", [event]))
        if not events:
            finishes.append(finish)
            del waiting[stream]
    return entries, finishes


ENTRIES, FINISHES = history()
CHART = charts_of(FINISHES)["pig"]


def expected(sort):
    return [
        (rank, player, tally.points, tally.wins, tally.matches, tally.rating)
        for rank, player, tally in ranked(CHART, sort)
    ]


def shown(rows):
    return [(row.rank, row.player, row.points, row.wins, row.matches, row.rating) for row in rows]


async def project(database, batch):
    async with database.transaction() as connection:
        await connection.execute(f"truncate {', '.join(charts.CHARTS.tables)}")
        for start in range(0, len(ENTRIES), batch):
            await charts.CHARTS.apply(connection, ENTRIES[start : start + batch])
        return [
            sorted(map(tuple, await connection.fetch(f"table {table}")))
            for table in charts.CHARTS.tables
        ]


@pytest.fixture
async def database(service):
    await migrate(service.database_url)
    async with open_database(service.database_url) as opened:
        await project(opened, 37)
        yield opened


async def test_the_tables_are_the_same_however_entries_are_batched(database):
    whole = await project(database, len(ENTRIES))
    assert all(whole)
    assert await project(database, 1) == whole


async def test_f15_pages_and_views_around_a_player_are_slices_of_the_folded_chart(database):
    for sort in SORTS:
        chart = expected(sort)
        assert len({row[0] for row in chart}) < len(chart)
        for limit in (1, 7, 1000):
            page = await Charts(database).page("pig", sort, None, None, limit)
            rows = list(page.items)
            while page.next:
                page = await Charts(database).page("pig", sort, "a0", page.next, limit)
                rows += page.items
            assert shown(rows) == chart
        for index, row in enumerate(chart):
            page = await Charts(database).page("pig", sort, row[1], None, 5)
            assert shown(page.items) == chart[max(index - 2, 0) :][:5]


async def test_given_players_get_their_rows_and_a_newcomer_the_starting_rating(database):
    async with database.connection() as connection:
        for sort in SORTS:
            rows = await charts.rows_of(connection, "pig", [*PLAYERS, "new"], names_of, sort)
            assert shown(rows) == expected(sort)
        assert await charts.rating_of(connection, "pig", "new") == 1000
        for player, tally in CHART.items():
            assert await charts.rating_of(connection, "pig", player) == tally.rating
