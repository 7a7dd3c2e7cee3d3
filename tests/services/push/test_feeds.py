import asyncio
import gc

from podium.domain.matches import commands as c
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services.matches.match_writer import NewMatch
from podium.services.push import feeds


async def watched_match(core):
    created = await core.writer.create(
        "host", NewMatch("florence", (MySeat(), OpenSeat())), limited=False
    )
    frames = core.feeds.follow(created, after=None)
    assert (await anext(frames)).snapshot.seq == 1
    return created.match.id, frames


async def stir(core, match_id, times):
    for _ in range(times):
        await core.writer.submit(match_id, "host", lambda match: c.Stir(entropy="x"))


def frames_in_memory():
    return sum(type(each) is feeds.Frame for each in gc.get_objects())


async def test_a_listener_that_falls_behind_the_recent_entries_misses_none(core):
    match_id, frames = await watched_match(core)
    await stir(core, match_id, 100)
    assert [(await anext(frames)).snapshot.seq for _ in range(100)] == list(range(2, 102))
    await frames.aclose()


async def test_a_quiet_match_lets_its_entries_go_and_its_listener_goes_on(core, monkeypatch):
    monkeypatch.setattr(feeds, "_SWEEPS_TO_FORGET", 2)
    match_id, frames = await watched_match(core)
    await stir(core, match_id, 5)
    while not frames_in_memory():
        await asyncio.sleep(0.05)
    while frames_in_memory():
        await asyncio.sleep(0.2)
    assert [(await anext(frames)).snapshot.seq for _ in range(5)] == [2, 3, 4, 5, 6]
    await frames.aclose()


async def test_the_last_listener_to_leave_frees_the_feed_without_the_collector(core):
    gc.collect()
    gc.disable()
    try:
        match_id, frames = await watched_match(core)
        await stir(core, match_id, 1)
        assert (await anext(frames)).snapshot.seq == 2
        assert frames_in_memory() == 1
        await frames.aclose()
        # The feed's own task may still be reading from Postgres.
        async with asyncio.timeout(30):
            while frames_in_memory():
                await asyncio.sleep(0.05)
    finally:
        gc.enable()


async def test_a_players_stream_tells_of_a_match_that_ends_while_it_opens(core, monkeypatch):
    created = await core.writer.create(
        "host", NewMatch("florence", (MySeat(), OpenSeat())), limited=False
    )
    settle = core.follower.settle

    async def end_it_and_settle(min_position):
        await core.writer.submit(created.match.id, "host", lambda match: c.Abort())
        await settle()

    monkeypatch.setattr(core.follower, "settle", end_it_and_settle)
    news = core.news.inboxes.follow("host", "host", created.position, championships=False)
    assert (await asyncio.wait_for(anext(news), 30)).event == "closed"
    await news.aclose()
