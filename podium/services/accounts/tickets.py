"""Stream tickets: what a browser puts in a URL, where a token must never go."""

from datetime import datetime, timedelta

from podium.domain.records import Record
from podium.domain.replies.accounts import Scope
from podium.projections.projection import Connection
from podium.services.accounts.minting import from_token, mint, only_for
from podium.services.accounts.tokens import Caller, Tokens, keep_token, secret_hash, unknown_token
from podium.services.clock import now
from podium.services.refusals import Unauthorized
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey

_LIFE = timedelta(hours=1)
MAX_TICKETS = 1000
_TIDY_SECONDS = 60
_READ_ONLY: tuple[Scope, ...] = ("read",)


class StreamTicket(Record, frozen=True):
    """Pass `ticket` in a stream's query string. It reads streams, and can do nothing else."""

    ticket: str
    expires_at: datetime


class Tickets:
    def __init__(self, database: Database, tokens: Tokens) -> None:
        self._database = database
        self._tokens = tokens
        self._lookups = Batcher(self._look_up)

    async def run(self) -> None:
        await repeat("old tickets", self._forget_expired, _TIDY_SECONDS)

    async def issue(
        self, caller: Caller, token: str, idempotency_key: IdempotencyKey | None
    ) -> StreamTicket:
        async def store(connection: Connection, ticket: str) -> datetime:
            if not await keep_token(connection, caller.token_id):
                raise unknown_token()
            expires_at = caller.at_most(now() + _LIFE)
            await connection.execute(
                "with surplus as (delete from tickets where hash in (select hash from tickets"
                "  where token = $2 order by expires_at desc offset $4))"
                " insert into tickets values ($1, $2, $3)",
                secret_hash(ticket),
                caller.token_id,
                expires_at,
                MAX_TICKETS - 1,
            )
            return expires_at

        idempotency_key = only_for(caller.token_id, idempotency_key)
        minted = await mint(
            self._database, "tkt_", idempotency_key, from_token(token), datetime, store
        )
        return StreamTicket(*minted)

    async def authenticate(self, ticket: str) -> Caller:
        caller = await self._lookups.submit(secret_hash(ticket))
        if caller is None:
            detail = "That ticket is not known, or has expired: get one from `POST /v1/tickets`."
            raise Unauthorized(detail)
        return caller

    async def _forget_expired(self) -> None:
        while await self._database.value(
            "with gone as (delete from tickets where hash in (select hash from tickets"
            " where expires_at <= $1 limit 5000 for update skip locked) returning 1)"
            " select count(*) from gone",
            now(),
        ):
            pass

    async def _look_up(self, hashes: list[bytes]) -> list[Caller | None]:
        rows = await self._database.fetch(
            "select hash, token, expires_at from tickets where hash = any ($1) and expires_at > $2",
            hashes,
            now(),
        )
        owners = await self._tokens.owners({row["token"] for row in rows}) if rows else {}
        found = {
            ticket: Caller(owners[token_id], token_id, _READ_ONLY, expires_at)
            for ticket, token_id, expires_at in rows
            if token_id in owners
        }
        return [found.get(wanted) for wanted in hashes]
