"""The limits on how many requests an address or a token may make."""

from podium.services.accounts.rates import Rates, network_of
from podium.services.accounts.tokens import Caller
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.settings import Settings

_TIDY_SECONDS = 30


class Limits:
    def __init__(self, settings: Settings, bus: Bus) -> None:
        self._settings = settings
        self._on = settings.rate_limits == "on"
        self._rates = Rates(bus)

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
