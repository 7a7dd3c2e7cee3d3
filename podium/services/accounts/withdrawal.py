"""Takes an erased or banned player out of the queue and their matches, as due work.

The table `erasures` lists both kinds for as long as they are watched. The championships' engine
withdraws whoever is in it.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from podium.domain.matches import commands as c
from podium.domain.matches.match import Match
from podium.domain.refusals import NotNow
from podium.projections import match_list
from podium.projections.projection import Connection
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


class _NothingLeft(NotNow):
    def __init__(self) -> None:
        super().__init__("already_gone", "The player has no part in this match.")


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
        await self.from_every_match(player)
        async with database.connection() as connection:
            await forget_keys_of(connection, player)
        if (age := now() - began) < _WATCH:
            return now() + max(age, _FIRST_PAUSE)
        # A player who has been unbanned and banned again meanwhile keeps the new watch.
        query = "delete from erasures where player = $1 and erased_at = $2"
        await database.fetch(query, player, began)
        return None

    async def from_every_match(self, player: str) -> None:
        await self._follower.settle(await self._ledger.last_position())
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, player)
        postponed = None
        for listing in listings:
            try:
                await self._withdraw(listing.id, player)
            except Unavailable as refusal:
                # One match whose rules this node lacks must not hold up the others.
                postponed = refusal
        if postponed:
            raise postponed

    async def _withdraw(self, match_id: str, player: str) -> None:
        with suppress(_NothingLeft):
            while True:
                await self._writer.submit(match_id, player, partial(_way_out, player))


def _way_out(player: str, match: Match) -> c.Command:
    """The next step. An invited player who has joined takes two: leave, then decline."""
    seat = match.seat_of(player)
    if match.status == "playing" and seat is not None and seat not in match.resigned:
        return c.Resign(seat)
    if match.status == "waiting":
        if match.creator == player:
            return c.Abort()
        if seat is not None:
            return c.Leave(seat)
        if (invitation := match.invitation_of(player)) is not None:
            return c.Decline(invitation)
    raise _NothingLeft
