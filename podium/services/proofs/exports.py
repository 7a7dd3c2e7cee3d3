"""Gathers the self-contained files that an audit reads.

Every row is read afresh and nothing is replayed: a cache could hide a row that has been edited,
and judging the rows is the verifier's job.
"""

from collections.abc import AsyncGenerator, Sequence
from typing import TypeVar

import msgspec

from podium.domain.collecting import collection
from podium.domain.ledger.entry import Sealed, match_stream, player_stream, stream_id
from podium.domain.log.leaves import leaves_of
from podium.domain.matches.commands import MatchCreated, MatchEnded, MatchStarted
from podium.domain.matches.export import (
    CollectionExport,
    ExportedMatch,
    MatchExport,
    Proof,
    match_format,
)
from podium.domain.records import Tagged
from podium.domain.refusals import NotFound, NotNow
from podium.domain.registry import Registry
from podium.projections.projection import recorded
from podium.services.proofs.finished_matches import FinishedFilter, finished_matches
from podium.services.proofs.public_log import PublicLog
from podium.services.refusals import UnknownRules
from podium.services.runtime.database import Database
from podium.services.storage.content_store import read_documents
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import LAST_SEQ, Ledger

Event = TypeVar("Event", bound=Tagged)


class Exports:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        follower: Follower,
        registry: Registry,
        log: PublicLog,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._follower = follower
        self._registry = registry
        self._log = log

    async def of_match(self, match_id: str, wait: bool = True) -> MatchExport:
        """With `wait`, it waits briefly for its proofs."""
        ended = await self._ending(match_id)
        stored = await self._ledger.read_all(match_stream(match_id))
        entries, seed = [each.sealed for each in stored], stored[0].seed or b""
        [created], last = _events(entries[0], MatchCreated), entries[-1]
        proof = await self._proof(last, wait)
        collections = await self._collections_behind(created, entries)
        return MatchExport(
            match_format(collections, last, ended.result),
            ExportedMatch(match_id, created.game, created.rules, last.seq, last.hash, ended.result),
            seed.hex(),
            await read_documents(self._database, created.content.values()),
            tuple(entry.with_hash() for entry in entries),
            collections,
            proof,
        )

    async def of_collection(
        self, player: str, until: int = LAST_SEQ, wait: bool = True
    ) -> CollectionExport:
        found = await self._ledger.read_all(player_stream(player), until=until)
        entries = [stored.sealed for stored in found]
        digests = {collection.decode_entry(entry.body).command.content for entry in entries}
        proof = await self._proof(entries[-1], wait) if entries else None
        return collection.export_collection(
            player, entries, await read_documents(self._database, digests), proof
        )

    async def of_finished(
        self, wanted: FinishedFilter, min_position: int | None
    ) -> AsyncGenerator[MatchExport]:
        """The matches that have finished by now, oldest first. A refusal comes before any."""
        await self._follower.settle(min_position)
        position = await self._log.settle()
        await self._follower.settle(position)
        return self._each_finished(wanted, position)

    async def _each_finished(
        self, wanted: FinishedFilter, last_position: int
    ) -> AsyncGenerator[MatchExport]:
        async for match_id in finished_matches(self._database, wanted, last_position):
            yield await self.of_match(match_id, wait=False)

    async def _ending(self, match_id: str) -> MatchEnded:
        last = await self._ledger.last_entry(match_stream(match_id))
        if last is None:
            raise NotFound("There is no such match.")
        for ended in _events(last, MatchEnded):
            return ended
        detail = "An export holds the seed, so it is given once the match is over."
        raise NotNow("match_not_over", detail)

    async def _proof(self, entry: Sealed, wait: bool) -> Proof | None:
        leaves = leaves_of(entry)
        return await self._log.proof_of(leaves[-1], wait) if leaves else None

    async def _collections_behind(
        self, created: MatchCreated, entries: Sequence[Sealed]
    ) -> dict[str, CollectionExport]:
        started = next((e for entry in entries for e in _events(entry, MatchStarted)), None)
        if started is None:
            return {}
        edition = self._registry.find(created.game, created.rules)
        if edition is None:
            raise UnknownRules(created.game, created.rules)
        collections = {}
        for pool in edition.pools(msgspec.convert(started.facts, edition.schemas.facts)):
            if last := max(pool.grants, key=lambda grant: grant.seq, default=None):
                # A grant's leaf comes before the match's, so it needs no wait of its own.
                player = stream_id(last.stream)
                collections[player] = await self.of_collection(player, last.seq, wait=False)
        return collections


def _events(entry: Sealed, kind: type[Event]) -> list[Event]:
    return recorded(0, entry.hash, entry.body).events_of(kind)
