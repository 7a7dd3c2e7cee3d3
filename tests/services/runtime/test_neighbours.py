"""Nodes that should not be believed: one with a wrong clock, and one on a copy of the database."""

import asyncio
import time
from contextlib import aclosing
from datetime import datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from podium.domain.matches import commands as c
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services import clock
from podium.services.matches.match_writer import NewMatch
from podium.services.node import running_node
from tests.support.clients import BOT, ME
from tests.support.lobby import started
from tests.support.operating import log_lines
from tests.support.service import sql
from tests.support.waiting import until


@pytest.mark.slow
def test_nodes_whose_clocks_are_five_minutes_out_keep_postgress_time(service, monkeypatch):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    nodes = []
    for skew in (300, -300):
        with monkeypatch.context() as patch:
            patch.setenv("LD_PRELOAD", str(library or pytest.skip("needs libfaketime")))
            patch.setenv("FAKETIME", f"{skew:+}")
            patch.setenv("FAKETIME_DONT_FAKE_MONOTONIC", "1")
            nodes.append(service.start_node())
    fast, slow = nodes
    ada, bea = fast.register(), slow.register()
    assert datetime.fromisoformat(log_lines(fast)[-1]["timestamp"]).timestamp() > time.time() + 200
    terms = {"rated": True, "clock": {"seconds_per_decision": 120}}
    matches = [started(ada, bea, **terms), started(bea, ada, **terms)]
    for player in (ada, bea):
        assert player.await_end(player.create("pig", [BOT, BOT]))["status"] == "finished"
    hurried = ada.create("pig", [ME, BOT], clock={"seconds_per_decision": 1})
    assert ada.await_end(hurried)["result"]["reason"] == "timeout"

    assert [ada.match(match)["status"] for match in matches] == ["playing", "playing"]
    assert not service.sql("select from due_work where claimed_until > now() + interval '5 s'")
    assert not service.sql(
        "select from entries where (body::json ->> 'at')::timestamptz"
        " not between now() - interval '100 s' and now() + interval '1 s'"
    )


def test_a_slow_answer_does_not_move_a_clock_that_is_right(monkeypatch):
    monkeypatch.setattr(clock, "_offset", 1000.0)
    clock.set_clock(1003, asked=1, answered=9)
    assert clock._offset == 1000
    clock.set_clock(2003, asked=2, answered=3)
    assert clock._offset == 2000


async def test_nothing_that_happens_on_a_copy_reaches_the_originals_listeners(servers, settings):
    async with running_node(settings) as node:
        new = NewMatch("florence", (MySeat(), OpenSeat()))
        created = await node.writer.create("host", new, limited=False)
    name = settings.database_url.partition("?")[0].rpartition("/")[2]
    await asyncio.to_thread(sql, servers.database_url, f"create database c{name} template {name}")
    on_copy = replace(settings, database_url=servers.url_of(f"c{name}"))
    match_id = created.match.id
    async with (
        running_node(settings) as node,
        running_node(on_copy) as copy,
        aclosing(node.feeds.follow(await node.store.current(match_id), None)) as frames,
    ):
        assert copy.bus.prefix != node.bus.prefix
        # A copy of the database's files would have the very same channels.
        copy.bus.prefix, heard = node.bus.prefix, []
        copy.bus.offer = copy.bus.publish
        await anext(frames)
        node.bus.subscribe(created.entry.stream, heard.append)
        await until(lambda: copy.bus.publish(created.entry.stream, b"junk") or heard)
        await copy.writer.submit(match_id, "host", lambda match: c.Abort())
        await until(lambda: b"2" in heard)
        real = await node.writer.submit(match_id, "host", lambda match: c.Stir(entropy="x"))
        assert (await anext(frames)).snapshot.match.head == real.match.head
