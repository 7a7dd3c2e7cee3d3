import asyncio
from contextlib import AsyncExitStack

import pytest

from podium.services.refusals import Unavailable
from podium.services.runtime.background import repeat
from podium.services.runtime.database import open_database, patient_connection


async def test_a_full_pool_is_overload_and_not_an_outage(service):
    async with open_database(service.database_url, 4) as database, AsyncExitStack() as held:
        held.callback(asyncio.create_task(repeat("watch", database.watch.trouble, 0.05)).cancel)
        for _ in range(4):
            await held.enter_async_context(database.connection())
        with pytest.raises(Unavailable) as refusal:
            await database.value("select 1")
        assert refusal.value.code == "overloaded"
        await database.check()


async def test_one_lost_connection_is_not_an_outage(service):
    async with open_database(service.database_url) as database:
        await database.check()
        assert await database.value(
            "select pg_terminate_backend(pid, 60000) from pg_stat_activity"
            " where datname = current_database() and pid <> pg_backend_pid()"
            " and application_name = 'podium-2'"
        )
        await database.check()


async def test_a_connection_lost_in_a_migration_or_rebuild_is_a_plain_refusal(service):
    with pytest.raises(Unavailable, match="was lost"):
        async with patient_connection(service.database_url) as connection, connection.transaction():
            await connection.execute("select pg_terminate_backend(pg_backend_pid())")
