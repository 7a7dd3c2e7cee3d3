"""A witness's word on a checkpoint, as C2SP's tlog-cosignature has it for Ed25519."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from podium.domain.log.notes import BadNote, NoteKey, Signer
from podium.domain.refusals import Malformed

MAX_WITNESSES = 32

_TIME_BYTES = 8


@dataclass(frozen=True, slots=True)
class WitnessKey(NoteKey):
    TYPE: ClassVar[bytes] = b"\x04"
    KIND: ClassVar[str] = "a witness's key, of type 0x04"

    def line_in(self, note: str) -> str | None:
        """This witness's line of a note, if it has one that holds."""
        text, signatures = self.signatures_in(note)
        public = Ed25519PublicKey.from_public_bytes(self.public)
        for signature in signatures:
            time = int.from_bytes(signature[:_TIME_BYTES])
            try:
                public.verify(signature[_TIME_BYTES:], _message(text, time))
            except InvalidSignature:
                continue
            if time < 2**63:
                return self.line(signature)
        return None


class Cosigner:
    def __init__(self, name: str, secret: bytes) -> None:
        self.key = WitnessKey(name, Signer(name, secret).key.public)
        self._private = Ed25519PrivateKey.from_private_bytes(secret)

    def cosign(self, text: str, time: int) -> str:
        """The line to add to the note that has this text. `time` is in POSIX seconds."""
        return self.key.line(time.to_bytes(_TIME_BYTES) + self._private.sign(_message(text, time)))


@dataclass(frozen=True, slots=True)
class Quorum:
    """It is over half of its witnesses, so two forks could both have one only if a witness lied."""

    keys: tuple[WitnessKey, ...]
    needed: int

    @classmethod
    def of(cls, given: Iterable[WitnessKey], needed: int | None = None) -> Self:
        keys = tuple(dict.fromkeys(given))
        check_distinct(keys)
        least = len(keys) // 2 + 1
        if not least <= (needed := len(keys) if needed is None else needed) <= len(keys):
            raise Malformed(
                f"A quorum is over half of the {len(keys)} witnesses given, and at most all."
            )
        return cls(keys, needed)

    def shortfall(self, note: str) -> str | None:
        """Words for what the note lacks, if it has too few cosignatures. Raises `BadNote`."""
        silent = [key.name for key in self.keys if key.line_in(note) is None]
        if (signed := len(self.keys) - len(silent)) >= self.needed:
            return None
        return f"{signed} of the {self.needed} cosignatures needed; none from {', '.join(silent)}"


def check_distinct(keys: tuple[WitnessKey, ...]) -> None:
    if len(keys) > MAX_WITNESSES:
        raise BadNote(f"There may be at most {MAX_WITNESSES} witnesses.")
    # A cosignature does not cover its witness's name, so one could pass for both.
    if len({key.public for key in keys}) < len(keys):
        raise BadNote("Two witnesses have the same public key.")


def _message(text: str, time: int) -> bytes:
    return f"cosignature/v1\ntime {time}\n{text}".encode()
