"""The entries table: group commit, and reading entries back by stream or by position."""

from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, TypeAlias

import asyncpg

from podium.domain.ledger.entry import Head, Sealed
from podium.domain.records import Record
from podium.projections.projection import Connection
from podium.services.runtime import metrics
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey

# The SQL function `append_entries` takes this advisory lock.
LEDGER_LOCK = 7001
LAST_SEQ = 2**31 - 1
BATCHED_TAIL = 8
# Other modules put these subqueries in a query that must see the ledger's end at the same moment.
LAST_POSITION = "(select coalesce(max(position), 0) from entries)"
LAST_MILESTONE = "(select coalesce(max(position), 0) from entries where milestone)"
_NO_LIMIT = 2**62
_READ_CHUNK = 200
# A reply that nobody reads holds one piece of about this many entries.
PIECE_ENTRIES = 32
_APPEND = (
    "select * from append_entries($1, $2, $3, expected_if_upheld($4, $5, $6),"
    f" {', '.join(f'${n}' for n in range(7, 20))})"
)

# A read of one query can use the pool, or a connection that is in a transaction.
Source: TypeAlias = "Database | Connection"


class Conflict(Exception):
    """A write lost: a stream has moved on, the idempotency key is taken, or its proviso failed."""


class Pending(Record, frozen=True):
    """An entry to store. `previous` is the hash that it was sealed after."""

    sealed: Sealed
    previous: str
    milestone: bool = True
    seed: bytes | None = None


class Proviso(Record, frozen=True):
    """The token may still play, and names have been changed just this many times."""

    token_id: str
    name_changes: int


class Write(Record, frozen=True):
    """Entries, of one stream or several, that are stored together or not at all."""

    entries: Sequence[Pending]
    # This says when each subject next needs work, or None if it needs no more.
    due: Mapping[str, datetime | None] = {}
    # A request that repeats this key is answered from the write's last entry.
    idempotency_key: IdempotencyKey | None = None
    proviso: Proviso | None = None


class Stored(Record, frozen=True):
    sealed: Sealed
    position: int
    seed: bytes | None = None


Observer = Callable[[Write, Sequence[int]], None]


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._commits = Batcher(self._commit)
        self._tails = Batcher(self._read_tails)
        # These are told of each write that this process commits, with its entries' positions.
        self.observers: list[Observer] = []

    async def append(self, write: Write) -> Sequence[int]:
        """The entries' positions, once they are durable. Raises `Conflict`."""
        return await self._commits.submit(write)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["LedgerTransaction"]:
        """Lets entries commit together with changes to other tables."""
        async with self._database.transaction() as connection:
            transaction = LedgerTransaction(connection)
            yield transaction
        for write, positions in transaction.appended:
            self._announce(write, positions)

    async def since(self, head: Head) -> list[Stored] | None:
        """A stream's entries after `head`, or None if the ledger does not hold that head."""
        tail = await self._tails.submit(head)
        if tail and len(tail) == BATCHED_TAIL:
            tail += await self.read_all(head.stream, tail[-1].sealed.seq)
        return tail

    async def last_position(self) -> int:
        return await last_position(self._database)

    async def last_entry(self, stream: str) -> Sealed | None:
        row = await self._database.row(
            "select seq, convert_to(body, 'UTF8'), encode(hash, 'hex') from entries"
            " where stream = $1 order by seq desc limit 1",
            stream,
        )
        return Sealed(stream, *row) if row else None

    async def first_with(self, stream: str, event_type: str) -> Sealed | None:
        """A stream's first milestone that has an event of this type."""
        row = await self._database.row(
            "select seq, convert_to(body, 'UTF8'), encode(hash, 'hex') from entries"
            " where stream = $1 and milestone and strpos(body, $2) > 0 order by seq limit 1",
            stream,
            f'"type":"{event_type}"',
        )
        return Sealed(stream, *row) if row else None

    async def signature_headers(self, stream: str) -> list[tuple[str, str]]:
        """Each actor who signed a command, with the first part of each of their signatures."""
        rows = await self._database.fetch(
            "select distinct body::json ->> 'actor',"
            " split_part(body::json #>> '{command,signature}', '.', 1)"
            " from entries where stream = $1 and strpos(body, $2) > 0",
            stream,
            '"signature":"',
        )
        return [(row[0], row[1]) for row in rows if row[1]]

    async def seq_at(self, stream: str, position: int) -> int | None:
        """A stream's last seq when the ledger was at a position, or None if it had not begun."""
        seq: int | None = await self._database.value(
            "select max(seq) from entries where stream = $1 and position <= $2", stream, position
        )
        return seq

    async def grown_since(self, streams: Sequence[str], position: int) -> list[str]:
        """Those of the streams that have an entry after a position."""
        rows = await self._database.fetch(
            "select name from unnest($1::text[]) name where $2 < ("
            "  select position from entries where stream = name order by seq desc limit 1)",
            streams,
            position,
        )
        return [row[0] for row in rows]

    async def read(
        self, stream: str, after: int = 0, until: int = LAST_SEQ
    ) -> AsyncIterator[list[Stored]]:
        """A stream's entries in order, in chunks, so that a long one never stalls the node."""
        while after < until:
            end = min(until, after + _READ_CHUNK)
            async with self._database.connection() as connection:
                chunk = await read_entries(connection, stream, after, end)
            if chunk:
                yield chunk
            if len(chunk) < end - after:
                return
            after = end

    async def read_all(self, stream: str, after: int = 0, until: int = LAST_SEQ) -> list[Stored]:
        return [stored async for chunk in self.read(stream, after, until) for stored in chunk]

    async def _read_tails(self, heads: list[Head]) -> list[list[Stored] | None]:
        rows = await self._database.fetch(
            "select place, e.seq, convert_to(case when e.seq > h.seq then body end, 'UTF8'),"
            " encode(hash, 'hex'), position"
            " from unnest($1::text[], $2::integer[]) with ordinality h (stream, seq, place),"
            " lateral (select seq, body, hash, position from entries"
            f"  where stream = h.stream and seq >= h.seq order by seq limit {1 + BATCHED_TAIL}) e"
            " order by place, e.seq",
            [head.stream for head in heads],
            [head.seq for head in heads],
        )
        tails: list[list[Stored] | None] = [None] * len(heads)
        for place, seq, body, entry_hash, position in rows:
            head, tail = heads[place - 1], tails[place - 1]
            if tail is not None:
                tail.append(Stored(Sealed(head.stream, seq, body, entry_hash), position))
            elif entry_hash == head.hash:
                tails[place - 1] = []
        return tails

    async def _commit(self, writes: list[Write]) -> list[Sequence[int] | Exception]:
        try:
            async with self._database.connection() as connection:
                placed = await _insert(connection, writes)
        except (asyncpg.PostgresError, ValueError) as error:
            if len(writes) == 1:
                return [error]
            # The batch rolled back whole. Alone, a bad write fails only itself.
            return [(await self._commit([write]))[0] for write in writes]
        metrics.COMMIT_ENTRIES.observe(sum(map(len, placed)))
        for write, positions in zip(writes, placed, strict=True):
            if positions:
                self._announce(write, positions)
        return [positions or Conflict() for positions in placed]

    def _announce(self, write: Write, positions: Sequence[int]) -> None:
        for observer in self.observers:
            observer(write, positions)


class LedgerTransaction:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.appended: list[tuple[Write, Sequence[int]]] = []

    async def append(self, write: Write) -> Sequence[int]:
        """Takes the ledger's lock until the commit, so it belongs at the transaction's end."""
        [positions] = await _insert(self.connection, [write])
        if not positions:
            raise Conflict
        self.appended.append((write, positions))
        return positions


async def read_entries(
    connection: Connection, stream: str, after: int = 0, until: int = LAST_SEQ
) -> list[Stored]:
    rows = await connection.fetch(
        "select seq, convert_to(body, 'UTF8'), encode(hash, 'hex'), position, seed from entries"
        " where stream = $1 and seq > $2 and seq <= $3 order by seq",
        stream,
        after,
        until,
    )
    return [Stored(Sealed(stream, row[0], row[1], row[2]), row[3], row[4]) for row in rows]


async def lock_ledger(connection: Connection) -> None:
    """Nobody else appends until the transaction ends."""
    await connection.execute("select pg_advisory_xact_lock($1)", LEDGER_LOCK)


async def last_position(source: Source) -> int:
    [row] = await source.fetch(f"select {LAST_POSITION}")
    return int(row[0])


async def position_of(source: Source, stream: str) -> int:
    """The position of a stream's last entry, or 0."""
    query = "select position from entries where stream = $1 order by seq desc limit 1"
    return next((row[0] for row in await source.fetch(query, stream)), 0)


async def entries_between(
    source: Source, *, after: int, until: int | None, limit: int, only_milestones: bool
) -> list[Stored]:
    """The first entries of all streams between two positions, without their secret seeds."""
    rows = await source.fetch(
        "select stream, seq, convert_to(body, 'UTF8'), encode(hash, 'hex'), position from entries"
        f" where position > $1 and position <= $2{' and milestone' if only_milestones else ''}"
        " order by position limit $3",
        after,
        _NO_LIMIT if until is None else until,
        limit,
    )
    return [Stored(Sealed(row[0], row[1], row[2], row[3]), row[4]) for row in rows]


async def entries_at(source: Source, places: Collection[tuple[str, int]]) -> list[Stored]:
    """The entries with these streams and seqs, without their secret seeds."""
    rows = await source.fetch(
        "select stream, seq, convert_to(body, 'UTF8'), encode(hash, 'hex'), position"
        " from unnest($1::text[], $2::integer[]) wanted (stream, seq)"
        " join entries using (stream, seq)",
        *_columns(list(places), 2),
    )
    return [Stored(Sealed(row[0], row[1], row[2], row[3]), row[4]) for row in rows]


async def streams_written(source: Source, after: int, until: int) -> dict[str, int]:
    """The last seq of each stream among the entries between two positions."""
    rows = await source.fetch(
        "select stream, max(seq) from entries where position > $1 and position <= $2"
        " group by stream",
        after,
        until,
    )
    return {row[0]: row[1] for row in rows}


async def _insert(connection: Connection, writes: Sequence[Write]) -> list[list[int]]:
    """Each write's positions; none for a write that lost."""
    entries: list[tuple[Any, ...]] = []
    keys: list[tuple[Any, ...]] = []
    due: list[tuple[Any, ...]] = []
    for number, write in enumerate(writes):
        checked, proviso = set(), write.proviso
        for pending in write.entries:
            sealed = pending.sealed
            expected = None if sealed.stream in checked else bytes.fromhex(pending.previous)
            checked.add(sealed.stream)
            entries.append(
                (
                    number,
                    sealed.stream,
                    sealed.seq,
                    expected,
                    proviso and proviso.token_id,
                    proviso and proviso.name_changes,
                    bytes.fromhex(sealed.hash),
                    sealed.body.decode(),
                    pending.seed,
                    pending.milestone,
                )
            )
        if idempotency_key := write.idempotency_key:
            keys.append(
                (
                    number,
                    idempotency_key.player,
                    idempotency_key.key,
                    idempotency_key.request_hash,
                    sealed.stream,
                    sealed.seq,
                )
            )
        due.extend((number, subject, at) for subject, at in write.due.items())
    placed: list[list[int]] = [[] for _ in writes]
    arguments = (*_columns(entries, 10), *_columns(keys, 6), *_columns(due, 3))
    for number, position in await connection.fetch(_APPEND, *arguments):
        placed[number].append(position)
    return placed


def _columns(rows: list[tuple[Any, ...]], width: int) -> list[tuple[Any, ...]]:
    return list(zip(*rows, strict=True)) if rows else [()] * width
