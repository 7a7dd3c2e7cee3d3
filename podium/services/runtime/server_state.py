"""What a node asks Postgres about itself, on each new connection and twice a second."""

import time
from typing import NamedTuple

import asyncpg

from podium.services.clock import set_clock
from podium.services.runtime.connecting import Line

_COMMON = (
    "select extract(epoch from clock_timestamp())::float8,"
    " current_setting('transaction_read_only')::boolean,"
    " exists (select from pg_stat_activity where wait_event = 'SyncRep'"
    "  and datname = current_database() and usename = session_user"
    "  and query_start < clock_timestamp() - interval '2 seconds'),"
)
_DATABASE = "(select oid::text from pg_database where datname = current_database())"
_FROM_THE_WAL = (
    f"{_COMMON} (select system_identifier from pg_control_system()) || '-' || {_DATABASE},"
    " left(pg_walfile_name(pg_current_wal_flush_lsn()), 8), pg_current_wal_flush_lsn()"
)
# Some managed servers hide their WAL. There every restart has to count as a new timeline.
_WITHOUT_THE_WAL = f"{_COMMON} {_DATABASE}, pg_postmaster_start_time()::text, 0"
_HIDDEN = (
    asyncpg.InsufficientPrivilegeError,
    asyncpg.FeatureNotSupportedError,
    asyncpg.ObjectNotInPrerequisiteStateError,
    asyncpg.UndefinedFunctionError,
)


class ServerState(NamedTuple):
    read_only: bool
    # A commit has waited for seconds for a synchronous standby.
    awaits_standby: bool
    # This outlasts a failover, and differs in a copy that was restored from a dump.
    identity: str
    timeline: str
    flushed: int

    def continues(self, earlier: "ServerState") -> bool:
        """Whether all that was committed then is sure to be there now."""
        same = (self.identity, self.timeline) == (earlier.identity, earlier.timeline)
        return same and self.flushed >= earlier.flushed


class StateReader:
    def __init__(self) -> None:
        self._query = _FROM_THE_WAL

    async def read(self, connection: Line) -> ServerState:
        """Also sets this process's clock by Postgres's."""
        asked, query = time.monotonic(), self._query
        try:
            [(reading, *state)] = await connection.fetch(query)
        except _HIDDEN:
            if query is _WITHOUT_THE_WAL:
                raise
            self._query = _WITHOUT_THE_WAL
            return await self.read(connection)
        set_clock(reading, asked=asked, answered=time.monotonic())
        return ServerState(*state)
