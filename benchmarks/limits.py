"""What the limits cost a node in CPU time: `python benchmarks/limits.py`."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from time import process_time

import uvloop

from podium.services.accounts.tokens import Caller
from podium.services.local.servers import LocalServers
from podium.services.node import Node, running_node
from podium.services.runtime.logs import configure_logs
from podium.services.settings import Settings

STREAMS = 20_000
CLIENTS, REQUESTS_EACH = 50, 2000
IDLE_SECONDS = 10


async def time_counting(node: Node, callers: list[Caller]) -> None:
    started = process_time()
    for _ in range(REQUESTS_EACH):
        for number, caller in enumerate(callers):
            await node.limits.count_address(f"192.0.2.{number}")
            await node.limits.count_token(caller)
    each = (process_time() - started) / REQUESTS_EACH / len(callers)
    print(f"counting a request for its address and token: {each * 1e6:.1f} µs")


async def time_idling(title: str) -> None:
    started = process_time()
    await asyncio.sleep(IDLE_SECONDS)
    print(f"idle, {title}: {(process_time() - started) / IDLE_SECONDS:.1%} of a core")


async def measure(settings: Settings) -> None:
    async with running_node(settings) as node, AsyncExitStack() as streams:
        rows = await node.database.fetch(
            "with made as (insert into players (id, name, name_key)"
            "  select n, n, n from generate_series(1, $1) n returning id)"
            " insert into tokens select sha256(id::bytea), id, id, '{read}' from made returning id",
            STREAMS,
        )
        callers = [Caller(row[0], row[0], ("read",)) for row in rows]
        await time_idling("no streams")
        await time_counting(node, callers[:CLIENTS])
        for caller in callers:
            await streams.enter_async_context(node.listeners.hold(caller, "", lambda: None))
        await asyncio.sleep(2)
        await time_idling(f"counting {STREAMS} streams of as many players")


def main() -> None:
    configure_logs("warning")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        with LocalServers(folder) as servers:
            database_url, redis_url = servers.database_url or "", servers.redis_url or ""
            settings = Settings(database_url=database_url, redis_url=redis_url, data_dir=folder)
            uvloop.run(measure(settings))


if __name__ == "__main__":
    main()
