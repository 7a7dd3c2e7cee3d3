"""Hourly budgets for each address, for the requests that cost far more than their own handling.

A budget refills evenly, and holds an hour's worth at most. It is kept in Postgres, so that all
nodes share one exact count.
"""

import hashlib
import ipaddress
import math
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import NamedTuple

from podium.domain.matches.seats import Seat, is_automatic
from podium.domain.refusals import Refusal
from podium.projections.projection import Connection
from podium.services.accounts.rates import network_of
from podium.services.refusals import TooMany, Unavailable
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.settings import Settings
from podium.services.storage.ledger import Conflict

_HOUR = timedelta(hours=1)
_TIDY_SECONDS = 600
# One site can have all the 65,536 subnets of an IPv6 /48. Together they get this many budgets.
_BUDGETS_OF_A_SITE = 4


def bot_seats(matches: Iterable[Sequence[Seat]]) -> int:
    """The bots that could come to play unattended. Two or more race on once the people resign."""
    counts = ((sum(map(is_automatic, seats)), len(seats)) for seats in matches)
    return sum(bots for bots, seats in counts if bots > 1 or bots == seats)


def shares_of(address: str) -> dict[str, int]:
    """The networks that pay for an address, each with the number of budgets that it has."""
    network = network_of(address)
    if ":" not in network:
        return {network: 1}
    site = ipaddress.IPv6Network(network).supernet(new_prefix=48)
    return {network: 1, str(site): _BUDGETS_OF_A_SITE}


class Budgets:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._on = settings.rate_limits == "on"
        self._registrations = _Budget("registrations", settings.registrations_per_address_hour)
        self._bot_seats = _Budget("seats for bots", settings.bot_seats_per_address_hour)
        self._database = database

    async def run(self) -> None:
        await repeat("whole budgets", self._forget_whole, _TIDY_SECONDS)

    async def pay_for_registration(self, transaction: Connection, address: str) -> None:
        if self._on:
            await self._registrations.charge(transaction, address, 1)

    @asynccontextmanager
    async def paying_for_bots(
        self, address: str | None, matches: Iterable[Sequence[Seat]]
    ) -> AsyncIterator[None]:
        """Store the matches inside the block. If that is refused, they cost nothing.

        `matches` has the seats of each. What the service itself asks for has no address.
        """
        if not (self._on and address is not None and (seats := bot_seats(matches))):
            yield
            return
        async with self._database.transaction() as transaction:
            await self._bot_seats.charge(transaction, address, seats)
        try:
            yield
        except (Refusal, Conflict) as error:
            # After an outage the matches may have been stored all the same.
            if not isinstance(error, Unavailable):
                async with self._database.transaction() as transaction:
                    await self._bot_seats.charge(transaction, address, -seats)
            raise

    async def _forget_whole(self) -> None:
        await self._database.fetch("delete from budgets where whole_at < now()")


class _Budget(NamedTuple):
    what: str
    limit: int

    async def charge(self, transaction: Connection, address: str, amount: int) -> None:
        """A refusal rolls the transaction back, and the charge with it."""
        rule = f"The limit is {self.limit} {self.what} from one address in an hour"
        if amount > self.limit:
            detail = f"{rule}, and this needs {amount}: ask for fewer."
            raise TooMany("rate_limited", detail, int(_HOUR.total_seconds()))
        for network, budgets in shares_of(address).items():
            owed: timedelta = await transaction.fetchval(
                "insert into budgets values ($1, now() + $2) on conflict (key)"
                " do update set whole_at = greatest(budgets.whole_at, now()) + $2"
                " returning whole_at - clock_timestamp()",
                hashlib.sha256(f"{self.what} {network}".encode()).digest(),
                _HOUR * amount // (self.limit * budgets),
            )
            if amount > 0 and owed > _HOUR:
                wait = math.ceil((owed - _HOUR).total_seconds())
                raise TooMany("rate_limited", f"{rule}: try again in {wait} s.", wait)
