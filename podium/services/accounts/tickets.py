"""Stream tickets: what a browser puts in a URL, where a token must never go."""

from datetime import datetime, timedelta

from podium.domain.records import Record
from podium.projections.projection import Connection
from podium.services.accounts.minting import from_token, mint, only_for
from podium.services.accounts.tokens import Caller, Scope, secret_hash, unknown_token
from podium.services.clock import now
from podium.services.refusals import Unauthorized
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey

_LIFE = timedelta(hours=1)
MAX_TICKETS = 1000
_READ_ONLY: tuple[Scope, ...] = ("read",)


class StreamTicket(Record, frozen=True):
    """Pass `ticket` in a stream's query string. It reads streams, and can do nothing else."""

    ticket: str
    expires_at: datetime


class Tickets:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lookups = Batcher(self._look_up)

    async def issue(
        self, caller: Caller, token: str, idempotency_key: IdempotencyKey | None
    ) -> StreamTicket:
        async def store(connection: Connection, ticket: str) -> datetime:
            expires_at: datetime | None = await connection.fetchval(
                "with surplus as (delete from tickets where hash in (select hash from tickets"
                "  where token = $2 order by expires_at desc offset $4))"
                " insert into tickets select $1, id, $3 from tokens where id = $2 for key share"
                " returning expires_at",
                *(secret_hash(ticket), caller.token_id, now() + _LIFE, MAX_TICKETS - 1),
            )
            if expires_at is None:
                raise unknown_token()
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

    async def forget_expired(self) -> None:
        while await self._database.value(
            "with gone as (delete from tickets where hash in (select hash from tickets"
            " where expires_at <= $1 limit 5000 for update skip locked) returning 1)"
            " select count(*) from gone",
            now(),
        ):
            pass

    async def _look_up(self, hashes: list[bytes]) -> list[Caller | None]:
        rows = await self._database.fetch(
            "select k.hash, t.player, t.id, k.expires_at from tickets k"
            " join tokens t on t.id = k.token where k.hash = any ($1) and k.expires_at > $2",
            *(hashes, now()),
        )
        found = {row[0]: Caller(row[1], row[2], _READ_ONLY, row[3]) for row in rows}
        return [found.get(wanted) for wanted in hashes]
