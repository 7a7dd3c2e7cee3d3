"""Reads the entries of players' keys that a file or a server gives."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from podium.domain.audit.chain import Hash, next_link
from podium.domain.audit.findings import Fault, Findings
from podium.domain.audit.proof import check_inclusion
from podium.domain.ledger.entry import ENGINE, Head
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import VerifierKey
from podium.domain.log.records import KEYED, key_of
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Refusal
from podium.domain.signing import keys
from podium.domain.signing.keys import KeyCommand, Keyring, keys_stream

# By player, the only keys that an auditor accepts for them.
PinnedKeys = Mapping[str, Collection[str]]


def after_key_entry(ring: Keyring, document: Any) -> Keyring:
    """The keyring after an entry that is decided again. Raises `Fault`."""
    entry = next_link(ring.head, document)
    try:
        sealed = keys.decide(ring, msgspec.convert(entry.command, KeyCommand), entry.stamp)
    except (ValueError, Refusal) as error:
        raise Fault("rules", entry.seq, f"It is refused: {error}") from error
    entry.check_against(sealed)
    return keys.replay(ring, [sealed])


class _WrittenKey(Record, frozen=True):
    entry: JsonObject
    previous: Hash
    proof: Any = None


class EnclosedKeys:
    """The keys in a match's file. `leaves` has each one's leaf, by its player and itself."""

    def __init__(self, documents: list[Any], pinned: PinnedKeys) -> None:
        self.pinned = pinned
        self.leaves: dict[tuple[str, str], Leaf] = {}
        self._proofs: dict[Leaf, Any] = {}
        for number, document in enumerate(documents):
            try:
                self._take(msgspec.convert(document, _WrittenKey))
            except (msgspec.ValidationError, Fault) as error:
                reason = f"`keys[{number}]` is not valid. {error}"
                raise Fault("signatures", None, reason) from error

    def check_proofs(self, log_key: VerifierKey | None, pinned: bool, findings: Findings) -> None:
        """`log_key` is the one that signed the match's own proof."""
        for leaf, proof in self._proofs.items():
            try:
                if proof is not None:
                    check_inclusion(proof, leaf, log_key and key_of("records", log_key))
                elif pinned:
                    raise Fault("proof", leaf.seq, "The key has no proof that it is public.")
            except Fault as fault:
                raise Fault("proof", fault.seq, fault.reason, leaf.stream) from fault
        if None in self._proofs.values():
            detail = "A player's key is not shown to be in the public log: it has no proof."
            findings.not_proved("keys_not_in_log", detail)

    def _take(self, written: _WrittenKey) -> None:
        seq = msgspec.convert(written.entry.get("seq"), int)
        player = msgspec.convert(written.entry.get("actor"), str)
        before = Keyring(Head(keys_stream(player), seq - 1, written.previous))
        # With no key in use, only a registration can hold.
        [(key, place)] = after_key_entry(before, written.entry).registered.items()
        if player == ENGINE or (player, key) in self.leaves:
            raise Fault("signatures", None, "It is the engine's, or it is given twice.")
        self.leaves[player, key] = leaf = Leaf(KEYED, keys_stream(player), seq, place.hash)
        self._proofs[leaf] = written.proof
