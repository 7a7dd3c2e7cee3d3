"""Finds the ruling that explains why a pool leaves its player's first grants out."""

from collections.abc import Mapping, Sequence

from podium.domain.ledger.entry import NO_HASH
from podium.domain.log.records import record_leaves_of
from podium.domain.matches.export import Revocation
from podium.domain.rulings.rulings import RULINGS, CardsRevoked, decode_entry
from podium.services.proofs.public_log import PublicLog
from podium.services.storage.ledger import Ledger


async def revocations_before(
    ledger: Ledger, records_log: PublicLog, cited: Mapping[str, Sequence[int]]
) -> dict[str, Revocation]:
    """`cited` has the seqs of the grants in each player's pool.

    A ruling revokes every grant made so far. So one that comes after the match's start covers the
    cited grants, is passed over here, and changes no export.
    """
    first_cited = {player: min(seqs) for player, seqs in cited.items() if min(seqs) > 1}
    found, previous = {}, NO_HASH
    for stored in await ledger.read_all(RULINGS) if first_cited else ():
        entry = stored.sealed
        [ruling] = decode_entry(entry.body).events
        if isinstance(ruling, CardsRevoked) and ruling.through < first_cited.get(ruling.player, 0):
            proof = await records_log.proof_of(record_leaves_of(entry)[0])
            found[ruling.player] = Revocation(entry.with_hash(), previous, proof)
        previous = entry.hash
    return found
