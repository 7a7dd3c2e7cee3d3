"""Tells a Postgres that cannot serve from one that is only busy, and notices when it goes back."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

import asyncpg

from podium.services.refusals import Unavailable
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.connecting import Line
from podium.services.runtime.logs import log
from podium.services.runtime.server_state import ServerState, StateReader

# Patience is counted in ticks, so that a stall of our own process uses up only one.
_TICK_SECONDS = 0.25
_PATIENT_TICKS = 8
_LATELY_SECONDS = 1
# This fills a megabyte of a temporary table, which is hardly written to the WAL, and frees it.
_TRY_FOR_ROOM = "begin; create temp table room as select generate_series(1, 30000); rollback"

away = partial(Unavailable, "database_away", "The database is not answering: try again shortly.")
full = partial(Unavailable, "database_full", "The database's disk is full: try again later.")
cannot_commit = partial(
    Unavailable, "database_away", "The database cannot commit now: try again shortly."
)
Refuse = Callable[[], Unavailable]


class DatabaseWatch:
    """Asks over a connection of its own, which neither a lock nor a full pool can hold up."""

    def __init__(
        self, connect: Callable[[], Awaitable[Line]], abandon_pool: Callable[[], Awaitable[None]]
    ) -> None:
        self._connect = connect
        self._abandon_pool = abandon_pool
        self._connection: Line | None = None
        self._checks = Batcher(self._check)
        self._asking: asyncio.Task[tuple[Refuse | None, str]] | None = None
        self._reader = StateReader()
        self._state: ServerState | None = None
        self._trouble: Refuse | None = None
        self._checked_at = 0.0
        # While this is set, a query would only hang, so each is refused at once.
        self.hanging: Refuse | None = None
        # Whoever meets a full disk sets this, and the watch clears it when there is room.
        self.disk_full = False
        # These are called when commits may have been lost: after a failover, or a restore.
        self.on_new_timeline: list[Callable[[], None]] = []

    @property
    def answered_lately(self) -> bool:
        return not self._trouble and time.monotonic() - self._checked_at < _LATELY_SECONDS

    @property
    def identity(self) -> str:
        """Names the database that the last connection reached."""
        assert self._state is not None
        return self._state.identity

    async def trouble(self) -> Refuse | None:
        return await self._checks.submit(None)

    async def connect(self) -> Line:
        """A new timeline is noticed here, before anything is read from it."""
        connection = await self._connect()
        try:
            await self._observe(connection)
        except BaseException:
            connection.terminate()
            raise
        return connection

    def stop(self) -> None:
        if self._asking:
            self._asking.cancel()
        self._hang_up()

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.terminate()
            self._connection = None

    async def _observe(self, connection: Line) -> ServerState:
        earlier = self._state
        state = await self._reader.read(connection)
        known = self._state
        if known and known is not earlier and known.continues(state):
            # A later answer has overtaken this one.
            return state
        self._state = state
        if known and not state.continues(known):
            log.warning("database.new_timeline")
            if connection is not self._connection:
                self._hang_up()
            await self._abandon_pool()
            for forget in self.on_new_timeline:
                forget()
        return state

    async def _check(self, askers: list[None]) -> list[Refuse | None]:
        asking = self._asking = asyncio.create_task(self._ask())
        try:
            for _ in range(_PATIENT_TICKS):
                await asyncio.wait([asking], timeout=_TICK_SECONDS)
                if asking.done():
                    break
            silent = not asking.done()
            trouble, reason = (away, "no answer") if silent else asking.result()
        finally:
            asking.cancel()
        if silent:
            self._hang_up()
        # Postgres keeps a backend that waits for a standby even when its client has gone. More
        # queries would add more such backends, until it had room for no connection at all.
        self.hanging = trouble if silent or trouble is cannot_commit else None
        if self.hanging:
            await self._abandon_pool()
        self._note(trouble, reason)
        return [trouble] * len(askers)

    async def _ask(self) -> tuple[Refuse | None, str]:
        """One lost connection proves nothing, so a new one is tried before complaining."""
        while True:
            fresh = self._connection is None
            try:
                connection = self._connection = self._connection or await self.connect()
                state = await self._observe(connection)
                if state.read_only:
                    raise ConnectionError("it is read-only")
                if state.awaits_standby:
                    return cannot_commit, "commits are waiting for a synchronous standby"
                if self.disk_full:
                    await self._try_for_room(connection)
            except asyncpg.DiskFullError as error:
                self._hang_up()
                return full, str(error)
            except Exception as error:
                self._hang_up()
                if fresh:
                    return away, str(error) or type(error).__name__
            else:
                return None, ""

    async def _try_for_room(self, connection: Line) -> None:
        try:
            await connection.execute(_TRY_FOR_ROOM)
        except asyncpg.InsufficientPrivilegeError:
            # A role that may not make temporary tables is left to find out by its next write.
            await connection.execute("rollback")
        self.disk_full = False

    def _note(self, trouble: Refuse | None, reason: str) -> None:
        if trouble and trouble is not self._trouble:
            log.warning("database.away", reason=reason)
        elif self._trouble and not trouble:
            log.info("database.back")
        self._trouble, self._checked_at = trouble, time.monotonic()
