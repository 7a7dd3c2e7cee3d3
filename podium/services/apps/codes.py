"""The table of authorization codes. Only their hashes are stored."""

from datetime import datetime, timedelta

from podium.domain.records import Record
from podium.domain.replies.apps import AppScope
from podium.projections.projection import Connection
from podium.services.accounts.tokens import secret_hash
from podium.services.clock import now
from podium.services.runtime.database import Database

_LIFE = timedelta(minutes=5)
_MAX_CODES_OF_A_TOKEN = 20
_COLUMNS = "app, player, scopes, redirect_uri, code_challenge, token_expires_at"


class Code(Record, frozen=True):
    """What a player has allowed. `redirect_uri` is None if the app's request named none."""

    app: str
    player: str
    scopes: list[AppScope]
    redirect_uri: str | None
    code_challenge: str
    token_expires_at: datetime


async def store_code(connection: Connection, secret: str, token_id: str, code: Code) -> None:
    await connection.execute(
        "with surplus as (delete from authorization_codes where hash in (select hash from"
        "  authorization_codes where consenting_token = $2 order by expires_at desc offset $4))"
        f" insert into authorization_codes (hash, consenting_token, expires_at, {_COLUMNS})"
        " values ($1, $2, $3, $5, $6, $7, $8, $9, $10)",
        secret_hash(secret),
        token_id,
        now() + _LIFE,
        _MAX_CODES_OF_A_TOKEN - 1,
        code.app,
        code.player,
        code.scopes,
        code.redirect_uri,
        code.code_challenge,
        code.token_expires_at,
    )


async def find_code(connection: Connection, secret: str) -> Code | None:
    """It may have been used already."""
    query = f"select {_COLUMNS} from authorization_codes where hash = $1 and expires_at > $2"
    row = await connection.fetchrow(query, secret_hash(secret), now())
    return Code(*row) if row else None


async def spend_code(connection: Connection, secret: str, token_id: str) -> str | None:
    """The id of the token that it was first spent on, or None if the code has gone."""
    first: str | None = await connection.fetchval(
        "update authorization_codes set issued_token = coalesce(issued_token, $2) where hash = $1"
        " returning issued_token",
        secret_hash(secret),
        token_id,
    )
    return first


async def forget_old_codes(database: Database) -> None:
    await database.fetch(
        "delete from authorization_codes where hash in (select hash from authorization_codes"
        " where expires_at <= $1 for update skip locked)",
        now(),
    )
