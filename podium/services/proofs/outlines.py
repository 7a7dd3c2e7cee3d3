"""An export's JSON with gaps for its long parts, which are read only as they are sent."""

from collections.abc import Mapping
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from podium.domain.matches.export import ExportedMatch, MatchExport, MatchLine
from podium.domain.records import JsonObject, Record

# This stands for a match's entries and for each of its documents. No JSON or Postgres text has it.
GAP: Any = msgspec.Raw(b"\0")


class Outline(Record, frozen=True):
    """`text` has a gap for each of `digests`, and then one for the entries."""

    match: ExportedMatch
    text: bytes
    digests: tuple[str, ...]
    # The match or one of its keys is due a proof, and that leaf has yet to be signed.
    lacks_proof: bool

    @classmethod
    def of(cls, export: MatchExport, position: int | None = None) -> Self:
        """With a position it is the outline of a `MatchLine`."""
        whole = export if position is None else MatchLine("podium-match-line/1", position, export)
        return cls(
            match=export.match,
            text=msgspec.json.encode(whole),
            digests=tuple(digest for digest, body in export.content.items() if body is GAP),
            lacks_proof=(export.proof is None and export.match.result is not None)
            or any(key.proof is None for key in export.keys or ()),
        )


def without_repeats(export: MatchExport, sent: set[str]) -> MatchExport:
    """Empties the documents whose digests are in `sent`, and adds the other digests to it."""

    def once(content: Mapping[str, JsonObject]) -> dict[str, JsonObject]:
        kept = {digest: {} if digest in sent else body for digest, body in content.items()}
        sent.update(content)
        return kept

    content = once(export.content)
    collections = {p: replace(c, content=once(c.content)) for p, c in export.collections.items()}
    return replace(export, content=content, collections=collections)
