"""A command's signature: a compact JWS (RFC 7515 and 8037) over the command and the head seen."""

import base64
import re
from typing import Annotated, Literal

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from podium.domain.records import JsonObject, Record
from podium.domain.refusals import AgainstRules
from podium.domain.signing.ed25519 import PublicKey, has_signed, public_key_of

# The longest match, with a signature this long in every entry, must still fit in an export.
MAX_SIGNATURE_CHARACTERS = 2048

_COMPACT = re.compile(r"([\w-]+)\.([\w-]+)\.([\w-]{85}[AQgw])", re.ASCII)


class BadSignature(AgainstRules):
    def __init__(self, detail: str) -> None:
        super().__init__("bad_signature", detail)


class _Header(Record, frozen=True, omit_defaults=True):
    alg: Literal["EdDSA"]
    kid: PublicKey
    # Some libraries always add this.
    typ: str | None = None


class Claim(Record, frozen=True, omit_defaults=True):
    """What a player signs. `seq` and `hash` are those of the last entry that they saw."""

    stream: str
    seq: Annotated[int, msgspec.Meta(ge=1, lt=2**31)]
    hash: str
    type: str
    action: JsonObject | None = None
    entropy: str | None = None
    sign_all: bool = False


class Jws(Record, frozen=True):
    """A signature that is well formed. Whether it `holds` is another matter."""

    key: str
    claim: Claim
    signed: bytes
    signature: bytes

    def holds(self) -> bool:
        return has_signed(self.key, self.signed, self.signature)


_decode_header = msgspec.json.Decoder(_Header).decode
_decode_claim = msgspec.json.Decoder(Claim).decode


def sign(secret: Ed25519PrivateKey, claim: Claim) -> str:
    parts = (_Header("EdDSA", public_key_of(secret)), claim)
    signed = b".".join(_to_base64(msgspec.json.encode(part)) for part in parts)
    return (signed + b"." + _to_base64(secret.sign(signed))).decode()


def parse(text: str) -> Jws:
    if len(text) > MAX_SIGNATURE_CHARACTERS:
        raise BadSignature(f"A signature has at most {MAX_SIGNATURE_CHARACTERS:,} characters.")
    if (parts := _COMPACT.fullmatch(text)) is None:
        raise BadSignature("A signature is a compact JWS: three parts in unpadded base64url.")
    try:
        claim = _decode_claim(_from_base64(parts[2]))
    except (ValueError, RecursionError) as error:
        raise BadSignature(f"The signature's payload is not valid: {error!s:.200}.") from error
    return Jws(key_in(parts[1]), claim, text[: parts.end(2)].encode(), _from_base64(parts[3]))


def key_in(header: str) -> str:
    """`header` is the first part of a signature."""
    try:
        return _decode_header(_from_base64(header)).kid
    except ValueError as error:
        raise BadSignature(f"The signature's header is not valid: {error!s:.200}.") from error


def _to_base64(data: bytes) -> bytes:
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def _from_base64(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
