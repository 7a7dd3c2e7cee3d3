"""Gives an account back to whoever has its reset code."""

from podium.services.accounts.players import lock_player, store_password
from podium.services.accounts.reset_codes import use_code
from podium.services.accounts.signing_keys import retire_all
from podium.services.accounts.tokens import REVOKED, revoke_all
from podium.services.apps.apps import delete_apps_of
from podium.services.matches.known_keys import KnownKeys
from podium.services.runtime.bus import Bus
from podium.services.storage.ledger import Ledger


class Recovery:
    def __init__(self, ledger: Ledger, bus: Bus, known_keys: KnownKeys) -> None:
        self._ledger = ledger
        self._bus = bus
        self._known_keys = known_keys

    async def reset(self, player: str, code: str, password_hash: str) -> bool:
        """It is false if the code is not good.

        The account may have been stolen, and nothing tells a thief's tokens, apps and keys from
        the owner's, so they all go. Each webhook goes with its token or its app.
        """
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            await lock_player(connection, player)
            if not await use_code(connection, player, code):
                return False
            await store_password(connection, player, password_hash)
            await delete_apps_of(connection, player)
            await revoke_all(connection, player)
            await retire_all(transaction, player)
        self._bus.publish(REVOKED, b"")
        self._known_keys.forget_everywhere()
        return True
