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
from podium.services.storage.damage import damaged
from podium.services.storage.ledger import LAST_SEQ, Ledger, Stored

# A match is kept as it stood after every so many entries, so that its past is a short replay.
KEYFRAME_EVERY = 16
# A 12-car race's takes about 4 KB beside its neighbours.
_KEYFRAMES = 8192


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
        self._keyframes: LRUCache[tuple[str, int], Match] = LRUCache(_KEYFRAMES)

    def guess(self, match_id: str) -> Snapshot | None:
        return self._cache.get(match_id)

    def forget(self) -> None:
        self._cache.clear()
        self._keyframes.clear()

    def remember(self, snapshot: Snapshot) -> None:
        match_id = snapshot.match.id
        known = self._cache.get(match_id)
        if known is None or known.seq <= snapshot.seq:
            self._cache[match_id] = snapshot
            self._keep_if_keyframe(snapshot.match)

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
        async for snapshot in self.history(match_id, after=seq, until=seq):
            last = snapshot
        if last is None:
            raise NotFound("There is no such match.")
        return last

    async def history(
        self, match_id: str, after: int = 0, until: int = LAST_SEQ
    ) -> AsyncIterator[Snapshot]:
        """The match after each entry. It begins at a keyframe, so some may be before `after`."""
        match = keyframe = self._keyframe_by(match_id, min(after, until))
        # The keyframe's own entry is read again, to be sure that the ledger still holds it.
        start = keyframe.head.seq - 1 if keyframe else 0
        async for chunk in self._ledger.read(match_stream(match_id), start, until):
            if keyframe and chunk[0].sealed.hash != keyframe.head.hash:
                break
            for stored in chunk:
                if keyframe:
                    snapshot = Snapshot(keyframe, _entry_in(keyframe, stored), stored.position)
                else:
                    snapshot = _after(match or await self._unopened(stored), stored)
                match, keyframe = snapshot.match, None
                self._keep_if_keyframe(match)
                yield snapshot
        if keyframe:
            # The database has been restored, and any keyframe may be of a past that it has lost.
            self._keyframes.clear()
            async for snapshot in self.history(match_id, until=until):
                yield snapshot

    def _keep_if_keyframe(self, match: Match) -> None:
        if match.head.seq % KEYFRAME_EVERY == 0:
            self._keyframes[match.id, match.head.seq] = match

    def _keyframe_by(self, match_id: str, seq: int) -> Match | None:
        # With no cached present the match's length is unknown, and it is replayed from its start.
        present = self.guess(match_id)
        seq = min(seq, present.seq if present else 0)
        for earlier in range(seq - seq % KEYFRAME_EVERY, 0, -KEYFRAME_EVERY):
            if keyframe := self._keyframes.get((match_id, earlier)):
                return keyframe
        return None

    async def _unopened(self, first: Stored) -> Match:
        try:
            opening = _decode_opening(first.sealed.body)
            created = msgspec.json.decode(opening.events[0], type=MatchCreated)
            if first.seed is None:
                raise ValueError("The first entry has no seed.")
        except (msgspec.MsgspecError, IndexError, ValueError) as error:
            raise damaged(first.sealed.stream, 1, error) from error
        game, rules = opening.command.game, opening.command.rules
        edition = self._registry.find(game, rules)
        if edition is None:
            raise UnknownRules(game, rules)
        content = await self._content.prepared(edition, created.content)
        return unopened(stream_id(opening.stream), edition, created, content, first.seed)


def _entry_in(match: Match, stored: Stored) -> MatchEntry:
    try:
        return entry_decoder(match.edition).decode(stored.sealed.body)
    except msgspec.MsgspecError as error:
        raise damaged(stored.sealed.stream, stored.sealed.seq, error) from error


def _after(match: Match, stored: Stored) -> Snapshot:
    entry = _entry_in(match, stored)
    try:
        return Snapshot(apply(match, entry, stored.sealed.hash), entry, stored.position)
    except Exception as error:
        # A game trusts its own events, so a changed one can make it fail in any way.
        raise damaged(stored.sealed.stream, stored.sealed.seq, error) from error
