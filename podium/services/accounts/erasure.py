"""Erasing a person: their data goes in one commit, and due work takes them out of their matches."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from podium.domain.matches import commands as c
from podium.domain.matches.match import Match
from podium.domain.refusals import NotNow
from podium.projections import match_list
from podium.services.accounts.players import delete_player
from podium.services.accounts.tokens import REVOKED, token_ids
from podium.services.clock import now
from podium.services.matches.match_writer import MatchWriter
from podium.services.refusals import Unavailable
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.due_work import schedule
from podium.services.storage.follower import Follower
from podium.services.storage.idempotency import forget_keys_of
from podium.services.storage.ledger import Conflict, Ledger

_REPLY_PATIENCE_SECONDS = 3
_FIRST_PAUSE = timedelta(seconds=1)
# A request that was under way can still seat the player, so we look again at doubling intervals.
_WATCH = timedelta(hours=1)

RECENTLY_ERASED = "select player from erasures"


class _NothingLeft(NotNow):
    def __init__(self) -> None:
        super().__init__("already_gone", "The player has no part in this match.")


class Erasure:
    def __init__(
        self, database: Database, bus: Bus, ledger: Ledger, follower: Follower, writer: MatchWriter
    ) -> None:
        self._database = database
        self._bus = bus
        self._ledger = ledger
        self._follower = follower
        self._writer = writer

    async def erase(self, player: str) -> None:
        async with self._database.transaction() as connection:
            revoked = await token_ids(connection, player)
            await delete_player(connection, player)
            await forget_keys_of(connection, player)
            await connection.execute(
                "insert into erasures values ($1, $2) on conflict do nothing", player, now()
            )
            await schedule(connection, f"erasure:{player}", now() + _FIRST_PAUSE)
        self._bus.publish(REVOKED, " ".join(revoked).encode())
        # The due work would do this too, but only after the caller had been answered.
        with suppress(Unavailable, Conflict, TimeoutError):
            async with asyncio.timeout(_REPLY_PATIENCE_SECONDS):
                await self._withdraw_everywhere(player)

    async def follow_up(self, player: str) -> datetime | None:
        database = self._database
        erased_at: datetime | None = await database.value(
            "select erased_at from erasures where player = $1", player
        )
        await self._withdraw_everywhere(player)
        async with database.connection() as connection:
            await forget_keys_of(connection, player)
        if erased_at and (age := now() - erased_at) < _WATCH:
            return now() + max(age, _FIRST_PAUSE)
        await database.fetch("delete from erasures where player = $1", player)
        return None

    async def _withdraw_everywhere(self, player: str) -> None:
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
