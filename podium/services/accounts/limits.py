"""Rate limits, and the limit on a player's open matches."""

import asyncio
from weakref import WeakValueDictionary

from podium.projections import match_list
from podium.services.accounts.players import Players
from podium.services.accounts.rates import Rates, network_of
from podium.services.accounts.tokens import Caller, unknown_token
from podium.services.refusals import TooMany
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.settings import Settings
from podium.services.storage.follower import Follower

_TIDY_SECONDS = 30
_LONGEST_TURN_SECONDS = 2
_LONGEST_QUEUE_SECONDS = 15


class Limits:
    def __init__(
        self, settings: Settings, bus: Bus, database: Database, follower: Follower, players: Players
    ) -> None:
        self._settings = settings
        self._database = database
        self._follower = follower
        self._players = players
        self._on = settings.rate_limits == "on"
        self._rates = Rates(bus)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self) -> None:
        await repeat("rate windows", self._rates.forget_ended, _TIDY_SECONDS)

    async def count_address(self, address: str) -> None:
        if self._on:
            limit = self._settings.requests_per_address_minute
            key = f"address:{network_of(address)}"
            await self._rates.count(key, limit, "requests from one address")

    async def count_token(self, caller: Caller) -> None:
        if self._on:
            limit = self._settings.requests_per_token_minute
            await self._rates.count(f"token:{caller.token_id}", limit, "requests with one token")

    async def check_open_matches(self, player: str) -> None:
        """Raises `TooMany` if the player may not create or join another match.

        Call it from the task that then makes the write: the player's next check waits for its end.
        """
        if self._on:
            await self._take_turn(player)
            limit = self._settings.max_open_matches
            if await self._open_matches(player) >= limit:
                detail = f"You may have {limit} open matches: finish, leave or abort one first."
                raise TooMany("too_many_matches", detail, retry_after_s=60)
        # The token was checked before the body arrived, which a client can put off for any time.
        if player not in await self._players.names([player]):
            raise unknown_token()

    async def _open_matches(self, player: str) -> int:
        await self._follower.settle()
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, player)
        return sum(each.creator == player or player in each.players for each in listings)

    async def _take_turn(self, player: str) -> None:
        """Without turns, every request of a burst would count before any of them had written."""
        turn = self._turns.setdefault(player, asyncio.Lock())
        try:
            async with asyncio.timeout(_LONGEST_QUEUE_SECONDS):
                await turn.acquire()
        except TimeoutError:
            raise TooMany("rate_limited", "Create or join fewer matches at once.") from None
        request = asyncio.current_task()
        assert request is not None
        ending = asyncio.create_task(asyncio.wait([request], timeout=_LONGEST_TURN_SECONDS))
        ending.add_done_callback(lambda _: turn.release())
