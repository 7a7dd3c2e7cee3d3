"""Appends to the stream of rulings, and reads it."""

from podium.domain.rulings import rulings
from podium.domain.rulings.rulings import RULINGS, InForce, Ruling, RulingEntry
from podium.projections.projection import Connection
from podium.services.clock import stamp
from podium.services.proofs import log_tree
from podium.services.storage.ledger import LedgerTransaction, Pending, Write, read_entries


async def in_force(connection: Connection) -> InForce:
    return rulings.replay(stored.sealed for stored in await read_entries(connection, RULINGS))


async def rule(transaction: LedgerTransaction, ruling: Ruling) -> RulingEntry | None:
    """Records a ruling, unless it would change nothing. It belongs at the transaction's end."""
    connection = transaction.connection
    # Rulings take turns at the log's lock. The ledger's, which stops all play, is taken last.
    await log_tree.FIRST.read_state(connection, lock=True)
    before = await in_force(connection)
    if rulings.evolve(before, ruling) == before:
        return None
    decided = rulings.decide(before, ruling, await log_tree.hold_first_log(connection), stamp())
    assert decided is not None
    entry, sealed = decided
    await transaction.append(Write([Pending(sealed, before.head.hash)]))
    return entry
