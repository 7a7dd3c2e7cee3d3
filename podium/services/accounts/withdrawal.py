"""Takes an erased or banned player out of the queue and their matches, as due work.

The table `erasures` lists both kinds for as long as they are watched. The championships' engine
withdraws whoever is in it.
"""

from datetime import datetime, timedelta

from podium.domain.matches.commands import RemovalCause
from podium.projections import match_list
from podium.projections.projection import Connection
from podium.services.accounts.players import keep_player
from podium.services.clock import now
from podium.services.lobby import queue_store
from podium.services.matches.match_writer import MatchWriter
from podium.services.refusals import Unavailable
from podium.services.runtime.database import Database
from podium.services.storage.due_work import SCHEDULED, schedule
from podium.services.storage.follower import Follower
from podium.services.storage.idempotency import forget_keys_of
from podium.services.storage.ledger import Ledger

_FIRST_PAUSE = timedelta(seconds=1)
# A request that was under way can still seat the player, so we look again at doubling intervals.
_WATCH = timedelta(hours=1)

RECENTLY_GONE = "select player from erasures"


async def begin(connection: Connection, player: str) -> None:
    """It belongs in the transaction that erases or bans the player."""
    await queue_store.leave_all(connection, player)
    moment = now()
    await connection.execute(
        "insert into erasures values ($1, $2) on conflict (player) do update set erased_at = $2",
        player,
        moment,
    )
    await schedule(connection, f"erasure:{player}", moment + _FIRST_PAUSE)


async def call_off(connection: Connection, player: str) -> None:
    await connection.execute("delete from erasures where player = $1", player)


async def is_waiting(database: Database, player: str) -> bool:
    """Whether a withdrawal has begun, and no node has finished a first look yet."""
    waiting = await database.value(
        f"select true from erasures, ({SCHEDULED}) work"
        " where player = $1 and subject = $2 and due_at <= erased_at + $3::interval",
        player,
        f"erasure:{player}",
        _FIRST_PAUSE,
    )
    return bool(waiting)


class Withdrawal:
    def __init__(
        self, database: Database, ledger: Ledger, follower: Follower, writer: MatchWriter
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._follower = follower
        self._writer = writer

    async def follow_up(self, player: str) -> datetime | None:
        database = self._database
        began: datetime | None = await database.value(
            "select erased_at from erasures where player = $1", player
        )
        if began is None:
            return None
        async with database.connection() as connection:
            await queue_store.leave_all(connection, player)
        again = await self.from_every_match(player)
        async with database.connection() as connection:
            await forget_keys_of(connection, player)
        if (age := now() - began) < _WATCH:
            return again or now() + max(age, _FIRST_PAUSE)
        # A player who has been unbanned and banned again meanwhile keeps the new watch.
        query = "delete from erasures where player = $1 and erased_at = $2"
        await database.fetch(query, player, began)
        return None

    async def from_every_match(self, player: str) -> datetime | None:
        """Says when to look again, if a match that waits for a fair deal has to start first."""
        await self._follower.settle(await self._ledger.last_position())
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, player)
            erased = not await keep_player(connection, player)
        cause: RemovalCause = "erased" if erased else "banned"
        postponed = again = None
        for listing in listings:
            try:
                again = await self._writer.withdraw(listing.id, player, cause) or again
            except Unavailable as refusal:
                # One match whose rules this node lacks must not hold up the others.
                postponed = refusal
        if postponed:
            raise postponed
        return again
