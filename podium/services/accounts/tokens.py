"""Bearer tokens. Only their hashes are stored."""

import hashlib
from collections.abc import Collection
from datetime import datetime
from typing import get_args

from podium.domain.records import Record
from podium.domain.replies.accounts import ListedToken, Scope, TokenFacts
from podium.projections.projection import Connection
from podium.services.accounts.bans import is_banned
from podium.services.accounts.recent_names import COUNT_NAME_CHANGES, RecentNames
from podium.services.clock import new_id
from podium.services.refusals import Unauthorized
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database

ALL_SCOPES: tuple[Scope, ...] = get_args(Scope)
TOKEN_PREFIX = "pod_"
MAX_TOKENS = 100
# This channel tells every node of revoked tokens. A message has their ids, with spaces between.
REVOKED = "revoked"


class Caller(Record, frozen=True):
    player: str
    token_id: str
    scopes: Collection[Scope]
    # Only a caller who showed a ticket in place of the token has an expiry.
    expires_at: datetime | None = None
    banned: bool = False


def secret_hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def unknown_token() -> Unauthorized:
    return Unauthorized("That token is not known, or has been revoked.")


async def store_token(
    connection: Connection,
    token: str,
    player: str,
    scopes: Collection[Scope] = ALL_SCOPES,
    label: str | None = None,
) -> TokenFacts:
    [row] = await connection.fetch(
        "insert into tokens (hash, id, player, scopes, label) values ($1, $2, $3, $4, $5)"
        " returning id, label, scopes, created_at",
        secret_hash(token),
        new_id(),
        player,
        [s for s in ALL_SCOPES if s in scopes],
        label,
    )
    return TokenFacts(*row)


async def token_ids(connection: Connection, player: str) -> list[str]:
    rows = await connection.fetch("select id from tokens where player = $1", player)
    return [row[0] for row in rows]


async def revoke_all(connection: Connection, player: str) -> None:
    await connection.execute("delete from tokens where player = $1", player)


async def keep_token(connection: Connection, token_id: str) -> bool:
    """Holds off the token's revocation until the commit. It is false if it is revoked already."""
    query = "select true from tokens where id = $1 for key share"
    return bool(await connection.fetchval(query, token_id))


async def make_room_for_a_token(connection: Connection, player: str) -> None:
    """Revokes the oldest if need be, so that lost tokens never lock their owner out."""
    await connection.execute(
        "delete from tokens where id in"
        " (select id from tokens where player = $1 order by id desc offset $2)",
        player,
        MAX_TOKENS - 1,
    )


class Tokens:
    """Nothing is cached, so a revoked token fails on every node at once."""

    def __init__(self, database: Database, names: RecentNames) -> None:
        self._database = database
        self._names = names
        self._lookups = Batcher(self._look_up)

    async def authenticate(self, token: str) -> Caller:
        caller = await self._lookups.submit(secret_hash(token))
        if caller is None:
            raise unknown_token()
        return caller

    async def listed(self, caller: Caller, after: str, limit: int) -> list[ListedToken]:
        rows = await self._database.fetch(
            "select id, label, scopes, created_at, id = $2 from tokens"
            " where player = $1 and id > $3 order by id limit $4",
            caller.player,
            caller.token_id,
            after,
            limit,
        )
        return [ListedToken(*row) for row in rows]

    async def revoke(self, player: str, token_id: str) -> bool:
        query = "delete from tokens where player = $1 and id = $2 returning true"
        return bool(await self._database.value(query, player, token_id))

    async def revocations(self) -> int:
        """A number that moves whenever any token is revoked."""
        return int(await self._database.value("select total from revocations"))

    async def owners(self, ids: Collection[str]) -> dict[str, str]:
        """The player of each of these tokens that has not been revoked."""
        query = "select id, player from tokens where id = any ($1)"
        return {row[0]: row[1] for row in await self._database.fetch(query, list(ids))}

    async def revoked_among(self, ids: Collection[str]) -> list[str]:
        rows = await self._database.fetch(
            "select held from unnest($1::text[]) held"
            " where not exists (select from tokens where id = held)",
            list(ids),
        )
        return [row[0] for row in rows]

    async def _look_up(self, hashes: list[bytes]) -> list[Caller | None]:
        rows = await self._database.fetch(
            f"select hash, player, id, scopes, ({COUNT_NAME_CHANGES}),"
            f" {is_banned('tokens.player')} from tokens where hash = any ($1)",
            hashes,
        )
        if rows:
            self._names.note_changes(rows[0][4])
        found = {row[0]: Caller(row[1], row[2], row[3], banned=row[5]) for row in rows}
        return [found.get(wanted) for wanted in hashes]
