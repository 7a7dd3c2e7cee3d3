"""The limits on how many matches and championships a player has open."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from podium.projections import championships, match_list
from podium.services.accounts.budgets import Budgets
from podium.services.accounts.players import Players
from podium.services.accounts.tokens import unknown_token
from podium.services.refusals import TooMany
from podium.services.runtime.database import Database
from podium.services.settings import Settings
from podium.services.storage.follower import Follower

MAX_OPEN_CHAMPIONSHIPS = 20
_LONGEST_WAIT_SECONDS = 15


class OpenLimits:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        follower: Follower,
        players: Players,
        budgets: Budgets,
    ) -> None:
        self._on = settings.rate_limits == "on"
        self._max_matches = settings.max_open_matches
        self._database = database
        self._follower = follower
        self._players = players
        self.paying_for_bots = budgets.paying_for_bots
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def room_for_match(self, player: str) -> AsyncIterator[None]:
        """Raises `TooMany` if the player may not create or join another match.

        Make the write inside the block: the player's next check on this node waits for its end.
        """
        if not self._on:
            await self._require_account(player)
            yield
            return
        async with self._turn(player):
            if await self._open_matches(player) >= self._max_matches:
                detail = (
                    f"You may have {self._max_matches} open matches: "
                    "finish, leave or abort one first."
                )
                raise TooMany("too_many_matches", detail, retry_after_s=60)
            await self._require_account(player)
            yield

    @asynccontextmanager
    async def room_for_championship(self, player: str) -> AsyncIterator[None]:
        """A championship that waits has no match yet, so it counts against its own limit too."""
        async with self.room_for_match(player):
            if self._on and await self._open_championships(player) >= MAX_OPEN_CHAMPIONSHIPS:
                detail = (
                    f"You may have {MAX_OPEN_CHAMPIONSHIPS} open championships: "
                    "finish or leave one first."
                )
                raise TooMany("too_many_championships", detail, retry_after_s=60)
            yield

    @asynccontextmanager
    async def _turn(self, player: str) -> AsyncIterator[None]:
        """Without turns, every request of a burst would count before any of them had written."""
        turn = self._turns.setdefault(player, asyncio.Lock())
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await turn.acquire()
        except TimeoutError:
            raise TooMany("rate_limited", "Create or join fewer matches at once.") from None
        try:
            yield
        finally:
            turn.release()

    async def _require_account(self, player: str) -> None:
        """The token was checked before the request's body arrived, and may be gone by now."""
        if player not in await self._players.names([player]):
            raise unknown_token()

    async def _open_matches(self, player: str) -> int:
        await self._follower.settle()
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, player)
        return sum(each.creator == player or player in each.players for each in listings)

    async def _open_championships(self, player: str) -> int:
        async with self._database.connection() as connection:
            return await championships.count_open(connection, player)
