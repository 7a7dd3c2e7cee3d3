"""Ed25519 public keys, written as 64 hex digits."""

from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta

PublicKey = Annotated[
    str,
    Meta(pattern="^[0-9a-f]{64}$", max_length=64, description="Ed25519, in lower-case hex."),
]

_PRIME = 2**255 - 19
_Y_OF_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
# The curve's eight points of small order have these five y coordinates between them.
_Y_OF_SMALL_ORDER = {0, 1, _PRIME - 1, _Y_OF_ORDER_8, _PRIME - _Y_OF_ORDER_8}


def public_key_of(secret: Ed25519PrivateKey) -> str:
    return secret.public_key().public_bytes_raw().hex()


def has_small_order(public_key: str) -> bool:
    """Anyone can sign for such a key, so its owner could disown any move."""
    y = int.from_bytes(bytes.fromhex(public_key), "little") % 2**255
    return y % _PRIME in _Y_OF_SMALL_ORDER


def has_signed(public_key: str, message: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(signature, message)
    except InvalidSignature:
        return False
    return True
