"""A public log in memory, with a key of its own."""

from podium.domain.log.notes import Checkpoint, Signer
from podium.domain.log.tree import Frontier, inclusion_plan
from podium.domain.matches.export import Proof

SIGNER = Signer("podium.test/log", bytes(range(32)))


def proof_of(leaf, signer=SIGNER, before=5, after=5):
    """The proof of a leaf's text in a signed log that has other leaves on both sides of it."""
    leaves = [b"earlier"] * before + [leaf.encode()] + [b"later"] * after
    frontier, stored = Frontier().append(leaves)
    hashes = inclusion_plan(before, frontier.size).hashes(stored)
    note = Checkpoint(frontier.size, frontier.root).signed_by(signer)
    return Proof(before, frontier.size, tuple(h.hex() for h in hashes), note, signer.key.text)
