"""Matches replayed from the ledger, behind a cache that is only ever a guess."""

from collections.abc import AsyncIterator

import msgspec
from cachetools import LRUCache

from podium.domain.ledger.entry import Entry, match_stream, stream_id
from podium.domain.matches.commands import MatchCreated
from podium.domain.matches.match import Match, MatchEntry, apply, entry_decoder, unopened
from podium.domain.records import Record
from podium.domain.refusals import NotFound
from podium.domain.registry import Registry
from podium.services.refusals import UnknownRules
from podium.services.storage.content_store import ContentStore
from podium.services.storage.ledger import LAST_SEQ, Ledger, Stored


class Snapshot(Record, frozen=True):
    """A match just after one of its entries."""

    match: Match
    entry: MatchEntry
    position: int

    @property
    def seq(self) -> int:
        return self.entry.seq

    def then(self, stored: Stored) -> "Snapshot":
        return _after(self.match, stored)


class _Rules(msgspec.Struct):
    game: str
    rules: int


_decode_opening = msgspec.json.Decoder(Entry[_Rules, msgspec.Raw]).decode


class MatchStore:
    def __init__(
        self, ledger: Ledger, content: ContentStore, registry: Registry, capacity: int
    ) -> None:
        self._ledger = ledger
        self._content = content
        self._registry = registry
        self._cache: LRUCache[str, Snapshot] = LRUCache(capacity)

    def guess(self, match_id: str) -> Snapshot | None:
        return self._cache.get(match_id)

    def remember(self, snapshot: Snapshot) -> None:
        match_id = snapshot.match.id
        known = self._cache.get(match_id)
        if known is None or known.seq <= snapshot.seq:
            self._cache[match_id] = snapshot

    async def current(self, match_id: str) -> Snapshot:
        if snapshot := self.guess(match_id):
            if (missed := await self._ledger.since(snapshot.match.head)) is not None:
                for stored in missed:
                    snapshot = snapshot.then(stored)
                    self.remember(snapshot)
                return snapshot
            # The database has been restored from a backup that is older than the cached match.
            self._cache.pop(match_id, None)
        snapshot = await self.at(match_id, LAST_SEQ)
        self.remember(snapshot)
        return snapshot

    async def at(self, match_id: str, seq: int) -> Snapshot:
        """The match after entry `seq`, or after its last entry if there are fewer."""
        last = None
        async for snapshot in self.history(match_id, until=seq):
            last = snapshot
        if last is None:
            raise NotFound("There is no such match.")
        return last

    async def history(self, match_id: str, until: int = LAST_SEQ) -> AsyncIterator[Snapshot]:
        match = None
        async for chunk in self._ledger.read(match_stream(match_id), until=until):
            for stored in chunk:
                snapshot = _after(match or await self._unopened(stored), stored)
                match = snapshot.match
                yield snapshot

    async def _unopened(self, first: Stored) -> Match:
        opening = _decode_opening(first.sealed.body)
        game, rules = opening.command.game, opening.command.rules
        edition = self._registry.find(game, rules)
        if edition is None:
            raise UnknownRules(game, rules)
        created = msgspec.json.decode(opening.events[0], type=MatchCreated)
        content = await self._content.prepared(edition, created.content)
        assert first.seed is not None
        return unopened(stream_id(opening.stream), edition, created, content, first.seed)


def _after(match: Match, stored: Stored) -> Snapshot:
    entry = entry_decoder(match.edition).decode(stored.sealed.body)
    return Snapshot(apply(match, entry, stored.sealed.hash), entry, stored.position)
