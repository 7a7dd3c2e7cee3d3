"""The content documents of an export, which are as little trusted as its entries."""

import hashlib
from functools import lru_cache
from typing import Any

import msgspec

from podium.domain.audit.chain import sorted_json
from podium.domain.audit.findings import Fault, shown
from podium.domain.ledger.content import ContentKind
from podium.domain.records import JsonObject
from podium.domain.refusals import Refusal


def load_pinned(content: JsonObject, pinned: str, kind: ContentKind[Any], seq: int) -> Any:
    """The prepared form of the document that entry `seq` pins by its digest."""
    if pinned not in content:
        raise Fault("content", seq, f"The file lacks the {kind.name} document that it pins.")
    encoded = sorted_json(content[pinned])
    if hashlib.sha256(encoded).hexdigest() != pinned:
        reason = f"The file's {kind.name} document does not have the digest that it pins."
        raise Fault("content", seq, reason)
    try:
        return _prepared(kind, encoded)
    except Refusal as refusal:
        reason = f"The {kind.name} document that it pins cannot be used: {refusal.detail}"
        raise Fault("content", seq, reason) from refusal


# Most matches share a few documents, and preparing one costs as much as a short match.
@lru_cache(maxsize=32)
def _prepared(kind: ContentKind[Any], encoded: bytes) -> Any:
    return kind.load(msgspec.json.decode(encoded))


def check_all_pinned(content: JsonObject, pinned: set[str]) -> None:
    if spare := content.keys() - pinned:
        raise Fault("content", None, f"No entry pins the file's document {shown(min(spare))}.")
