"""A token that was good lately, and is taken as good until its request commits or replies."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from podium.services.storage.ledger import Proviso


@dataclass(slots=True)
class Presumption:
    """A write that is stored under `proviso` proves the token. Anything else must `settle`."""

    proviso: Proviso
    check: Callable[[], Awaitable[None]]
    settled: bool = False

    async def settle(self) -> None:
        """Looks the token up after all, and refuses as if that had come first."""
        if not self.settled:
            self.settled = True
            await self.check()
