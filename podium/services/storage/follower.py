"""Feeds the ledger to the projections, by position, and makes them again on request."""

import asyncio
from collections.abc import Callable, Mapping, Sequence

from podium.domain.refusals import Malformed
from podium.domain.rulings.rulings import RULINGS
from podium.projections.projection import Connection, Projection
from podium.services.refusals import Unavailable
from podium.services.runtime.background import Bell, repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database, patient_connection
from podium.services.storage import checkpoints, ledger
from podium.services.storage.checkpoints import Progress
from podium.services.storage.tail import Batch, Tail, checkpointed_batch

_POLL_SECONDS = 0.25
_PATIENCE_SECONDS = 3


class Follower:
    def __init__(self, database: Database, projections: Sequence[Projection]) -> None:
        self._database = database
        self._projections = projections
        self._names = [projection.name for projection in projections]
        self._wake = asyncio.Event()
        self._progress = Batcher(self._read_progress)
        # Every projection is known to have come this far. The bell rings when that moves.
        self.position = 0
        self.advanced = Bell()

    async def prepare(self) -> None:
        await checkpoints.register(self._database, self._names)

    async def run(self) -> None:
        await repeat("projections", self._catch_up, _POLL_SECONDS, self._wake)

    async def settle(self, min_position: int | None = None) -> int:
        """Waits until the projections show all that was committed before the call.

        If that takes too long, only a caller who named a position that is still missing is refused.
        Returns a position up to which the projections lack nothing.
        """
        checkpoint, milestone, last = await self._progress.submit(None)
        if min_position is not None and min_position > last:
            raise Malformed(f"`min_position` is beyond the ledger's last position, {last}.")
        if checkpoint >= milestone:
            return last
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while self.position < milestone:
                    self._wake.set()
                    await self.advanced.wait()
        except TimeoutError:
            if min_position is not None and await self._lacks(min_position):
                detail = "The lists have not reached that position yet: try again shortly."
                raise Unavailable("catching_up", detail) from None
            return self.position
        return last

    async def settle_with_rulings(self, min_position: int | None) -> None:
        """A ruling has no reply to give its position, so whoever names one waits for them all."""
        if min_position is not None:
            min_position = max(min_position, await ledger.position_of(self._database, RULINGS))
        await self.settle(min_position)

    async def lag(self) -> int:
        """Positions between the slowest projection and the last entry that it needs."""
        checkpoint, milestone, _ = await self._progress.submit(None)
        return max(0, milestone - checkpoint)

    async def _lacks(self, position: int) -> bool:
        """Most entries change no projection, so a checkpoint short of them may lack nothing."""
        missing = await ledger.entries_between(
            self._database, after=self.position, until=position, limit=1, only_milestones=True
        )
        return bool(missing)

    async def _read_progress(self, askers: list[None]) -> list[Progress]:
        progress = await checkpoints.progress(self._database, self._names)
        self._reached(progress.checkpoint)
        return [progress] * len(askers)

    async def _catch_up(self) -> None:
        while await self.lag():
            async with (
                self._database.connection() as connection,
                checkpointed_batch(connection, self._names) as (batch, positions),
            ):
                await _apply(connection, self._projections, batch, positions)

    def _reached(self, position: int) -> None:
        if position != self.position:
            self.position = position
            self.advanced.ring()


async def rebuild(
    url: str, projections: Sequence[Projection], report: Callable[[int], None] = lambda _: None
) -> int:
    """Makes the projections again while the service runs, and returns the position reached.

    Temporary tables shadow the real ones, so readers see the old rows until one commit swaps them.
    """
    tables = [table for projection in projections for table in projection.tables]
    names = [projection.name for projection in projections]
    async with patient_connection(url) as connection:
        schema = await connection.fetchval("select quote_ident(current_schema())")
        for table in tables:
            await connection.execute(f"create temp table {table} (like {table} including all)")
        await connection.execute("set enable_seqscan = off")
        tail = Tail(connection)

        async def apply_next() -> bool:
            async with tail.next_batch() as batch:
                await _apply(connection, projections, batch, dict.fromkeys(names, tail.position))
            return batch.full

        while await apply_next():
            report(tail.position)
        async with connection.transaction():
            await checkpoints.lock(connection, names)
            while await apply_next():
                pass
            for table in tables:
                await connection.execute(f"delete from {schema}.{table}")
                await connection.execute(f"insert into {schema}.{table} table pg_temp.{table}")
            await checkpoints.save(connection, names, tail.position)
    return tail.position


async def _apply(
    connection: Connection,
    projections: Sequence[Projection],
    batch: Batch,
    positions: Mapping[str, int],
) -> None:
    entries = batch.recorded()
    for projection in projections:
        if new := [entry for entry in entries if entry.position > positions[projection.name]]:
            await projection.apply(connection, new)
