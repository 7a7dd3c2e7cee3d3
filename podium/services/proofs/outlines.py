"""An export's JSON with gaps for its long parts, which are read only as they are sent."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from podium.domain.matches.export import MatchExport
from podium.domain.records import JsonObject

# No JSON or Postgres text has this byte, so a pair of them can enclose what a gap stands for.
_EDGE = b"\0"


class Document(msgspec.Struct, frozen=True, tag="d", array_like=True):
    digest: str


class Entries(msgspec.Struct, frozen=True, tag="e", array_like=True):
    """A stream's entries up to `seq`, with commas between."""

    stream: str
    seq: int


class EnclosedMatch(msgspec.Struct, frozen=True, tag="m", array_like=True):
    id: str


Gap = Document | Entries | EnclosedMatch
_decode_gap = msgspec.json.Decoder(Gap).decode


def gap_for(gap: Gap) -> Any:
    """The value that takes a long part's place in an export."""
    return msgspec.Raw(_EDGE + msgspec.json.encode(gap) + _EDGE)


class Outline(NamedTuple):
    format: str
    text: bytes
    # It is due a proof whose leaf has yet to be signed.
    lacks_proof: bool = False

    def parts(self) -> Iterator[bytes | Gap]:
        for number, part in enumerate(self.text.split(_EDGE)):
            yield _decode_gap(part) if number % 2 else part


def without_repeats(export: MatchExport, sent: set[str]) -> MatchExport:
    """Empties the documents whose digests are in `sent`, and adds the other digests to it."""

    def once(content: Mapping[str, JsonObject]) -> dict[str, JsonObject]:
        kept = {digest: {} if digest in sent else body for digest, body in content.items()}
        sent.update(content)
        return kept

    content = once(export.content)
    collections = {p: replace(c, content=once(c.content)) for p, c in export.collections.items()}
    return replace(export, content=content, collections=collections)
