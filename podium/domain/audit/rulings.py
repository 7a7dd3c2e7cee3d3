"""Reads a ruling from an entry whose hash has been checked."""

from typing import get_args

import msgspec

from podium.domain.audit.chain import WrittenEntry
from podium.domain.audit.findings import Fault, shown
from podium.domain.audit.report import Unreadable
from podium.domain.rulings.rulings import Rule, Ruling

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
