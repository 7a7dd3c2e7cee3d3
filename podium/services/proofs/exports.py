"""Gathers the self-contained files that an audit reads.

Every row is read afresh and nothing is replayed: a cache could hide a row that has been edited,
and judging the rows is the verifier's job.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Iterator
from functools import partial
from typing import Protocol, TypeVar

import msgspec
from msgspec.structs import replace

from podium.domain.collecting import collection
from podium.domain.ledger.entry import Sealed, match_stream, player_stream, stream_id
from podium.domain.log.leaves import leaves_of
from podium.domain.matches.commands import MatchCreated, MatchEnded, MatchStarted
from podium.domain.matches.export import (
    CollectionExport,
    ExportedMatch,
    MatchExport,
    MatchLine,
    Proof,
    in_oldest_format,
)
from podium.domain.matches.game import GrantRef
from podium.domain.records import JsonObject, Tagged
from podium.domain.refusals import NotFound, NotNow
from podium.domain.registry import Registry
from podium.projections.projection import recorded
from podium.services.proofs.enclosed_keys import keys_of_match
from podium.services.proofs.finished_matches import FinishedFilter, finished_matches
from podium.services.proofs.outlines import (
    Document,
    EnclosedMatch,
    Entries,
    Outline,
    gap_for,
    without_repeats,
)
from podium.services.proofs.public_log import PublicLog
from podium.services.proofs.revocations import revocations_before
from podium.services.runtime.database import Database
from podium.services.storage.content_store import read_pieces
from podium.services.storage.damage import damaged, noticing_damage
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import LAST_SEQ, PIECE_ENTRIES, Ledger

Event = TypeVar("Event", bound=Tagged)
T = TypeVar("T")


class Turn(Protocol):
    """Does a short piece of reading when its turn comes."""

    async def __call__(self, work: Callable[[], Awaitable[T]]) -> T: ...


async def at_once(work: Callable[[], Awaitable[T]]) -> T:
    return await work()


class Exports:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        follower: Follower,
        registry: Registry,
        log: PublicLog,
        records_log: PublicLog,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._follower = follower
        self._registry = registry
        self._log = log
        self._records_log = records_log

    async def of_match(self, match_id: str, turn: Turn = at_once) -> Outline:
        return await _with_proof(partial(self._match, match_id), turn)

    async def of_collection(self, player: str, turn: Turn = at_once) -> Outline:
        return await _with_proof(partial(self._collection, player), turn)

    async def pieces(self, outline: Outline) -> AsyncGenerator[bytes]:
        """Together they are the export's JSON."""
        for part in outline.parts():
            match part:
                case Document(digest):
                    async for piece in read_pieces(self._database, digest):
                        yield piece
                case Entries(_, seq):
                    for after in range(0, seq, PIECE_ENTRIES):
                        yield b"," * (after > 0) + await self._entries(part, after)
                case EnclosedMatch(match_id):
                    async for piece in self.pieces(await self._match(match_id, wait=False)):
                        yield piece
                case bytes():
                    yield part

    async def whole(self, outline: Outline) -> bytes:
        return b"".join([piece async for piece in self.pieces(outline)])

    async def of_finished(
        self, wanted: FinishedFilter, min_position: int | None, content_once: bool = False
    ) -> AsyncGenerator[bytes]:
        """Lines for the matches that have finished by now, in pieces. A refusal comes first."""
        await self._follower.settle(min_position)
        position = await self._log.settle()
        await self._follower.settle(position)
        return self._lines(wanted, position, set() if content_once else None)

    async def _match(self, match_id: str, wait: bool) -> Outline:
        try:
            export = await self._with_gaps(match_id, wait)
        except (msgspec.MsgspecError, ValueError) as error:
            raise damaged(match_stream(match_id), None, error) from error
        proofs = [key.proof for key in export.keys or ()]
        if export.match.result:
            proofs.append(export.proof)
        return Outline(export.format, msgspec.json.encode(export), None in proofs)

    async def _collection(self, player: str, wait: bool) -> Outline:
        export = await self._collection_with_gaps(player, LAST_SEQ, wait)
        lacks_proof = bool(export.cards) and export.proof is None
        return Outline(export.format, msgspec.json.encode(export), lacks_proof)

    async def _collection_with_gaps(self, player: str, until: int, wait: bool) -> CollectionExport:
        stream = player_stream(player)
        entries = [stored.sealed for stored in await self._ledger.read_all(stream, until=until)]
        with noticing_damage(stream):
            commands = [collection.decode_entry(each.body).command for each in entries]
        content = _documents(command.content for command in commands)
        proof = await self._proof(entries[-1], wait) if entries else None
        export = collection.export_collection(player, entries, content, proof)
        return replace(export, entries=tuple(gap_for(Entries(stream, e.seq)) for e in entries[-1:]))

    async def _with_gaps(self, match_id: str, wait: bool) -> MatchExport:
        stream = match_stream(match_id)
        last, ended = await self._ending(stream)
        [first] = await self._ledger.read_all(stream, until=1)
        [created] = _events(first.sealed, MatchCreated)
        proof = await self._proof(last, wait)
        cited = await self._cited_by_player(created, stream)
        # A grant's leaf comes before the match's, so it needs no wait of its own.
        collections = {p: await self._collection_with_gaps(p, max(cited[p]), False) for p in cited}
        revocations = await revocations_before(self._ledger, self._records_log, cited)
        export = MatchExport(
            "podium-match/1",
            ExportedMatch(match_id, created.game, created.rules, last.seq, last.hash, ended.result),
            (first.seed or b"").hex(),
            _documents(created.content.values()),
            (gap_for(Entries(stream, last.seq)),),
            collections,
            proof,
            revocations or msgspec.UNSET,
            await keys_of_match(self._ledger, self._records_log, stream) or msgspec.UNSET,
        )
        return in_oldest_format(export, created, last)

    async def _lines(
        self, wanted: FinishedFilter, last_position: int, sent: set[str] | None
    ) -> AsyncGenerator[bytes]:
        async for page in finished_matches(self._database, wanted, last_position):
            for ending in page:
                position = None if wanted.after is None else ending.position
                outline = await self._line(ending.match, position, sent)
                async for piece in self.pieces(outline):
                    yield piece
                yield b"\n"
            # This ends the reader's turn, which a filter that matches nothing would never do.
            yield b""

    async def _line(self, match_id: str, position: int | None, sent: set[str] | None) -> Outline:
        export = await self._with_gaps(match_id, wait=False)
        if sent is not None:
            export = without_repeats(export, sent)
        line = export if position is None else MatchLine("podium-match-line/1", position, export)
        return Outline(line.format, msgspec.json.encode(line))

    async def _entries(self, gap: Entries, after: int) -> bytes:
        found = await self._ledger.read_all(gap.stream, after, min(gap.seq, after + PIECE_ENTRIES))
        # If rows have been deleted the file must still be JSON, for a verifier to say what is lost.
        return b",".join(stored.sealed.with_hash() for stored in found) or b"null"

    async def _ending(self, stream: str) -> tuple[Sealed, MatchEnded]:
        last = await self._ledger.last_entry(stream)
        if last is None:
            raise NotFound("There is no such match.")
        for ended in _events(last, MatchEnded):
            return last, ended
        detail = "An export holds the seed, so it is given once the match is over."
        raise NotNow("match_not_over", detail)

    async def _proof(self, entry: Sealed, wait: bool) -> Proof | None:
        leaves = leaves_of(entry)
        return await self._log.proof_of(leaves[-1], wait) if leaves else None

    async def _cited_by_player(self, created: MatchCreated, stream: str) -> dict[str, list[int]]:
        """The seqs of the grants behind the match's pools."""
        start = await self._ledger.first_with(stream, "match.started")
        cited: dict[str, list[int]] = {}
        for started in _events(start, MatchStarted) if start else ():
            for grant in self._grants_in(created, started):
                cited.setdefault(stream_id(grant.stream), []).append(grant.seq)
        return cited

    def _grants_in(self, created: MatchCreated, started: MatchStarted) -> Iterable[GrantRef]:
        if (edition := self._registry.find(created.game, created.rules)) is None:
            return cited_grants(started.facts)
        pools = edition.pools(msgspec.convert(started.facts, edition.schemas.facts))
        return [grant for pool in pools for grant in pool.grants]


async def _with_proof(outline: Callable[[bool], Awaitable[Outline]], turn: Turn) -> Outline:
    """A turn may wait only for the database, so the brief wait for a proof comes after it."""
    first = await turn(lambda: outline(False))
    return await outline(True) if first.lacks_proof else first


def _documents(digests: Iterable[str]) -> dict[str, JsonObject]:
    return {digest: gap_for(Document(digest)) for digest in sorted(digests)}


def cited_grants(facts: object) -> Iterator[GrantRef]:
    """Without a game's rules, the grants behind its pools are known by their shape."""
    match facts:
        case {"stream": str(stream), "seq": int(seq), "hash": str(entry_hash)}:
            if stream == player_stream(stream_id(stream)):
                yield GrantRef(stream, seq, entry_hash)
        case dict() | list():
            for part in facts.values() if isinstance(facts, dict) else facts:
                yield from cited_grants(part)


def _events(entry: Sealed, kind: type[Event]) -> list[Event]:
    return recorded(0, entry.hash, entry.body).events_of(kind)
