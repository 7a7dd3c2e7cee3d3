"""C2SP signed notes with Ed25519, and the checkpoint that such a note carries."""

import base64
import hashlib
import re
from dataclasses import dataclass
from typing import ClassVar, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from podium.domain.refusals import Malformed

MAX_NOTE_CHARACTERS = 100_000
MAX_SIGNATURES = 100
MAX_NAME_CHARACTERS = 255

_KEY_ID_BYTES = 4
_NAME = rf"[^\s+\x00-\x1f\ud800-\udfff]{{1,{MAX_NAME_CHARACTERS}}}"
_KEY = re.compile(rf"({_NAME})\+([0-9a-f]{{8}})\+(\S{{44}})")
_SIGNATURE = re.compile(rf"\N{{EM DASH}} ({_NAME}) (\S+)")
_CHECKPOINT = re.compile(r"([^\n]+)\n(0|[1-9][0-9]{0,19})\n(\S{44})\n(?:[^\n]+\n)*")
_NOT_NOTE_TEXT = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")


class BadNote(Malformed):
    """A note, checkpoint or key is not well formed, or a signature does not hold."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail, code="bad_note")


@dataclass(frozen=True, slots=True)
class NoteKey:
    """The public key of a log or of a witness. `TYPE` is the byte that tells them apart."""

    TYPE: ClassVar[bytes]
    KIND: ClassVar[str]

    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = _KEY.fullmatch(text.strip())
        if parts is None:
            raise BadNote("A verifier key has the form NAME+8_HEX_DIGITS+BASE64.")
        name, key_id, encoded = parts.groups()
        material = from_base64(encoded, "key")
        if len(material) != 33 or material[:1] != cls.TYPE:
            raise BadNote(f"The key is not {cls.KIND}.")
        key = cls(name, material[1:])
        if key.id.hex() != key_id:
            raise BadNote("The key's id does not fit its name and its bytes.")
        return key

    @property
    def id(self) -> bytes:
        named = self.name.encode() + b"\n" + self.TYPE + self.public
        return hashlib.sha256(named).digest()[:_KEY_ID_BYTES]

    @property
    def text(self) -> str:
        return f"{self.name}+{self.id.hex()}+{to_base64(self.TYPE + self.public)}"

    def line(self, signature: bytes) -> str:
        return f"\N{EM DASH} {self.name} {to_base64(self.id + signature)}\n"

    def signatures_in(self, note: str) -> tuple[str, list[bytes]]:
        """A note's text, and the signatures that claim to be by this key."""
        text, signatures = _split_note(note)
        key_id = self.id
        return text, [
            signature[_KEY_ID_BYTES:]
            for name, signature in signatures
            if name == self.name and signature.startswith(key_id)
        ]


@dataclass(frozen=True, slots=True)
class VerifierKey(NoteKey):
    TYPE: ClassVar[bytes] = b"\x01"
    KIND: ClassVar[str] = "an Ed25519 verifier key"

    def open(self, note: str) -> str:
        """The text of a note that this key signed. Other keys' signatures are passed over."""
        text, ours = self.signatures_in(note)
        if not ours:
            raise BadNote("The note has no signature by this key.")
        public = Ed25519PublicKey.from_public_bytes(self.public)
        try:
            for signature in ours:
                public.verify(signature, text.encode())
        except InvalidSignature:
            raise BadNote("The note's signature does not fit its text.") from None
        return text


class Signer:
    """`secret` is the 32 random bytes of an Ed25519 private key."""

    def __init__(self, name: str, secret: bytes) -> None:
        if not re.fullmatch(_NAME, name):
            limit = MAX_NAME_CHARACTERS
            raise BadNote(f"A key's name has 1 to {limit} characters, with no space and no `+`.")
        if len(secret) != 32:
            raise BadNote(f"A signing key has 32 bytes, not {len(secret)}.")
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = VerifierKey(name, self._private.public_key().public_bytes_raw())

    def named(self, name: str) -> "Signer":
        """The same secret under another name, for a log of another origin."""
        return Signer(name, self._private.private_bytes_raw())

    def sign(self, text: str) -> str:
        if not text.endswith("\n") or _NOT_NOTE_TEXT.search(text):
            raise BadNote("A note's text ends in a newline and has no other control character.")
        return f"{text}\n{self.key.line(self._private.sign(text.encode()))}"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """The head of a log. The log's origin is the name of the key that signs it."""

    size: int
    root: bytes

    def signed_by(self, signer: Signer) -> str:
        return signer.sign(f"{signer.key.name}\n{self.size}\n{to_base64(self.root)}\n")

    @classmethod
    def open(cls, note: str, key: VerifierKey) -> Self:
        parts = _CHECKPOINT.fullmatch(key.open(note))
        if parts is None:
            raise BadNote("The note is not a checkpoint: an origin, a size and a root hash.")
        origin, size, encoded = parts.groups()
        if origin != key.name:
            raise BadNote("The checkpoint's origin is not the name of its key.")
        root = from_base64(encoded, "root hash")
        if len(root) != 32:
            raise BadNote("The checkpoint's root is not a SHA-256 hash.")
        return cls(int(size), root)


def _split_note(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    if len(note) > MAX_NOTE_CHARACTERS:
        raise BadNote(f"A note may have at most {MAX_NOTE_CHARACTERS} characters.")
    if _NOT_NOTE_TEXT.search(note):
        raise BadNote("A note has no control character but the newline.")
    text, blank_line, block = note.rpartition("\n\n")
    if not blank_line or not block.endswith("\n"):
        raise BadNote("A note is text, an empty line, and signatures that each end in a newline.")
    lines = block[:-1].split("\n")
    if len(lines) > MAX_SIGNATURES:
        raise BadNote(f"A note may have at most {MAX_SIGNATURES} signatures.")
    return text + "\n", [_parse_signature(line) for line in lines]


def _parse_signature(line: str) -> tuple[str, bytes]:
    parts = _SIGNATURE.fullmatch(line)
    signature = from_base64(parts[2], "signature") if parts else b""
    if parts is None or len(signature) <= _KEY_ID_BYTES:
        raise BadNote("A signature line is an em dash, a key's name, and a signature in base64.")
    return parts[1], signature


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def from_base64(text: str, what: str) -> bytes:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        data = b""
    # Base64 can have spare bits, which would give one value several spellings.
    if to_base64(data) != text:
        raise BadNote(f"The {what} is not in standard base64.")
    return data
