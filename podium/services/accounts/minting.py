"""Hands out secrets so that a repeated request gets the same one, though none is ever stored.

With an Idempotency-Key, a new secret is derived from a random salt, which is stored, and from the
token or password that asked for it, which is not.
"""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeVar

from podium.domain.records import Record
from podium.projections.projection import Connection
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey, at_most_once

Facts = TypeVar("Facts")
Derive = Callable[[bytes], Awaitable[bytes]]

SECRET_BYTES = 32


class _Minted(Record, Generic[Facts], frozen=True):
    salt: bytes
    facts: Facts


def new_secret(prefix: str) -> str:
    return _spelled(prefix, secrets.token_bytes(SECRET_BYTES))


def from_token(token: str) -> Derive:
    async def derive(salt: bytes) -> bytes:
        return hmac.digest(token.encode(), salt, "sha256")

    return derive


def only_for(token_id: str, idempotency_key: IdempotencyKey | None) -> IdempotencyKey | None:
    """From another of the player's tokens, the same request counts as a different one."""
    if idempotency_key is None:
        return None
    asked = hashlib.sha256(idempotency_key.request_hash + token_id.encode()).digest()
    return IdempotencyKey(idempotency_key.player, idempotency_key.key, asked)


async def mint(
    database: Database,
    prefix: str,
    idempotency_key: IdempotencyKey | None,
    derive: Derive,
    shape: type[Facts],
    store: Callable[[Connection, str], Awaitable[Facts]],
) -> tuple[str, Facts]:
    """The secret, and what `store` said of it when it was new."""
    salt = secrets.token_bytes(SECRET_BYTES)
    secret = _spelled(prefix, await derive(salt)) if idempotency_key else new_secret(prefix)
    generic: Any = _Minted
    async with database.transaction() as connection:

        async def work() -> _Minted[Facts]:
            return _Minted(salt, await store(connection, secret))

        first = await at_most_once(connection, idempotency_key, generic[shape], work)
    if first.salt != salt:
        secret = _spelled(prefix, await derive(first.salt))
    return secret, first.facts


def _spelled(prefix: str, secret: bytes) -> str:
    return prefix + base64.urlsafe_b64encode(secret).decode().rstrip("=")
