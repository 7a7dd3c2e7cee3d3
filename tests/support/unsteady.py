"""`podium` with random pauses around its queries, Redis replies and writes to clients.

`PODIUM_TEST_PAUSE_MS=200 make test` runs nodes this way, to expose tests that rely on luck.
Past 500, a node takes a pause for an outage of Redis.
"""

import asyncio
import os
import random

from asyncpg.pool import Pool
from redis.asyncio.connection import AbstractConnection
from uvicorn.protocols.http.httptools_impl import RequestResponseCycle

from podium.api.sse import EventStream
from podium.cli import main

LONGEST_SECONDS = int(os.environ["PODIUM_TEST_PAUSE_MS"]) / 1000


def pause_after(owner, name, share=0.05):
    original = getattr(owner, name)

    async def unsteady(*arguments, **options):
        result = await original(*arguments, **options)
        if random.random() < share:
            await asyncio.sleep(random.uniform(0, LONGEST_SECONDS))
        return result

    setattr(owner, name, unsteady)


if __name__ == "__main__":
    pause_after(Pool, "_acquire")
    pause_after(Pool, "release")
    pause_after(AbstractConnection, "read_response")
    pause_after(RequestResponseCycle, "send")
    pause_after(EventStream, "start", share=1)
    main(prog_name="podium")
