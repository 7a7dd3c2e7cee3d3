"""The reader that projections, the public log and listeners all follow the ledger with."""

import asyncio

import pytest

from podium.domain.ledger.entry import NO_HASH, Sealed, chain_hash
from podium.services.runtime.database import migrate, open_database
from podium.services.storage import checkpoints, tail
from podium.services.storage.ledger import Ledger, Pending, Write
from podium.services.storage.tail import Tail, checkpointed_batch


@pytest.fixture
async def database(service, monkeypatch):
    monkeypatch.setattr(tail, "BATCH_SIZE", 3)
    await migrate(service.database_url)
    async with open_database(service.database_url, connections=6) as opened:
        yield opened


async def write(database, stream, pattern):
    """Starts a stream with a milestone for each `M`, and another entry for each dot."""
    entries, previous = [], NO_HASH
    for seq, mark in enumerate(pattern, start=1):
        sealed = Sealed(stream, seq, b"{}", chain_hash(previous, b"{}"))
        entries.append(Pending(sealed, previous, milestone=mark == "M", seed=b"secret"))
        previous = sealed.hash
    await Ledger(database).append(Write(entries))


def positions(batch):
    return [entry.position for entry in batch.entries]


async def step(reader, until=None):
    async with reader.next_batch(until) as batch:
        return positions(batch), batch.until, batch.full


async def test_milestones_come_in_bounded_batches(database):
    await write(database, "a", "M.M.MM..")
    reader = Tail(database)
    assert await step(reader) == ([1, 3, 5], 5, True)
    assert await step(reader) == ([6], 6, False)
    assert await step(reader) == ([], 6, False)


async def test_every_entry_can_be_had_but_never_a_seed(database):
    await write(database, "a", "M.")
    await write(database, "b", "..")
    batch = await Tail(database, 1, entries="all").peek()
    found = [(entry.sealed.stream, entry.sealed.seq, entry.seed) for entry in batch.entries]
    assert found == [("a", 2, None), ("b", 1, None), ("b", 2, None)]


async def test_a_batch_reaches_the_position_asked_for_and_no_further(database):
    await write(database, "a", "MMMM..M")
    reader = Tail(database)
    assert await step(reader, until=6) == ([1, 2, 3], 3, True)
    assert await step(reader, until=6) == ([4], 6, False)


async def test_the_streams_that_grew_are_of_the_same_stretch_as_the_entries(database):
    await write(database, "a", "MMM.")
    await write(database, "b", "..")
    reader = Tail(database, streams=True)
    async with reader.next_batch() as batch:
        assert (positions(batch), batch.streams) == ([1, 2, 3], {"a": 3})
    async with reader.next_batch() as batch:
        assert (positions(batch), batch.streams, batch.until) == ([], {"a": 4, "b": 2}, 6)
    bare = await Tail(database, entries="none", streams=True).peek()
    assert (bare.entries, bare.streams) == ([], {"a": 4, "b": 2})


async def test_a_reader_goes_back_with_a_ledger_that_lost_entries(database):
    await write(database, "a", "M")
    reader = Tail(database, 5, streams=True)
    assert await step(reader) == ([], 1, False)
    await write(database, "b", "M")
    assert await step(reader) == ([2], 2, False)


async def test_a_batch_that_fails_is_delivered_again(database):
    await write(database, "a", "MM")
    reader = Tail(database)
    with pytest.raises(LookupError):
        async with reader.next_batch():
            raise LookupError
    assert await step(reader) == ([1, 2], 2, False)


async def copy_next(database, fails=False):
    async with (
        database.connection() as connection,
        checkpointed_batch(connection, ["copier"], entries="all") as (batch, _),
    ):
        await connection.execute("insert into copied select unnest($1::int[])", positions(batch))
        if fails:
            raise LookupError


async def test_rival_nodes_copy_each_entry_once_despite_writers_and_a_failure(database):
    await database.fetch("create table copied (position integer)")
    await checkpoints.register(database, ["copier"])
    await write(database, "first", "M.")
    with pytest.raises(LookupError):
        await copy_next(database, fails=True)

    async def follow():
        while (await checkpoints.progress(database, ["copier"])).checkpoint < 32:
            await copy_next(database)

    writers = [write(database, f"stream {number}", "M..") for number in range(10)]
    await asyncio.gather(follow(), follow(), follow(), *writers)
    copied = await database.fetch("select position from copied order by 1")
    assert [row[0] for row in copied] == list(range(1, 33))


async def test_a_new_reader_starts_from_the_first_entry_and_takes_no_other_back(database):
    await write(database, "a", "MMMMM")
    async with database.connection() as connection:
        await checkpoints.save(connection, ["old"], 4)
        await checkpoints.register(connection, ["old", "new"])
        seen = []
        for _ in range(3):
            async with checkpointed_batch(connection, ["old", "new"]) as (batch, standing):
                seen.append((positions(batch), standing["old"], standing["new"]))
    assert seen == [([1, 2, 3], 4, 0), ([4, 5], 4, 3), ([], 5, 5)]
