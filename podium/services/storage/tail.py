"""Follows the ledger's tail: the entries of every stream, in the order of their positions.

Positions commit in order and without gaps, because `append_entries` holds a lock until its commit.
A reader therefore needs to remember only one number, its checkpoint, to miss nothing.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Literal

from podium.domain.records import Record
from podium.projections.projection import Connection, Recorded, recorded
from podium.services.storage import checkpoints, ledger
from podium.services.storage.ledger import Source, Stored

BATCH_SIZE = 500

# A milestone is any entry except one that holds only a game's own events, as most entries do.
Wanted = Literal["milestones", "all", "none"]


class Batch(Record, frozen=True):
    """The wanted entries up to the position `until`. If it is `full`, more may be waiting.

    `streams` has the last seq of each stream that grew in the same stretch, if it was asked for.
    """

    entries: Sequence[Stored]
    until: int
    full: bool
    streams: Mapping[str, int]

    def recorded(self) -> list[Recorded]:
        return [recorded(e.position, e.sealed.hash, e.sealed.body) for e in self.entries]


class Tail:
    """A reader whose checkpoint, `position`, is in memory."""

    def __init__(
        self,
        source: Source,
        position: int = 0,
        *,
        entries: Wanted = "milestones",
        streams: bool = False,
    ) -> None:
        self.position = position
        self._source = source
        self._entries = entries
        self._streams = streams

    @asynccontextmanager
    async def next_batch(self, until: int | None = None) -> AsyncIterator[Batch]:
        """Moves on only if the block succeeds, so a batch that fails is delivered again."""
        batch = await self.peek(until)
        yield batch
        self.position = batch.until

    async def peek(self, until: int | None = None) -> Batch:
        """Reads the next batch without moving on. `until` must be a position that has committed."""
        if until is None and self._streams:
            until = await ledger.last_position(self._source)
        if until is not None and until <= self.position:
            # A failover can take the ledger back, and the reader then goes back with it.
            return Batch(entries=[], until=until, full=False, streams={})
        entries = await self._read_entries(until)
        full = len(entries) == BATCH_SIZE
        if full or until is None:
            until = entries[-1].position if entries else self.position
        streams = {}
        if self._streams:
            streams = await ledger.streams_written(self._source, self.position, until)
        return Batch(entries=entries, until=until, full=full, streams=streams)

    async def _read_entries(self, until: int | None) -> list[Stored]:
        if self._entries == "none":
            return []
        return await ledger.entries_between(
            self._source,
            after=self.position,
            until=until,
            limit=BATCH_SIZE,
            only_milestones=self._entries == "milestones",
        )


@asynccontextmanager
async def checkpointed_batch(
    connection: Connection, readers: Sequence[str], *, entries: Wanted = "milestones"
) -> AsyncIterator[tuple[Batch, Mapping[str, int]]]:
    """The next batch for readers whose checkpoints are in Postgres, and where each of them stands.

    The block is one transaction, and nodes take turns at it, so what it writes through `connection`
    is written exactly once for each entry. The batch starts at the slowest reader, and the others
    skip what they have seen. Each reader must have been through `checkpoints.register`.
    """
    async with connection.transaction():
        positions = await checkpoints.lock(connection, readers)
        batch = await Tail(connection, min(positions.values()), entries=entries).peek()
        yield batch, positions
        if behind := [reader for reader in readers if positions[reader] < batch.until]:
            await checkpoints.save(connection, behind, batch.until)
