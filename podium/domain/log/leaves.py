"""Which entries the public log records, and the text that it records for each."""

import re
from typing import Literal, Self

import msgspec

from podium.domain.ledger.entry import Sealed
from podium.domain.records import Record
from podium.domain.refusals import Malformed

LeafKind = Literal["started", "ended", "granted"]

_LEAF = re.compile(
    r"((?:started|ended)(?= match:)|granted(?= player:)) "
    r"([a-z]+:[A-Za-z0-9_-]{1,64}) ([1-9][0-9]{0,14}) ([0-9a-f]{64})"
)
_MAY_HAVE_LEAVES = re.compile(rb'"type":"(?:match\.started|match\.ended|cards\.granted)"')


class Leaf(Record, frozen=True):
    kind: str
    stream: str
    seq: int
    hash: str

    @property
    def text(self) -> str:
        return f"{self.kind} {self.stream} {self.seq} {self.hash}"

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = _LEAF.fullmatch(text)
        if parts is None:
            raise Malformed(f"{text!a:.80} is not a leaf of the log.")
        kind, stream, seq, entry_hash = parts.groups()
        return cls(kind, stream, int(seq), entry_hash)


class _Event(msgspec.Struct):
    type: str
    status: object = None


class _Events(msgspec.Struct):
    events: list[_Event]


_decode_events = msgspec.json.Decoder(_Events).decode


def leaves_of(entry: Sealed) -> list[Leaf]:
    """An entry's leaves follow from the entry alone, without the stream's state or its game."""
    if not _MAY_HAVE_LEAVES.search(entry.body):
        return []
    kinds = (_kind_of(event) for event in _decode_events(entry.body).events)
    return [Leaf(kind, entry.stream, entry.seq, entry.hash) for kind in kinds if kind]


def event_types(entry: Sealed) -> list[str]:
    return [event.type for event in _decode_events(entry.body).events]


def _kind_of(event: _Event) -> LeafKind | None:
    match event.type:
        case "match.started":
            return "started"
        # Only a match that has started can finish; one that has not is aborted.
        case "match.ended" if event.status == "finished":
            return "ended"
        case "cards.granted":
            return "granted"
    return None
