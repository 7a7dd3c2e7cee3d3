"""Content (tracks, cards, drivers): JSON documents that matches pin by digest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from podium.domain.ledger.canonical import NotCanonical, canonical_json
from podium.domain.records import JsonObject
from podium.domain.refusals import BadContent

Document = TypeVar("Document", bound=msgspec.Struct)

MAX_CONTENT_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True)
class ContentKind(Generic[Document]):
    """One kind of a game's content. Every document has an `id`.

    `prepare` checks a document, raising `BadContent`, and returns the form that the rules use.
    Documents also arrive in exports, so it bounds whatever would make the rules slow.
    """

    name: str
    schema: type[Document]
    prepare: Callable[[Document], Any]

    def load(self, document: JsonObject) -> Any:
        try:
            # The shape is checked first, because those errors say where in the document they lie.
            typed = msgspec.convert(document, self.schema)
            if len(canonical_json(document)) > MAX_CONTENT_BYTES:
                raise BadContent(f"Content may be at most {MAX_CONTENT_BYTES} bytes of JSON.")
            return self.prepare(typed)
        except (msgspec.ValidationError, NotCanonical) as error:
            raise BadContent(f"Not a valid {self.name} document: {error}.") from error
