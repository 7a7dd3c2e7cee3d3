"""Bearer tokens. Only their hashes are stored."""

import hashlib
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import get_args

from cachetools import FIFOCache

from podium.domain.records import Record
from podium.domain.replies.accounts import ListedToken, Scope, TokenFacts
from podium.projections.projection import Connection
from podium.services.accounts.bans import is_banned
from podium.services.accounts.recent_names import COUNT_NAME_CHANGES, RecentNames
from podium.services.clock import new_id, now
from podium.services.refusals import Unauthorized
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database
from podium.services.storage.ledger import Proviso

ALL_SCOPES: tuple[Scope, ...] = get_args(Scope)
# These allow everything, since `read` includes `notify`.
FULL_SCOPES: tuple[Scope, ...] = ("read", "play", "collect", "account")
TOKEN_PREFIX = "pod_"
MAX_TOKENS = 100
_MAX_TOKENS_OF_AN_APP = 5
# This channel tells every node of revoked tokens. Postgres says which they are.
REVOKED = "revoked"
# A use is worth storing only if the stored one is this old. Uses are stored together, later.
_STALE_USE = timedelta(minutes=4)
_TIDY_SECONDS = 10
_REMEMBERED = 20_000
# This selects each app with each player whose news it may hear, once for each token.
NOTIFIED_APPS = (
    "select app, player from tokens where app is not null and scopes && '{notify,read}'"
    " and expires_at > now()"
)
_FACTS = "id, label, scopes, created_at, expires_at"


class Caller(Record, frozen=True):
    player: str
    token_id: str
    scopes: Collection[Scope]
    # For a caller who showed a ticket in place of the token, this is the ticket's expiry.
    expires_at: datetime | None = None
    banned: bool = False
    app: str | None = None

    def may(self, scope: Scope) -> bool:
        return scope in self.scopes or (scope == "notify" and "read" in self.scopes)

    def at_most(self, expires_at: datetime) -> datetime:
        """Whatever a token hands on expires no later than it does."""
        return min(expires_at, self.expires_at or expires_at)


def secret_hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def unknown_token() -> Unauthorized:
    return Unauthorized("That token is not known, has expired, or has been revoked.")


async def store_token(
    connection: Connection,
    token: str,
    player: str,
    scopes: Collection[Scope] = FULL_SCOPES,
    label: str | None = None,
    expires_at: datetime | None = None,
    app: str | None = None,
) -> TokenFacts:
    [row] = await connection.fetch(
        "insert into tokens (hash, id, player, scopes, label, expires_at, app)"
        f" values ($1, $2, $3, $4, $5, $6, $7) returning {_FACTS}",
        secret_hash(token),
        new_id(),
        player,
        [s for s in ALL_SCOPES if s in scopes],
        label,
        expires_at,
        app,
    )
    return TokenFacts(**row)


async def token_ids(connection: Connection, player: str) -> list[str]:
    rows = await connection.fetch("select id from tokens where player = $1", player)
    return [row[0] for row in rows]


async def revoke_all(connection: Connection, player: str, but: str = "") -> None:
    await connection.execute("delete from tokens where player = $1 and id <> $2", player, but)


async def revoke_of_apps(connection: Connection, apps: list[str]) -> None:
    await connection.execute("delete from tokens where app = any ($1)", apps)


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


async def make_room_for_an_app(connection: Connection, player: str, app: str) -> None:
    """An app's new token displaces only that app's oldest, never one of the player's own."""
    await connection.execute(
        "delete from tokens where id in"
        " (select id from tokens where player = $1 and app = $2 order by id desc offset $3)",
        player,
        app,
        _MAX_TOKENS_OF_AN_APP - 1,
    )


class Tokens:
    """Postgres judges each request's token, so a revoked one fails on every node at once."""

    def __init__(self, database: Database, names: RecentNames) -> None:
        self._database = database
        self._names = names
        self._lookups = Batcher(self._look_up)
        self._unstored_uses: dict[str, datetime] = {}
        # These could play at their last lookup. Each is kept until its next use is worth storing.
        self._playing: FIFOCache[bytes, tuple[Caller, datetime]] = FIFOCache(_REMEMBERED)

    async def run(self) -> None:
        await repeat("tokens", self._tidy, _TIDY_SECONDS)

    async def authenticate(self, token: str) -> Caller:
        caller = await self._lookups.submit(secret_hash(token))
        if caller is None:
            raise unknown_token()
        return caller

    def presume(self, token: str) -> tuple[Caller, Proviso] | None:
        """Who a token was lately. That is only a guess until a commit has upheld the proviso."""
        caller, until = self._playing.get(secret_hash(token), (None, None))
        if caller and until and now() < until:
            return caller, Proviso(caller.token_id, self._names.changes)
        return None

    async def listed(self, caller: Caller, after: str, limit: int) -> list[ListedToken]:
        await self._store_uses()
        rows = await self._database.fetch(
            f"select {_FACTS}, id = $2 as current, last_used_at, app from tokens where player = $1"
            " and id > $3 and (expires_at is null or expires_at > $5) order by id limit $4",
            caller.player,
            caller.token_id,
            after,
            limit,
            now(),
        )
        return [ListedToken(**row) for row in rows]

    async def revoke(self, player: str, token_id: str) -> bool:
        query = "delete from tokens where player = $1 and id = $2 returning true"
        return bool(await self._database.value(query, player, token_id))

    async def revoke_secret(self, token: str) -> bool:
        query = "delete from tokens where hash = $1 returning true"
        return bool(await self._database.value(query, secret_hash(token)))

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

    async def _tidy(self) -> None:
        await self._store_uses()
        await self._database.fetch(
            "delete from tokens where id in"
            " (select id from tokens where expires_at <= $1 limit 1000 for update skip locked)",
            now(),
        )

    async def _store_uses(self) -> None:
        """It skips a row that is locked, so that it can never deadlock with a revocation."""
        uses, self._unstored_uses = self._unstored_uses, {}
        if uses:
            await self._database.fetch(
                "update tokens set last_used_at = greatest(last_used_at, used.at)"
                " from unnest($1::text[], $2::timestamptz[]) used (token, at) where id = used.token"
                " and id in (select id from tokens where id = any ($1)"
                "  for no key update skip locked)",
                list(uses),
                list(uses.values()),
            )

    async def _look_up(self, hashes: list[bytes]) -> list[Caller | None]:
        rows = await self._database.fetch(
            f"select ({COUNT_NAME_CHANGES}), hash, last_used_at, player, id, scopes, expires_at,"
            f" {is_banned('tokens.player')}, app from tokens where hash = any ($1)",
            hashes,
        )
        if rows:
            self._names.note_changes(rows[0][0])
        moment, found = now(), {}
        for wanted in hashes:
            self._playing.pop(wanted, None)
        for _, token_hash, last_used_at, *facts in rows:
            caller = Caller(*facts)
            if caller.expires_at is None or caller.expires_at > moment:
                found[token_hash] = caller
                if last_used_at is None or moment - last_used_at > _STALE_USE:
                    self._unstored_uses[caller.token_id] = last_used_at = moment
                if caller.may("play") and not caller.banned:
                    self._playing[token_hash] = caller, last_used_at + _STALE_USE
        return [found.get(wanted) for wanted in hashes]
