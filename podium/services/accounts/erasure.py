"""Erasing a person: their data goes in one commit, and then they are withdrawn from play."""

import asyncio
from contextlib import suppress

from podium.services.accounts import withdrawal
from podium.services.accounts.players import delete_player
from podium.services.accounts.tokens import REVOKED, token_ids
from podium.services.accounts.withdrawal import Withdrawal
from podium.services.refusals import Unavailable
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import forget_keys_of
from podium.services.storage.ledger import Conflict
from podium.services.webhooks.webhook_store import forget_messages_about

_REPLY_PATIENCE_SECONDS = 3


class Erasure:
    def __init__(self, database: Database, bus: Bus, withdrawal: Withdrawal) -> None:
        self._database = database
        self._bus = bus
        self._withdrawal = withdrawal

    async def erase(self, player: str) -> None:
        async with self._database.transaction() as connection:
            revoked = await token_ids(connection, player)
            await delete_player(connection, player)
            await forget_keys_of(connection, player)
            await forget_messages_about(connection, player)
            await withdrawal.begin(connection, player)
        self._bus.publish(REVOKED, " ".join(revoked).encode())
        # The due work would do this too, but only after the caller had been answered.
        with suppress(Unavailable, Conflict, TimeoutError):
            async with asyncio.timeout(_REPLY_PATIENCE_SECONDS):
                await self._withdrawal.from_every_match(player)
