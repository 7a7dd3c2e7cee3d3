"""RFC 8785 JSON for the values that the ledger allows: ASCII keys and integers below 2^53."""

import hashlib
from typing import Any

import msgspec

INTEGER_LIMIT = 2**53

_encode = msgspec.json.Encoder(order="sorted").encode
# This table turns each number into zeros and points between commas, which are quick to search.
_OUTLINE = bytes.maketrans(b"123456789e:[]}", b"000000000.,,,,")


class NotCanonical(ValueError):
    """The value holds something that the ledger's JSON does not allow."""


def canonical_json(value: object) -> bytes:
    encoded = _encode(value)
    if encoded[:1] not in b"{[" or not encoded.isascii() or _has_suspect_number(encoded):
        _check(msgspec.to_builtins(value))
    return encoded


def in_stored_order(value: dict[str, Any]) -> dict[str, Any]:
    """Keys take the order that they are stored in, so a reply and its ETag match on every node."""
    ordered: dict[str, Any] = msgspec.json.decode(_encode(value))
    return ordered


def digest(value: object) -> str:
    return hashlib.sha256(canonical_json(value)).hexdigest()


def _has_suspect_number(encoded: bytes) -> bool:
    """This quick search spares most documents a walk. A false hit in a string costs only that."""
    outline = encoded.translate(_OUTLINE, b"+-")
    points = outline.translate(None, b"0")
    return b",0000000000000000" in outline or b",.," in points or b",..," in points


def _check(value: object) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            if not (isinstance(key, str) and key.isascii()):
                raise NotCanonical(f"the key {key!a:.60} is not ASCII text")
            _check(item)
    elif isinstance(value, list | tuple):
        for item in value:
            _check(item)
    elif isinstance(value, float):
        raise NotCanonical(f"{value} is not an integer")
    elif isinstance(value, int) and abs(value) >= INTEGER_LIMIT:
        raise NotCanonical("an integer is not below 2^53")
