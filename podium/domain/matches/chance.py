"""Every draw of a match, derived from its committed seed and the players' entropy."""

import hashlib
import hmac
import struct
import unicodedata
from collections.abc import Iterable
from typing import Protocol, TypeVar

from podium.domain.refusals import Malformed

T = TypeVar("T")

SEED_BYTES = 32
NO_MIX = bytes(32)
MAX_ENTROPY_BYTES = 128
_WORDS = 2**32


class Chance(Protocol):
    def below(self, bound: int) -> int:
        """A uniform integer from 0 to `bound` - 1."""


class SeededChance:
    """The draws of one entry."""

    __slots__ = ("_blocks", "_mix", "_seed", "_seq", "_words")

    def __init__(self, seed: bytes, mix: bytes = NO_MIX, seq: int = 0) -> None:
        self._seed = seed
        self._mix = mix
        self._seq = seq
        self._blocks = 0
        self._words: list[int] = []

    @property
    def words_drawn(self) -> int:
        return self._blocks * 8 - len(self._words)

    def below(self, bound: int) -> int:
        if not 1 <= bound <= _WORDS:
            raise ValueError(f"cannot draw below {bound}")
        unbiased = _WORDS - _WORDS % bound
        while (word := self._next_word()) >= unbiased:
            pass
        return word % bound

    def _next_word(self) -> int:
        if not self._words:
            message = self._mix + struct.pack(">QI", self._seq, self._blocks)
            block = hmac.digest(self._seed, message, "sha256")
            self._words = list(reversed(struct.unpack(">8I", block)))
            self._blocks += 1
        return self._words.pop()


def roll_die(chance: Chance) -> int:
    return chance.below(6) + 1


def shuffled(items: Iterable[T], chance: Chance) -> list[T]:
    result = list(items)
    for i in range(len(result) - 1, 0, -1):
        j = chance.below(i + 1)
        result[i], result[j] = result[j], result[i]
    return result


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def stir(mix: bytes, entropy: str | None) -> bytes:
    return hashlib.sha256(mix + entropy.encode()).digest() if entropy else mix


def check_entropy(entropy: str) -> None:
    if (
        len(entropy) > MAX_ENTROPY_BYTES
        or len(entropy.encode(errors="replace")) > MAX_ENTROPY_BYTES
    ):
        raise Malformed(f"`entropy` may be at most {MAX_ENTROPY_BYTES} bytes of UTF-8.")
    if not entropy.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in entropy):
        raise Malformed("`entropy` must be text with no control characters.")
