"""What a log sends to a witness, as C2SP's tlog-witness has it, and where it sends it."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from podium.domain.log.cosignatures import WitnessKey, check_distinct
from podium.domain.log.notes import BadNote, from_base64, to_base64
from podium.domain.refusals import Malformed

SIZE_MEDIA_TYPE = "text/x.tlog.size"

_SIZE = r"(0|[1-9][0-9]{0,19})\n"
_SUBMISSION = re.compile(rf"old {_SIZE}((?:\S{{43}}=\n){{0,63}})\n(.+\n)", re.DOTALL)
_WITNESS = re.compile(r"(\S+?\+[0-9a-f]{8}\+\S{44})@(https?://[^\s?#]{1,2000})")


@dataclass(frozen=True, slots=True)
class Submission:
    """`proof` shows that the log of `note` begins with the one of `old_size` leaves."""

    old_size: int
    proof: tuple[bytes, ...]
    note: str

    @property
    def origin(self) -> str:
        return self.note.partition("\n")[0]

    @property
    def body(self) -> bytes:
        lines = "".join(f"{to_base64(each)}\n" for each in self.proof)
        return f"old {self.old_size}\n{lines}\n{self.note}".encode()

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            parts = _SUBMISSION.fullmatch(body.decode())
        except UnicodeError:
            raise BadNote("The body is not UTF-8.") from None
        if parts is None:
            raise BadNote("Send `old SIZE`, up to 63 hashes, an empty line and a checkpoint.")
        proof = tuple(from_base64(line, "proof") for line in parts[2].split())
        return cls(int(parts[1]), proof, parts[3])


def size_in(conflict: bytes) -> int | None:
    """The size that a witness's 409 says that it has."""
    parts = re.fullmatch(_SIZE.encode(), conflict)
    return int(parts[1]) if parts else None


class WitnessAt(NamedTuple):
    key: WitnessKey
    url: str


def witnesses_in(setting: str) -> list[WitnessAt]:
    """Reads `PODIUM_WITNESSES`."""
    try:
        found = [_witness_at(each.strip()) for each in setting.split(",") if each.strip()]
        check_distinct(tuple(each.key for each in found))
    except (BadNote, ValueError) as error:
        raise Malformed(f"PODIUM_WITNESSES is not usable. {error}") from error
    return found


def _witness_at(text: str) -> WitnessAt:
    parts = _WITNESS.fullmatch(text)
    if parts is None or not (url := urlsplit(parts[2])).hostname or url.port == 0:
        raise BadNote("Write KEY@URL for each witness, with commas between.")
    prefix = parts[2].rstrip("/").removesuffix("/add-checkpoint")
    return WitnessAt(WitnessKey.parse(parts[1]), f"{prefix}/add-checkpoint")
