import asyncio
import random
import re
import uuid
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import redis

from podium.domain.refusals import Malformed
from podium.services.accounts import rates
from podium.services.push.listener_counts import ListenerCounts
from podium.services.runtime import bus as module
from podium.services.runtime import logs
from podium.services.runtime.background import running_loops
from podium.services.runtime.bus import Bus
from podium.services.runtime.quick_redis import QuickRedis
from podium.services.runtime.roster import Roster
from tests.support.faults.proxy import CuttingProxy
from tests.support.service import ROOT
from tests.support.waiting import until


class SilencingProxy(CuttingProxy):
    """Once `silent`, it swallows Redis's replies and leaves the lines open."""

    silent = False

    async def _copy(self, reader, writer, line, risky):
        while data := await reader.read(65536):
            if not (risky and self.silent):
                writer.write(data)
        writer.close()


@pytest.fixture
async def proxy(service):
    url = urlsplit(service.redis_url)

    def connect():
        if url.scheme == "unix":
            return asyncio.open_unix_connection(url.path)
        return asyncio.open_connection(url.hostname, url.port)

    async with SilencingProxy(connect, random.Random(0)) as proxy:
        yield proxy


async def test_a_redis_that_goes_silent_is_left_and_then_found_again(proxy, monkeypatch):
    monkeypatch.setattr(module, "_PING_SECONDS", 0.1)
    bus, heard = Bus(f"redis://{proxy.address}", proxy.address), []
    bus.subscribe("news", heard.append)
    running = asyncio.create_task(bus.run())
    try:
        await until(lambda: bus.connected)
        proxy.silent = True
        await until(lambda: not bus.connected)
        proxy.silent = False
        await until(lambda: bus.publish("news", b"back") or heard)
        assert heard[0] == b"back"
    finally:
        running.cancel()
        await asyncio.wait([running])


async def test_redis_is_told_only_what_another_worker_listens_for(service):
    writer, early, late = (Bus(service.redis_url, "roster") for _ in range(3))
    own, heard, heard_late = [], [], []

    async def round_trip(sender, receiver):
        """Redis keeps a sender's order, so all that it sent before has then arrived."""
        for _ in range(2):
            echoes = []
            leave = receiver.subscribe("echo", echoes.append)
            await until(lambda echoes=echoes: sender.publish("echo", b"") or echoes)
            leave()

    writer.subscribe("match", own.append)
    early.subscribe("older", heard.append)
    async with running_loops({"early": early.run}):
        await round_trip(early, early)
        async with running_loops({"writer": writer.run, "late": late.run}):
            # A worker learns of the listeners that were there before it.
            writer.offer("older", b"7")
            await until(lambda: heard == [b"7"])

            for seq in (b"1", b"2"):
                writer.offer("match", seq)
            await round_trip(writer, writer)
            assert own == []

            # A newcomer gets the last message that it just missed, and each later one.
            leave = early.subscribe("match", heard.append)
            leave_late = late.subscribe("match", heard_late.append)
            await until(lambda: heard == [b"7", b"2"])
            await round_trip(late, writer)
            leave()
            await round_trip(early, writer)
            writer.offer("match", b"3")
            await until(lambda: b"3" in heard_late)

            leave_late()
            await until(lambda: "match" not in writer._roster._others)
            writer.offer("match", b"4")
            await round_trip(writer, writer)
            assert own == [b"2", b"3"]


def test_a_worker_that_died_is_forgotten_when_another_starts():
    published = []
    roster = Roster(["mine"], lambda *message: published.append(message))
    for message in (b"dead +match", b"", b"\xff  junk", b"new ?"):
        roster.hear(message)
    roster.offer("match", b"1")
    assert published == []
    assert roster.take_news().split()[1:] == [b"+mine"]


@pytest.mark.parametrize("turns", range(6))
async def test_a_bus_stops_at_any_moment_of_a_send(service, turns):
    bus = Bus(service.redis_url, "stopping")
    running = asyncio.create_task(bus.run())
    await until(lambda: bus.connected)
    await asyncio.sleep(0.05)
    bus.publish("news", b"last")
    for _ in range(turns):
        await asyncio.sleep(0)
    running.cancel()
    await asyncio.wait([running], timeout=30)
    assert running.cancelled()


async def test_a_bus_without_redis_keeps_nothing_of_ended_subscriptions(tmp_path):
    bus = Bus(f"unix://{tmp_path}/no-redis.sock", "alone")
    running = asyncio.create_task(bus.run())
    bus.subscribe("news", print)()
    try:
        await until(lambda: "news" not in repr(vars(bus)))
        assert not bus.connected
    finally:
        running.cancel()
        await asyncio.wait([running])


@pytest.mark.parametrize("option", ["ssl_cert_reqs=none", "family=6", "socket_timeout=x"])
def test_an_option_that_the_client_rejects_stops_the_start(option):
    with pytest.raises(Malformed, match="PODIUM_REDIS_URL") as refusal:
        Bus(f"redis://:hunter2@127.0.0.1:1?{option}", "refused")
    assert "hunter2" not in refusal.value.detail


@pytest.mark.parametrize(
    ("withheld", "event"),
    [
        ("", None),
        ("-eval", "redis.refused"),
        ("resetkeys", "redis.refused"),
        ("resetchannels", "redis.away"),
        ("-publish", "redis.away"),
    ],
)
async def test_the_manuals_rights_are_enough_and_a_lack_is_logged_once(
    proxy, service, monkeypatch, withheld, event
):
    manual = (ROOT / "docs/deploying.md").read_text()
    [rights] = re.findall(r"ACL SETUSER podium on >PASSWORD (.*)", manual)
    user, logged = f"u{uuid.uuid4().hex}", []
    with redis.Redis.from_url(service.redis_url) as admin:
        admin.execute_command(f"ACL SETUSER {user} on >secret {rights} {withheld}")
    for each in (module, logs):
        monkeypatch.setattr(each, "log", SimpleNamespace(warning=lambda e, **_: logged.append(e)))
    monkeypatch.setattr(module, "_RETRY_SECONDS", 0.01)
    logs.warn_seldom.cache_clear()
    bus = Bus(f"redis://{user}:secret@{proxy.address}/1", user)
    running = asyncio.create_task(bus.run())
    try:
        await until(lambda: bus.connected or logged)
        if not event:
            assert await ListenerCounts(bus).add("ada") == 1
            assert await QuickRedis(bus).run(rates._ADD, [60, f"{bus.prefix}rate:a", 1])
        await asyncio.sleep(0.2)
        assert (bus.working, logged) == ((False, [event]) if event else (True, []))
    finally:
        running.cancel()
        await asyncio.wait([running])
