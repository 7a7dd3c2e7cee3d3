"""Recent registrations by their Idempotency-Key, so that a repeat finds the same account."""

from podium.projections.projection import Connection
from podium.services.accounts.tokens import secret_hash
from podium.services.storage.idempotency import key_reused


async def registered_with(connection: Connection, key_hash: bytes, name: str) -> str | None:
    lock = int.from_bytes(key_hash[:8], signed=True)
    await connection.execute("select pg_advisory_xact_lock($1)", lock)
    first = await connection.fetchrow(
        "select player, request_hash from registrations"
        " where key_hash = $1 and created_at > now() - interval '10 minutes'",
        key_hash,
    )
    if first and first["request_hash"] != secret_hash(name):
        raise key_reused()
    return str(first["player"]) if first else None


async def remember_registration(
    connection: Connection, key_hash: bytes, name: str, player: str
) -> None:
    await connection.execute(
        "insert into registrations values ($1, $2, $3) on conflict (key_hash)"
        " do update set request_hash = $2, player = $3, created_at = now()",
        key_hash,
        secret_hash(name),
        player,
    )
