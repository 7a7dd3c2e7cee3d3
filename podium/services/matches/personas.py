"""Who fills a listed match's historical seats. Only its game knows, so no projection holds it."""

from collections.abc import Mapping

from cachetools import LRUCache

from podium.domain.matches.game import Persona
from podium.domain.matches.seats import HistoricalSeat
from podium.projections.match_list import Listing
from podium.services.matches.match_store import MatchStore
from podium.services.refusals import UnknownRules
from podium.services.storage.damage import DamagedRecord

_CAPACITY = 2000


class Personas:
    def __init__(self, store: MatchStore) -> None:
        self._store = store
        self._known: LRUCache[str, Mapping[int, Persona | None]] = LRUCache(_CAPACITY)

    def forget(self) -> None:
        self._known.clear()

    async def of(self, listing: Listing) -> Mapping[int, Persona | None]:
        """By seat. Empty before the start, and if this node cannot replay the match."""
        seats = [n for n, s in enumerate(listing.created.seats) if isinstance(s, HistoricalSeat)]
        if not seats or listing.start_seq is None:
            return {}
        if (known := self._known.get(listing.id)) is None:
            try:
                match = (await self._store.at(listing.id, listing.start_seq)).match
            except (UnknownRules, DamagedRecord):
                return {}
            known = {seat: match.edition.persona(match.state, seat) for seat in seats}
            self._known[listing.id] = known
        return known
