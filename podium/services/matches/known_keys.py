"""Finds what the referee needs to judge a signature, mostly without asking Postgres."""

from cachetools import LRUCache

from podium.domain.matches.match import Match
from podium.domain.matches.signatures import Known
from podium.domain.signing import jws, keys
from podium.services.runtime.bus import Bus
from podium.services.storage.ledger import Ledger

_RETIRED = "retired keys"
_KEYS_REMEMBERED = 16_384


class KnownKeys:
    """A key is looked up once in each match that is in play.

    If news of its retirement is lost, it signs on in those matches alone, which an audit allows.
    """

    def __init__(self, ledger: Ledger, bus: Bus) -> None:
        self._ledger = ledger
        self._bus = bus
        self._in_play: LRUCache[tuple[str, str, str], bool] = LRUCache(_KEYS_REMEMBERED)
        bus.subscribe(_RETIRED, lambda notice: self.forget())

    def forget(self) -> None:
        self._in_play.clear()

    def forget_everywhere(self) -> None:
        self.forget()
        self._bus.publish(_RETIRED, b"")

    async def about(self, match: Match, actor: str, signature: str) -> Known:
        signed, head = jws.parse(signature), match.head
        seq, hashes = signed.claim.seq, {}
        if seq < head.seq:
            seen = await self._ledger.read_all(head.stream, seq - 1, seq)
            hashes = {stored.sealed.seq: stored.sealed.hash for stored in seen}
        in_use = await self._in_use(match, actor, signed.key)
        return Known([(actor, signed.key)] if in_use else [], hashes)

    async def _in_use(self, match: Match, player: str, key: str) -> bool:
        if self._in_play.get((match.id, player, key)):
            return True
        found = await self._ledger.read_all(keys.keys_stream(player))
        in_use = key in keys.replay(keys.empty_keyring(player), (e.sealed for e in found)).in_use
        if in_use and match.status == "playing":
            self._in_play[match.id, player, key] = True
        return in_use
