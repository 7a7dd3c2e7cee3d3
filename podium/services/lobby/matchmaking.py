"""Entering and leaving the queue that pairs players by game and rating."""

from datetime import timedelta
from functools import partial

from podium.domain.matches.seats import Id
from podium.domain.refusals import NotFound, NotNow
from podium.domain.replies.lobby import QueueEntry
from podium.domain.shapes import Page
from podium.projections.charts import rating_of
from podium.projections.projection import Connection
from podium.services.accounts.open_limits import OpenLimits
from podium.services.accounts.players import keep_player
from podium.services.accounts.tokens import unknown_token
from podium.services.clock import now
from podium.services.cursors import key_in, page_of
from podium.services.lobby import queue_store
from podium.services.lobby.queue_entries import NewQueueEntry, Terms
from podium.services.matches.match_writer import MatchWriter
from podium.services.refusals import TooMany
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.storage import due_work
from podium.services.storage.follower import Follower
from podium.services.storage.idempotency import IdempotencyKey, at_most_once, stored_reply

_TIDY_SECONDS = 600


class Matchmaking:
    def __init__(
        self,
        database: Database,
        follower: Follower,
        match_writer: MatchWriter,
        open_limits: OpenLimits,
        waiting_seconds: int,
    ) -> None:
        self._database = database
        self._follower = follower
        self._match_writer = match_writer
        self._open_limits = open_limits
        self._waiting_seconds = waiting_seconds

    async def run(self) -> None:
        tidy = partial(queue_store.forget_old_entries, self._database)
        await repeat("old queue entries", tidy, _TIDY_SECONDS)

    async def enter(
        self, player: str, request: NewQueueEntry, idempotency_key: IdempotencyKey | None
    ) -> QueueEntry:
        terms = await self._settle(player, request)
        try:
            async with self._open_limits.room_for_match(player):
                await self._follower.settle()
                async with self._database.transaction() as connection:
                    add = partial(self._add, connection, player, terms, request)
                    return await at_most_once(connection, idempotency_key, QueueEntry, add)
        except TooMany:
            # The match that a first request led to must not bar its repeat.
            if idempotency_key:
                async with self._database.connection() as connection:
                    if first := await stored_reply(connection, idempotency_key, QueueEntry):
                        return first
            raise

    async def entry(self, player: str, entry_id: str) -> QueueEntry:
        if entry := await queue_store.find(self._database, player, entry_id):
            return entry
        raise NotFound("You have no such entry in the queue. One is kept for a day.")

    async def entries(self, player: str, cursor: str | None, limit: int) -> Page[QueueEntry]:
        before = key_in(cursor, Id) if cursor else None
        found = await queue_store.newest(self._database, player, before, limit + 1)
        return page_of(found, limit, lambda entry: entry.id)

    async def leave(self, player: str, entry_id: str) -> QueueEntry:
        await queue_store.mark_left(self._database, player, entry_id)
        entry = await self.entry(player, entry_id)
        if entry.match:
            detail = f"The entry has already led to the match {entry.match}: play it, or resign."
            raise NotNow("already_matched", detail)
        return entry

    async def _settle(self, player: str, request: NewQueueEntry) -> Terms:
        """The terms with their defaults filled in, refused here if a match would refuse them."""
        asked = Terms(request.game, request.options, request.seats, request.rated, request.clock)
        [opening] = await self._match_writer.draft(player, asked.match_for_one())
        created = opening.match.created
        return Terms(created.game, created.options, request.seats, created.rated, created.clock)

    async def _add(
        self, connection: Connection, player: str, terms: Terms, request: NewQueueEntry
    ) -> QueueEntry:
        # An erasure locks the player and then their entries; the other order could deadlock.
        if not await keep_player(connection, player):
            raise unknown_token()
        rating = await rating_of(connection, terms.game, player)
        patience = timedelta(seconds=min(request.wait_seconds, self._waiting_seconds))
        ready_seconds = request.ready_seconds or None
        entry = await queue_store.add(connection, player, terms, rating, patience, ready_seconds)
        if entry is None:
            detail = "You are already in this game's queue: `GET /v1/queue` shows your entry."
            raise NotNow("already_queued", detail)
        await due_work.schedule(connection, f"queue:{terms.pool}", now())
        return entry
