"""Idempotency keys: a repeated request has no second effect, and gets the first reply."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import asyncpg
import msgspec

from podium.domain.records import Record
from podium.domain.refusals import AgainstRules
from podium.projections.projection import Connection
from podium.services.runtime.database import Database

Reply = TypeVar("Reply")


class IdempotencyKey(Record, frozen=True):
    """A player's Idempotency-Key, and a hash of the request that came with it."""

    player: str
    key: str
    request_hash: bytes


class EntryAddress(NamedTuple):
    stream: str
    seq: int


def key_reused() -> AgainstRules:
    detail = "This Idempotency-Key was used for a different request: use a new key."
    return AgainstRules("idempotency_key_reused", detail)


async def first_entry(database: Database, idempotency_key: IdempotencyKey) -> EntryAddress | None:
    """The entry that the key's first request led to. `append_entries` stores it with the key."""
    async with database.connection() as connection:
        first = await _first_use(connection, idempotency_key)
    return EntryAddress(first["stream"], first["seq"]) if first else None


async def claim_key(
    database: Database, idempotency_key: IdempotencyKey, entry: EntryAddress
) -> bool:
    """Ties a key to an entry that is stored already. It returns False if the key is taken."""
    claimed = await database.value(
        "insert into idempotency (player, key, request_hash, stream, seq)"
        " values ($1, $2, $3, $4, $5) on conflict do nothing returning true",
        idempotency_key.player,
        idempotency_key.key,
        idempotency_key.request_hash,
        entry.stream,
        entry.seq,
    )
    return bool(claimed)


async def stored_reply(
    connection: Connection, idempotency_key: IdempotencyKey, reply_type: type[Reply]
) -> Reply | None:
    """The reply that `at_most_once` stored for the key's first request."""
    first = await _first_use(connection, idempotency_key)
    return msgspec.json.decode(first["reply"], type=reply_type) if first else None


async def at_most_once(
    connection: Connection,
    idempotency_key: IdempotencyKey | None,
    reply_type: type[Reply],
    work: Callable[[], Awaitable[Reply]],
) -> Reply:
    """Does `work` and stores its reply, both in the transaction that `connection` has open.

    This is for a request that appends no entry. One that does goes through `write_once`.
    """
    if idempotency_key is None:
        return await work()
    # A twin request waits here, on the key's row, until the first one commits or rolls back.
    fresh = await connection.fetchval(
        "insert into idempotency (player, key, request_hash) values ($1, $2, $3)"
        " on conflict do nothing returning true",
        idempotency_key.player,
        idempotency_key.key,
        idempotency_key.request_hash,
    )
    if not fresh and (first := await stored_reply(connection, idempotency_key, reply_type)):
        return first
    reply = await work()
    await connection.execute(
        "update idempotency set reply = $3 where player = $1 and key = $2",
        idempotency_key.player,
        idempotency_key.key,
        msgspec.json.encode(reply).decode(),
    )
    return reply


async def forget_keys_of(connection: Connection, player: str) -> None:
    await connection.execute("delete from idempotency where player = $1", player)


async def forget_old_keys(database: Database) -> None:
    while await database.value(
        "with gone as (delete from idempotency where ctid = any (array(select ctid from idempotency"
        " where created_at < now() - interval '1 day' limit 5000)) returning 1)"
        " select count(*) from gone"
    ):
        pass


async def _first_use(
    connection: Connection, idempotency_key: IdempotencyKey
) -> asyncpg.Record | None:
    row = await connection.fetchrow(
        "select request_hash, stream, seq, reply from idempotency where player = $1 and key = $2",
        idempotency_key.player,
        idempotency_key.key,
    )
    if row and row["request_hash"] != idempotency_key.request_hash:
        raise key_reused()
    return row
