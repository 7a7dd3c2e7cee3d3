"""Makes matches from the entries that wait in one pool of the queue."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import AsyncExitStack
from datetime import datetime, timedelta
from itertools import islice

from podium.domain.matches import commands as c
from podium.domain.matches.pairing import tables
from podium.domain.matches.referee import Step
from podium.domain.matches.seats import InviteSeat, MySeat, Seat
from podium.domain.records import Record
from podium.domain.refusals import Refusal
from podium.services.accounts.open_limits import OpenLimits
from podium.services.clock import now
from podium.services.lobby.queue_entries import Terms, decode_terms, seconds_since
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.services.refusals import Unavailable
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.storage.ledger import Ledger

_OLDEST_CONSIDERED = 1000
_TABLES_A_ROUND = 8
_WIDEN_EVERY = timedelta(seconds=1)


class _Waiter(Record, frozen=True):
    id: str
    player: str
    rating: int
    seconds_waited: float


class Matchmaker:
    def __init__(
        self, database: Database, ledger: Ledger, match_writer: MatchWriter, open_limits: OpenLimits
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._match_writer = match_writer
        self._open_limits = open_limits

    async def work(self, pool: str) -> datetime | None:
        """A handler of due work: says when the pool next needs a look."""
        rows = await self._database.fetch(
            "with lapsed as (update queue_entries set status = 'expired' where id = any (array("
            "  select id from queue_entries where pool = $1 and status = 'waiting'"
            "  and expires_at <= $2 for update skip locked)))"
            " select id, player, rating, entered_at, expires_at, terms from queue_entries"
            " where pool = $1 and status = 'waiting' and expires_at > $2"
            " order by entered_at limit $3",
            *(pool, now(), _OLDEST_CONSIDERED),
        )
        if not rows:
            return None
        terms = decode_terms(rows[0]["terms"])
        if len(rows) < terms.seats:
            soonest: datetime = min(row["expires_at"] for row in rows)
            return soonest
        self._match_writer.require_rules_for(terms.game, terms.options)
        waiters = [_Waiter(r[0], r[1], r[2], seconds_since(r[3])) for r in rows]
        found = list(islice(tables(waiters, terms.seats), _TABLES_A_ROUND))
        # Tables are seated side by side, so that one busy player does not hold up the others.
        seatings = (self._seat(terms, table) for table in found)
        for outcome in await asyncio.gather(*seatings, return_exceptions=True):
            if outcome:
                raise outcome
        return now() if found else now() + _WIDEN_EVERY

    async def _seat(self, terms: Terms, table: list[_Waiter]) -> None:
        """An entry that cannot be seated fails alone, and the others go on waiting."""
        async with AsyncExitStack() as rooms:
            # Every table takes its players' turns in one order, so that two cannot deadlock.
            for waiter in sorted(table, key=lambda each: each.player):
                try:
                    await rooms.enter_async_context(self._open_limits.room_for_match(waiter.player))
                except Refusal as refusal:
                    if refusal.code != "rate_limited":
                        await self._fail([waiter], refusal)
                    return
            try:
                steps = await self._draft(terms, table)
            except Exception as error:
                await self._fail(table, error)
            else:
                await self._commit(table, steps)

    async def _draft(self, terms: Terms, table: list[_Waiter]) -> list[Step]:
        seated = secrets.SystemRandom().sample(table, len(table))
        host, *guests = seated
        seats: tuple[Seat, ...] = (MySeat(), *(InviteSeat(guest.player) for guest in guests))
        request = NewMatch(terms.game, seats, terms.options, terms.rated, terms.clock)
        joins = [(guest.player, c.Join(seat)) for seat, guest in enumerate(guests, start=1)]
        return await self._match_writer.draft(host.player, request, joins)

    async def _fail(self, waiters: Sequence[_Waiter], error: Exception) -> None:
        if isinstance(error, Unavailable):
            raise error
        if not isinstance(error, Refusal):
            log.error("queue.failed", exc_info=error)
        code = error.code if isinstance(error, Refusal) else "internal_error"
        for waiter in waiters:
            await self._database.fetch(
                "update queue_entries set status = 'failed', failure = $2"
                " where id = $1 and status = 'waiting'",
                *(waiter.id, code),
            )

    async def _commit(self, table: list[_Waiter], steps: list[Step]) -> None:
        """Does nothing if someone has left meanwhile, or another node has seated them."""
        ids = [waiter.id for waiter in table]
        async with self._ledger.transaction() as transaction:
            held = await transaction.connection.fetch(
                "select from queue_entries where id = any ($1) and status = 'waiting'"
                " and expires_at > $2 order by id for update",
                *(ids, now()),
            )
            if len(held) == len(ids):
                await transaction.connection.execute(
                    "update queue_entries set status = 'matched', match = $2 where id = any ($1)",
                    *(ids, steps[-1].match.id),
                )
                await transaction.append(self._match_writer.write_for(None, steps, None))
