"""The RFC 6962 Merkle tree, built from complete subtrees, which never change once they exist.

A store keeps the subtrees that `Frontier.append` returns. A `Plan` names the O(log n) of them
that a proof needs, so that one query fetches them.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from podium.domain.refusals import Malformed

EMPTY_ROOT = hashlib.sha256().digest()


def leaf_hash(leaf: bytes) -> bytes:
    return hashlib.sha256(b"\x00" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\x01" + left + right).digest()


class Subtree(NamedTuple):
    """The complete subtree over 2^`level` leaves that is the `position`-th of its level."""

    level: int
    position: int


def cover(start: int, end: int) -> tuple[Subtree, ...]:
    """The complete subtrees, largest first, of the node over leaves `start` to `end` - 1."""
    subtrees = []
    while start < end:
        level = (end - start).bit_length() - 1
        subtrees.append(Subtree(level, start >> level))
        start += 1 << level
    return tuple(subtrees)


def _join(hashes: Sequence[bytes]) -> bytes:
    joined = hashes[-1]
    for left in reversed(hashes[:-1]):
        joined = node_hash(left, joined)
    return joined


@dataclass(frozen=True, slots=True)
class Frontier:
    """All that is needed to grow a tree: the hashes of `cover(0, size)`."""

    size: int = 0
    hashes: tuple[bytes, ...] = ()

    @classmethod
    def restore(cls, size: int, stored: Mapping[Subtree, bytes]) -> Self:
        return cls(size, tuple(stored[subtree] for subtree in cover(0, size)))

    @property
    def root(self) -> bytes:
        return _join(self.hashes) if self.hashes else EMPTY_ROOT

    def append(self, leaves: Iterable[bytes]) -> tuple["Frontier", dict[Subtree, bytes]]:
        """The frontier after these leaves, and every subtree that they complete."""
        size, hashes = self.size, list(self.hashes)
        completed = {}
        for leaf in leaves:
            level, position, node = 0, size, leaf_hash(leaf)
            completed[Subtree(level, position)] = node
            while position & 1:
                level, position, node = level + 1, position >> 1, node_hash(hashes.pop(), node)
                completed[Subtree(level, position)] = node
            hashes.append(node)
            size += 1
        return Frontier(size, tuple(hashes)), completed


@dataclass(frozen=True, slots=True)
class Plan:
    """A proof before its hashes are known: for each hash, the subtrees that it joins."""

    nodes: tuple[tuple[Subtree, ...], ...]

    @property
    def subtrees(self) -> list[Subtree]:
        return [subtree for node in self.nodes for subtree in node]

    def hashes(self, stored: Mapping[Subtree, bytes]) -> list[bytes]:
        return [_join([stored[subtree] for subtree in node]) for node in self.nodes]


def _split(start: int, end: int) -> int:
    return start + (1 << (end - start - 1).bit_length() - 1)


def inclusion_plan(index: int, size: int) -> Plan:
    if not 0 <= index < size:
        raise Malformed(f"A log of {size} leaves has no leaf {index}.")
    start, end, siblings = 0, size, []
    while end - start > 1:
        middle = _split(start, end)
        if index < middle:
            siblings.append(cover(middle, end))
            end = middle
        else:
            siblings.append(cover(start, middle))
            start = middle
    return Plan(tuple(reversed(siblings)))


def consistency_plan(old_size: int, new_size: int) -> Plan:
    """Every log extends the empty one and itself, so those proofs hold no hashes."""
    if not 0 <= old_size <= new_size:
        raise Malformed(f"A log of {new_size} leaves cannot extend one of {old_size}.")
    if old_size == 0:
        return Plan(())
    start, end, nodes = 0, new_size, []
    while end != old_size:
        middle = _split(start, end)
        if old_size <= middle:
            nodes.append(cover(middle, end))
            end = middle
        else:
            nodes.append(cover(start, middle))
            start = middle
    if start > 0:
        nodes.append(cover(start, end))
    return Plan(tuple(reversed(nodes)))


def is_included(leaf: bytes, index: int, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    return root_through(leaf, index, size, root, proof) is not None


def root_through(
    leaf: bytes, index: int, size: int, root: bytes, proof: Sequence[bytes]
) -> bytes | None:
    """The root that the log had when this leaf was its last, if the leaf's proof holds."""
    roots = _climb(leaf_hash(leaf), index, size - 1, proof) if 0 <= index < size else None
    return roots[0] if roots and roots[1] == root else None


def is_consistent(
    old_size: int, old_root: bytes, new_size: int, new_root: bytes, proof: Sequence[bytes]
) -> bool:
    """Whether the new log begins with all the leaves of the old one."""
    if not 0 <= old_size <= new_size or (old_size == 0 and old_root != EMPTY_ROOT):
        return False
    if old_size in (0, new_size):
        return not proof and (old_size < new_size or old_root == new_root)
    # The climb starts at the old tree's last complete subtree, which a proof leaves out when it
    # is that whole tree.
    last = cover(0, old_size)[-1]
    path = [old_root, *proof] if last.position == 0 else proof
    if not path:
        return False
    roots = _climb(path[0], last.position, (new_size - 1) >> last.level, path[1:])
    return roots == (old_root, new_root)


def _climb(
    node: bytes, position: int, last: int, siblings: Sequence[bytes]
) -> tuple[bytes, bytes] | None:
    """The roots of the tree that ends at `node`, and of the one that ends at `last` on its level.

    None if there are too many or too few siblings for that shape.
    """
    prefix, whole, used = node, node, 0
    while last:
        if position & 1 or position < last:
            if used == len(siblings):
                return None
            sibling, used = siblings[used], used + 1
            if position & 1:
                prefix, whole = node_hash(sibling, prefix), node_hash(sibling, whole)
            else:
                whole = node_hash(whole, sibling)
        position, last = position >> 1, last >> 1
    return (prefix, whole) if used == len(siblings) else None
