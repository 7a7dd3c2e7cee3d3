import asyncio
import hashlib
from contextlib import AsyncExitStack

import asyncpg
import pytest

from podium.domain.ledger.entry import NO_HASH, Head, Sealed, chain_hash
from podium.services.clock import now
from podium.services.runtime.database import migrate, open_database
from podium.services.storage.idempotency import IdempotencyKey
from podium.services.storage.ledger import BATCHED_TAIL, Conflict, Ledger, Pending, Write


@pytest.fixture
async def open_ledger(service):
    """Each call is another node's ledger, on the one database."""
    await migrate(service.database_url)
    async with AsyncExitStack() as stack:

        async def open_one():
            database = await stack.enter_async_context(open_database(service.database_url))
            return Ledger(database), database

        yield open_one


def pending(stream, after=None, body=b"{}"):
    seq, previous = (after.sealed.seq + 1, after.sealed.hash) if after else (1, NO_HASH)
    return Pending(Sealed(stream, seq, body, chain_hash(previous, body)), previous)


async def outcomes(ledger, *writes):
    results = await asyncio.gather(*map(ledger.append, writes), return_exceptions=True)
    return [result if isinstance(result, list) else type(result) for result in results]


async def test_a_losing_write_fails_no_other_in_its_commit(open_ledger):
    ledger, _ = await open_ledger()
    await ledger.append(Write([pending("a")]))
    writes = (Write([pending(stream)]) for stream in "bac")
    assert await outcomes(ledger, *writes) == [[2], Conflict, [3]]


async def test_twins_and_an_unstorable_entry_fail_no_other_in_their_commit(open_ledger):
    ledger, _ = await open_ledger()
    writes = [pending("a"), pending("a"), pending("nul", body=b"\0"), pending("b")]
    first, twin, nul, last = await outcomes(ledger, *(Write([entry]) for entry in writes))
    assert (first, twin, last) == ([1], Conflict, [2])
    assert issubclass(nul, asyncpg.DataError)


async def test_a_write_that_loses_on_one_stream_leaves_nothing_behind(open_ledger):
    ledger, database = await open_ledger()
    await ledger.append(Write([pending("a")]))
    write = Write([pending("b"), pending("a")], {"b": now()}, IdempotencyKey("player", "key", b""))
    assert await outcomes(ledger, write) == [Conflict]
    for table, rows in {"entries": 1, "due_work": 0, "idempotency": 0}.items():
        assert await database.value(f"select count(*) from {table}") == rows


async def test_one_key_admits_one_write_even_within_a_commit(open_ledger):
    ledger, _ = await open_ledger()
    writes = (
        Write([pending(stream)], idempotency_key=IdempotencyKey("player", "key", b""))
        for stream in "abc"
    )
    assert await outcomes(ledger, *writes) == [[1], Conflict, Conflict]


async def test_an_entry_cannot_follow_one_that_was_never_stored(open_ledger):
    ledger, _ = await open_ledger()
    await ledger.append(Write([pending("a")]))
    remembered = pending("a", body=b'{"lost":"in a restore"}')
    assert await outcomes(ledger, Write([pending("a", remembered)])) == [Conflict]


async def test_askers_who_share_a_query_each_get_what_follows_their_own_head(open_ledger):
    ledger, _ = await open_ledger()
    chain = [pending("a")]
    for number in range(2 * BATCHED_TAIL + 1):
        chain.append(pending("a", chain[-1], b"[%d]" % number))
    await ledger.append(Write([*chain, pending("b")]))
    stored = await ledger.read_all("a")
    known = [Head("a", each.sealed.seq, each.sealed.hash) for each in chain]
    lost = [Head("a", 2, "f" * 64), Head("a", len(chain) + 1, "f" * 64), Head("c", 1, NO_HASH)]

    tails = await asyncio.gather(*map(ledger.since, [*lost, *known]))
    assert tails == [None] * len(lost) + [stored[head.seq :] for head in known]
    assert [each.sealed for each in stored] == [each.sealed for each in chain]


@pytest.mark.parametrize(
    "statement", ["update entries set body = ''", "delete from entries", "truncate entries"]
)
async def test_stored_entries_cannot_be_changed(open_ledger, statement):
    ledger, database = await open_ledger()
    await ledger.append(Write([pending("a")]))
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        await database.fetch(statement)


async def test_a_reader_that_follows_positions_misses_nothing_from_six_writers(open_ledger):
    async def write(stream):
        ledger, _ = await open_ledger()
        entry = None
        for _ in range(60):
            entry = pending(stream, entry)
            await ledger.append(Write([entry]))

    _, database = await open_ledger()
    writers = asyncio.gather(*(write(f"stream {n}") for n in range(6)))
    seen, finished = [0], False
    while not finished:
        finished = writers.done()
        query = "select position from entries where position > $1 order by position"
        seen += [row[0] for row in await database.fetch(query, seen[-1])]
    await writers
    assert seen == list(range(361))


async def test_a_long_stream_reads_back_byte_for_byte(open_ledger):
    ledger, _ = await open_ledger()
    entries = [pending("a", body='{"z":"Città 🎲\\\\","a":1}'.encode())]
    for number in range(1200):
        entries.append(
            pending("a", entries[-1], hashlib.sha256(b"%d" % number).hexdigest().encode())
        )
    await ledger.append(Write(entries))
    assert [stored.sealed for stored in await ledger.read_all("a")] == [e.sealed for e in entries]


async def test_nodes_that_migrate_at_once_both_succeed(service):
    await asyncio.gather(*(migrate(service.database_url) for _ in range(3)))
    async with open_database(service.database_url) as database:
        assert await database.value("select count(*) from installation") == 1
