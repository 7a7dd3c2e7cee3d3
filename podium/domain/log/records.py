"""The second log, `records`, which takes every kind of leaf that the first does not have.

Released auditors take an unknown kind of leaf in the first log for a broken log. Readers of this
one skip the kinds that they do not know, so a new kind is only a line in `_KINDS`.
"""

import re
from typing import Literal

from podium.domain.ledger.entry import Sealed
from podium.domain.log.leaves import Leaf, event_types
from podium.domain.log.notes import VerifierKey
from podium.domain.refusals import Malformed
from podium.domain.rulings.rulings import RULINGS
from podium.domain.signing.keys import KEYS

LogName = Literal["matches", "records"]

RULED = "ruled"
KEYED = "keyed"

# Every entry of these streams has a leaf. The key is a stream's name, up to any colon.
_KINDS = {RULINGS: RULED, KEYS: KEYED}
_LEAF = re.compile(r"([a-z_]{1,32}) ([A-Za-z0-9_:-]{1,128}) ([1-9][0-9]{0,14}) ([0-9a-f]{64})")

CHAMPIONSHIP_KINDS = {"championship.started": "opened", "championship.ended": "closed"}
_STREAM_OF = {kind: stream for stream, kind in _KINDS.items()}
_STREAM_OF |= dict.fromkeys(CHAMPIONSHIP_KINDS.values(), "championship")


def record_leaves_of(entry: Sealed) -> list[Leaf]:
    if entry.stream.startswith("championship:"):
        kinds = filter(None, map(CHAMPIONSHIP_KINDS.get, event_types(entry)))
        return [Leaf(kind, entry.stream, entry.seq, entry.hash) for kind in kinds]
    kind = _KINDS.get(entry.stream.partition(":")[0])
    return [Leaf(kind, entry.stream, entry.seq, entry.hash)] if kind else []


def parse_record(text: str) -> Leaf | None:
    """None for a kind that this build does not know, whatever follows that first word."""
    if text.partition(" ")[0] not in _STREAM_OF:
        return None
    parts = _LEAF.fullmatch(text)
    if parts is None or parts[2].partition(":")[0] != _STREAM_OF[parts[1]]:
        raise Malformed(f"{text!a:.80} is not a leaf of the log of records.")
    return Leaf(parts[1], parts[2], int(parts[3]), parts[4])


def key_of(log: LogName, first: VerifierKey) -> VerifierKey:
    """One secret signs both logs, each under its own origin, so one key pins both."""
    return first if log == "matches" else VerifierKey(f"{first.name}/{log}", first.public)
