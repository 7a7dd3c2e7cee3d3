import asyncio

from podium.services.clock import now
from podium.services.runtime.database import migrate, open_database
from podium.services.storage.due_work import DueWork, WorkKind, schedule


async def test_work_that_is_scheduled_anew_while_its_old_row_is_worked_on_is_not_lost(service):
    """A bot's move deletes the row, and a quick player's answer makes another under its name."""
    await migrate(service.database_url)
    async with open_database(service.database_url) as database:
        turns, done = [], asyncio.Event()

        async def call_for_work():
            async with database.connection() as connection:
                await schedule(connection, "match:quick", now())

        async def work(name):
            turns.append(name)
            if len(turns) == 1:
                await database.fetch("delete from due_work")
                await call_for_work()
            else:
                done.set()

        due_work = DueWork(database, {"match": WorkKind(work)})
        await call_for_work()
        running = asyncio.create_task(due_work.run())
        try:
            await asyncio.wait_for(done.wait(), 60)
        finally:
            running.cancel()
    assert turns == ["quick", "quick"]
