"""What an audit or a witness keeps of a fault, and the proof that a log has forked."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from podium.domain.log.notes import Checkpoint, VerifierKey
from podium.domain.log.tree import root_through
from podium.domain.records import Record
from podium.domain.refusals import Malformed

EVIDENCE_FORMAT = "podium-evidence/1"

_Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class Fork(Record, frozen=True):
    """Two checkpoints that `key` signed, in either order.

    If their sizes differ, `hashes` prove that the larger log has `leaf` at the place where the
    smaller one ends. That proof also gives the root that the smaller one should have.
    """

    key: str
    checkpoints: tuple[str, str]
    leaf: str = ""
    hashes: Annotated[tuple[_Hash, ...], Meta(max_length=64)] = ()

    def conflict(self) -> str:
        """Words for how they conflict. Raises `Malformed` if they are not shown to."""
        key = VerifierKey.parse(self.key)
        heads = (Checkpoint.open(note, key) for note in self.checkpoints)
        small, large = sorted(heads, key=lambda head: head.size)
        root: bytes | None = large.root
        if small.size < large.size:
            leaf, proof = self.leaf.encode(), [bytes.fromhex(each) for each in self.hashes]
            root = root_through(leaf, small.size - 1, large.size, large.root, proof)
        if root is None:
            raise Malformed("The checkpoints differ in size, and no proof compares them.")
        if root == small.root:
            raise Malformed("The checkpoints agree.")
        return f"{key.name} signed two versions of its first {small.size:,} leaves."


class Evidence(Record, frozen=True):
    """Only `fork` can convict by itself. The rest is the word of whoever wrote the file.

    `audit` is the report of `podium verify --all`, and `export` what the server gave for the
    stream of its first failure.
    """

    format: Literal["podium-evidence/1"]
    fork: Fork | None = None
    audit: Any = None
    export: Any = None


def confirm(document: object, pinned: VerifierKey | None = None) -> tuple[VerifierKey, str]:
    """The key that a file of evidence convicts, and of what. Raises `Malformed`."""
    try:
        fork = msgspec.convert(document, Evidence).fork
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed(f"The file is not of the right shape: {error!s:.200}.") from error
    if fork is None:
        raise Malformed("It holds no fork, so its faults need a new audit of the server.")
    key = VerifierKey.parse(fork.key)
    if pinned and pinned.public != key.public:
        raise Malformed("It is about another key than yours.")
    try:
        return key, fork.conflict()
    except UnicodeError as error:
        raise Malformed("Its leaf is not text.") from error
