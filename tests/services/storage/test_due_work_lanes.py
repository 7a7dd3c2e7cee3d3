import asyncio
from collections import Counter

import pytest

from podium.domain.matches import commands as c
from podium.domain.matches.seats import BotSeat, MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table, pack_box
from podium.services.clock import now
from podium.services.matches.autoplay import lane_of
from podium.services.runtime.database import migrate, open_database
from podium.services.storage.due_work import AT_ONCE, DueWork, WorkKind, schedule
from podium.system.installed import installed_games, seed_library

STRONG, CASUAL = BotSeat("strong"), BotSeat("casual")


async def test_work_that_fills_the_slow_lanes_does_not_hold_up_prompt_work(service):
    await migrate(service.database_url)
    async with open_database(service.database_url) as database:
        begun, all_begun = Counter(), asyncio.Event()

        async def lane(name):
            return name.partition("-")[0]

        async def work_for_ever(name):
            begun[await lane(name)] += 1
            if begun.total() >= AT_ONCE["thinking"] + AT_ONCE["unattended"] + 1:
                all_begun.set()
            await asyncio.Event().wait()

        due_work = DueWork(database, {"match": WorkKind(work_for_ever, lane)})
        crowd = [f"{slow}-{n}" for slow in ("thinking", "unattended") for n in range(40)]
        async with database.connection() as connection:
            for name in (*crowd, "prompt-last"):
                await schedule(connection, f"match:{name}", now())
        running = asyncio.create_task(due_work.run())
        try:
            await asyncio.wait_for(all_begun.wait(), 60)
        finally:
            running.cancel()
    assert begun == AT_ONCE | {"prompt": 1}


@pytest.mark.parametrize(
    ("seats", "resigns", "lane"),
    [
        ([MySeat(), CASUAL], False, "prompt"),
        ([OpenSeat(), STRONG], False, "prompt"),
        ([MySeat(), CASUAL, STRONG], False, "thinking"),
        ([MySeat(), CASUAL, STRONG], True, "unattended"),
        ([CASUAL, CASUAL], False, "unattended"),
    ],
)
def test_a_match_is_sorted_by_who_waits_for_whom(seats, resigns, lane):
    edition = installed_games().newest["formula-elf"]
    table = Table(pack_box(edition, seed_library(edition)), seats, seed=1)
    if resigns:
        table.submit(CREATOR, c.Resign(0))
    assert lane_of(table.match) == lane


async def test_owners_take_turns_in_the_unattended_lane_and_its_backlog_shows(service):
    await migrate(service.database_url)
    async with open_database(service.database_url) as database:
        begun, places = asyncio.Queue(), asyncio.Semaphore(0)

        async def lane(name):
            return "unattended"

        async def owner(name):
            return name.partition("-")[0]

        async def work(name):
            begun.put_nowait(await owner(name))
            await places.acquire()

        due_work = DueWork(database, {"match": WorkKind(work, lane, owner)})
        crowd = [f"greedy{n // 10}-{n}" for n in range(60)]
        async with database.connection() as connection:
            for name in (*crowd, "modest-1", "modest-2"):
                await schedule(connection, f"match:{name}", now())
        running = asyncio.create_task(due_work.run())
        try:
            async with asyncio.timeout(60):
                while (await due_work.unattended_backlog())[0] < 62 - AT_ONCE["unattended"]:
                    await asyncio.sleep(0.05)
                assert (await due_work.unattended_backlog())[1] > 0
                for _ in range(AT_ONCE["unattended"]):
                    await begun.get()
                turns = []
                for _ in range(14):
                    places.release()
                    turns.append(await begun.get())
        finally:
            running.cancel()
    assert Counter(turns) == {"modest": 2} | {f"greedy{n}": 2 for n in range(6)}
