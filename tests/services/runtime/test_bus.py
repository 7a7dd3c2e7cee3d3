import asyncio
import random
from urllib.parse import urlsplit

import pytest

from podium.services.runtime import bus as module
from podium.services.runtime.bus import Bus
from tests.support.faults.proxy import CuttingProxy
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
