"""Reads the stream of rulings."""

import msgspec

from podium.domain.replies.results import ShownRuling
from podium.domain.rulings import rulings
from podium.domain.rulings.rulings import RULINGS, InForce
from podium.services.storage.ledger import LAST_SEQ, Ledger

_decode = msgspec.json.Decoder(ShownRuling).decode


class RulingReader:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._known = InForce()

    async def in_force(self) -> InForce:
        """It shows every ruling that was committed before the call, for one small query."""
        known = self._known
        new = await self._ledger.since(known.head) if known.head.seq else None
        if new is None:
            # Nothing is known yet, or a failover has taken the ledger back.
            known, new = InForce(), await self._ledger.read_all(RULINGS)
        for stored in new:
            entry = rulings.decode_entry(stored.sealed.body)
            known = rulings.apply(known, entry, stored.sealed.hash)
        self._known = known
        return known

    async def listed(self, after: int, limit: int) -> list[ShownRuling]:
        found = await self._ledger.read_all(RULINGS, after, min(after + limit, LAST_SEQ))
        return [_decode(stored.sealed.with_hash()) for stored in found]
