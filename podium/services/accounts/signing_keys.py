"""Registers and retires players' signing keys, and keeps the table of their labels."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import msgspec

from podium.domain.ledger.entry import Sealed
from podium.domain.lettering import first_control
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Malformed, NotFound
from podium.domain.replies.keys import PlayerKey
from podium.domain.signing import keys
from podium.domain.signing.ed25519 import PublicKey
from podium.domain.signing.keys import KeyCommand, KeyProof, Keyring, keys_stream
from podium.services.accounts.players import Players, lock_player
from podium.services.clock import stamp
from podium.services.matches.known_keys import KnownKeys
from podium.services.proofs.log_tree import hold_first_log
from podium.services.refusals import TooMany, account_erased
from podium.services.runtime.database import Database
from podium.services.storage.ledger import Ledger, LedgerTransaction, Pending, Write, read_entries

MAX_KEYS_IN_USE = 32
MAX_KEYS_EVER = 500


class NewKey(Record, frozen=True):
    """A key to sign commands with. Only you are shown its `label`."""

    public_key: PublicKey
    proof: KeyProof
    label: Annotated[str, msgspec.Meta(max_length=100)] | None = None


class SigningKeys:
    def __init__(
        self, database: Database, ledger: Ledger, players: Players, known_keys: KnownKeys
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._players = players
        self._known_keys = known_keys

    async def register(self, player: str, new: NewKey) -> PlayerKey:
        """A key that is in use already stays as it is, so a client may send its key each time."""
        if first_control(new.label or ""):
            raise Malformed("`label` must have no control characters.")
        key = new.public_key
        async with self._ledger.transaction() as transaction:
            ring = await _locked_keyring(transaction, player)
            if key not in ring.in_use:
                _require_room(ring)
                if new.label:
                    query = "insert into key_labels values ($1, $2, $3) on conflict do nothing"
                    await transaction.connection.execute(query, player, key, new.label)
                await _append(transaction, ring, partial(keys.RegisterKey, key, new.proof))
        return next(each for each in await self.of(player, player) if each.public_key == key)

    async def retire(self, player: str, key: str) -> None:
        async with self._ledger.transaction() as transaction:
            ring = await _locked_keyring(transaction, player)
            if key not in ring.retired:
                await _append(transaction, ring, partial(keys.RetireKey, key))
        self._known_keys.forget_everywhere()

    async def of(self, player: str, viewer: str | None) -> list[PlayerKey]:
        """Oldest first. An erased player's are still shown, since their matches rest on them."""
        entries = [stored.sealed for stored in await self._ledger.read_all(keys_stream(player))]
        if not entries and not await self._players.names([player]):
            raise NotFound("There is no such player.")
        query = "select public_key, label from key_labels where player = $1"
        rows = await self._database.fetch(query, player) if viewer == player else []
        labels = {row[0]: row[1] for row in rows}
        ring = keys.replay(keys.empty_keyring(player), entries)
        return [_shown(ring, key, entries, labels.get(key)) for key in ring.registered]


async def retire_all(transaction: LedgerTransaction, player: str) -> None:
    """It belongs at the transaction's end."""
    ring = await _locked_keyring(transaction, player)
    if ring.in_use:
        retirements = (partial(keys.RetireKey, key) for key in sorted(ring.in_use))
        await _append(transaction, ring, *retirements)


def _shown(ring: Keyring, key: str, entries: list[Sealed], label: str | None) -> PlayerKey:
    registered, retired = ring.registered[key], ring.retired.get(key)
    own = (entries[place.seq - 1].with_hash() for place in (registered, retired) if place)
    whole = [msgspec.json.decode(entry, type=JsonObject) for entry in own]
    retired_at = retired.at if retired else None
    return PlayerKey(key, registered.at, retired_at, whole, label or msgspec.UNSET)


async def _locked_keyring(transaction: LedgerTransaction, player: str) -> Keyring:
    if not await lock_player(transaction.connection, player):
        raise account_erased()
    found = await read_entries(transaction.connection, keys_stream(player))
    return keys.replay(keys.empty_keyring(player), (stored.sealed for stored in found))


def _require_room(ring: Keyring) -> None:
    if len(ring.registered) >= MAX_KEYS_EVER:
        detail = f"An account may register {MAX_KEYS_EVER} keys in all: sign with one that it has."
    elif len(ring.in_use) >= MAX_KEYS_IN_USE:
        detail = f"You may have {MAX_KEYS_IN_USE} keys in use: retire one first."
    else:
        return
    raise TooMany("too_many_keys", detail, retry_after_s=3600)


async def _append(
    transaction: LedgerTransaction, ring: Keyring, *commands_at: Callable[[int], KeyCommand]
) -> None:
    """Each command is made from the size of the first log."""
    # Holding the log stops all play for a moment, so a command that will be refused never does.
    keys.decide(ring, commands_at[0](0), stamp())
    log_size, entries = await hold_first_log(transaction.connection), []
    for command_at in commands_at:
        sealed = keys.decide(ring, command_at(log_size), stamp())
        entries.append(Pending(sealed, ring.head.hash))
        ring = keys.replay(ring, [sealed])
    await transaction.append(Write(entries))
