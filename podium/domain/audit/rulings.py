"""Reads rulings from entries that a server or a file gives."""

from typing import Any, NamedTuple, get_args

import msgspec

from podium.domain.audit.chain import Hash, WrittenEntry, next_link
from podium.domain.audit.findings import Fault, shown
from podium.domain.audit.report import Unreadable
from podium.domain.ledger.entry import Head
from podium.domain.log.leaves import Leaf
from podium.domain.log.records import RULED
from podium.domain.records import JsonObject, Record
from podium.domain.rulings.rulings import RULINGS, CardsRevoked, Rule, Ruling

_KINDS = [kind.__struct_config__.tag for kind in get_args(Ruling)]


def ruling_in(entry: WrittenEntry) -> tuple[Rule, Ruling]:
    """A ruling of an unknown kind could change any chart, so it is `Unreadable`, not skipped."""
    match entry.events:
        case [{"type": str(kind)}] if kind not in _KINDS:
            raise Unreadable(f"This build does not know {shown(kind)}: try a newer Podium.")
    try:
        [ruling] = msgspec.convert(entry.events, tuple[Ruling])
        return msgspec.convert(entry.command, Rule), ruling
    except msgspec.ValidationError as error:
        raise Fault("rules", entry.seq, f"It is not a valid ruling: {error}.") from error


class _WrittenRevocation(Record, frozen=True):
    entry: JsonObject
    previous: Hash
    proof: Any = None


class SoundRevocation(NamedTuple):
    through: int
    leaf: Leaf
    proof: Any


def read_revocation(document: Any, player: str) -> SoundRevocation:
    """The proof is not checked here."""
    try:
        written = msgspec.convert(document, _WrittenRevocation)
        seq = msgspec.convert(written.entry.get("seq"), int)
        entry = next_link(Head(RULINGS, seq - 1, written.previous), written.entry)
        _, ruling = ruling_in(entry)
    except (msgspec.ValidationError, Fault) as error:
        reason = f"The revocation of {player}'s cards is not valid. {error}"
        raise Fault("pools", None, reason) from error
    if not (isinstance(ruling, CardsRevoked) and ruling.player == player):
        raise Fault("pools", None, f"The ruling given for {player} does not revoke their cards.")
    leaf = Leaf(RULED, RULINGS, entry.seq, entry.hash)
    return SoundRevocation(ruling.through, leaf, written.proof)
