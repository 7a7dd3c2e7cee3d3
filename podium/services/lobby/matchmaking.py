"""Finding opponents: the queue that pairs players by game and rating, and rematches."""

from datetime import timedelta
from functools import partial

from podium.domain.ledger.canonical import canonical_json
from podium.domain.matches.seats import Id
from podium.domain.refusals import NotFound, NotNow
from podium.domain.shapes import Page
from podium.projections.charts import rating_of
from podium.projections.projection import Connection
from podium.services.accounts.open_limits import OpenLimits
from podium.services.accounts.tokens import unknown_token
from podium.services.clock import new_id, now
from podium.services.cursors import key_in, page_of
from podium.services.lobby.queue_entries import (
    SHOWN,
    NewQueueEntry,
    QueueEntry,
    Terms,
    entry_from,
)
from podium.services.matches.match_writer import MatchWriter
from podium.services.refusals import TooMany
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.storage import due_work
from podium.services.storage.follower import Follower
from podium.services.storage.idempotency import (
    IdempotencyKey,
    at_most_once,
    stored_reply,
)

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
        await repeat("old queue entries", self._forget_old_entries, _TIDY_SECONDS)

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
        row = await self._database.row(
            f"select {SHOWN} from queue_entries where id = $1 and player = $2", entry_id, player
        )
        if row is None:
            raise NotFound("You have no such entry in the queue. One is kept for a day.")
        return entry_from(row)

    async def entries(self, player: str, cursor: str | None, limit: int) -> Page[QueueEntry]:
        rows = await self._database.fetch(
            f"select {SHOWN} from queue_entries where player = $1 and id < $2"
            " order by id desc limit $3",
            *(player, key_in(cursor, Id) if cursor else "~", limit + 1),
        )
        return page_of([entry_from(row) for row in rows], limit, lambda entry: entry.id)

    async def leave(self, player: str, entry_id: str) -> QueueEntry:
        await self._database.fetch(
            "update queue_entries set status = 'left'"
            " where id = $1 and player = $2 and status = 'waiting' and expires_at > $3",
            *(entry_id, player, now()),
        )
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
        if not await connection.fetch("select from players where id = $1 for key share", player):
            raise unknown_token()
        moment, rating = now(), await rating_of(connection, terms.game, player)
        patience = timedelta(seconds=min(request.wait_seconds, self._waiting_seconds))
        await connection.execute(
            "update queue_entries set status = 'expired'"
            " where player = $1 and game = $2 and status = 'waiting' and expires_at <= $3",
            *(player, terms.game, moment),
        )
        row = await connection.fetchrow(
            "insert into queue_entries values ($1, $2, $3, $4, $5, $6, $7, $8)"
            f" on conflict do nothing returning {SHOWN}",
            *(new_id(), player, terms.game, canonical_json(terms).decode(), terms.pool),
            *(rating, moment, moment + patience),
        )
        if row is None:
            detail = "You are already in this game's queue: `GET /v1/queue` shows your entry."
            raise NotNow("already_queued", detail)
        await due_work.schedule(connection, f"queue:{terms.pool}", moment)
        return entry_from(row)

    async def _forget_old_entries(self) -> None:
        while await self._database.fetch(
            "delete from queue_entries where id = any (array(select id from queue_entries"
            " where expires_at < now() - interval '1 day' limit 5000)) returning true"
        ):
            pass
