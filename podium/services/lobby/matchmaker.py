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
from podium.domain.refusals import Refusal
from podium.services.accounts.open_limits import OpenLimits
from podium.services.clock import now
from podium.services.lobby import block_store, queue_store
from podium.services.lobby.queue_entries import Terms
from podium.services.lobby.queue_store import Waiter
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.services.refusals import Unavailable
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.storage.ledger import Ledger

_OLDEST_CONSIDERED = 1000
_TABLES_A_ROUND = 8
_WIDEN_EVERY = timedelta(seconds=1)


class Matchmaker:
    def __init__(
        self, database: Database, ledger: Ledger, match_writer: MatchWriter, open_limits: OpenLimits
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._match_writer = match_writer
        self._open_limits = open_limits

    async def work(self, pool_id: str) -> datetime | None:
        """Seats those who can be seated, and says when the pool next needs a look."""
        pool = await queue_store.read_pool(self._database, pool_id, _OLDEST_CONSIDERED)
        if pool is None:
            return None
        terms, waiters = pool.terms, pool.waiters
        if len(waiters) < terms.seats:
            return min(waiter.expires_at for waiter in waiters)
        self._match_writer.require_rules_for(terms.game, terms.options)
        blocks = await block_store.pairs_among(self._database, [each.player for each in waiters])

        def clash(one: Waiter, other: Waiter) -> bool:
            return frozenset((one.player, other.player)) in blocks

        found = list(islice(tables(waiters, terms.seats, clash), _TABLES_A_ROUND))
        # Tables are seated side by side, so that one busy player does not hold up the others.
        seatings = (self._seat(terms, table) for table in found)
        for outcome in await asyncio.gather(*seatings, return_exceptions=True):
            if outcome:
                raise outcome
        return now() if found else now() + _WIDEN_EVERY

    async def _seat(self, terms: Terms, table: list[Waiter]) -> None:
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

    async def _draft(self, terms: Terms, table: list[Waiter]) -> list[Step]:
        seated = secrets.SystemRandom().sample(table, len(table))
        host, *guests = seated
        seats: tuple[Seat, ...] = (MySeat(), *(InviteSeat(guest.player) for guest in guests))
        # A fair deal needs everyone's wish, and gives nobody less time than they asked for.
        wishes = [waiter.ready_seconds or 0 for waiter in table]
        ready_seconds = max(wishes) if all(wishes) else None
        request = NewMatch(
            terms.game, seats, terms.options, terms.rated, terms.clock, ready_seconds=ready_seconds
        )
        joins = [(guest.player, c.Join(seat)) for seat, guest in enumerate(guests, start=1)]
        return await self._match_writer.draft(host.player, request, joins)

    async def _fail(self, waiters: Sequence[Waiter], error: Exception) -> None:
        if isinstance(error, Unavailable):
            raise error
        if not isinstance(error, Refusal):
            log.error("queue.failed", exc_info=error)
        code = error.code if isinstance(error, Refusal) else "internal_error"
        for waiter in waiters:
            await queue_store.mark_failed(self._database, waiter.id, code)

    async def _commit(self, table: list[Waiter], steps: list[Step]) -> None:
        """Does nothing if someone has left meanwhile, or another node has seated them."""
        ids = [waiter.id for waiter in table]
        async with self._ledger.transaction() as transaction:
            if await queue_store.mark_matched(transaction.connection, ids, steps[-1].match.id):
                await transaction.append(self._match_writer.write_for(None, steps, None))
