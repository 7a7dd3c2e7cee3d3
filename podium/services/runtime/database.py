"""Connections to Postgres. When it is away, every call soon raises `Unavailable`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.resources import files
from typing import Any

import asyncpg

from podium.projections.projection import Connection
from podium.services.refusals import Unavailable, overloaded
from podium.services.runtime.connecting import Connector, Line, NoServer
from podium.services.runtime.database_url import read_database_url
from podium.services.runtime.database_watch import DatabaseWatch, away, cannot_commit, full
from podium.services.runtime.logs import log, warn_seldom
from podium.services.runtime.server_state import StateReader

_CONNECT_SECONDS = 2
_QUERY_SECONDS = 5
MIGRATION_LOCK = 7002
# Postgres is there, and has a reason to refuse that its operator should hear.
_REFUSED = (
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.LockNotAvailableError,
    asyncpg.PostgresIOError,
)
_AWAY = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    *_REFUSED,
)
_BRISK = {
    # A node that freezes inside a transaction must not hold the ledger's lock for long.
    "idle_in_transaction_session_timeout": "10s",
    # A backend does not notice that its client has given up, so it has to give up by itself.
    "lock_timeout": f"{_QUERY_SECONDS - 0.5}s",
    "statement_timeout": f"{_QUERY_SECONDS + 1}s",
}
_PATIENT = dict.fromkeys(_BRISK, "0")


class Database:
    def __init__(self, url: str, connections: int) -> None:
        connect = partial(Connector(url, _BRISK).connect, query_seconds=_QUERY_SECONDS)
        self.watch = DatabaseWatch(connect, self._abandon_connections)
        self._pool = asyncpg.create_pool(
            min_size=0,
            max_size=connections,
            connect=self._connect,
            reset=_keep_session,
        )
        self._in_use: set[Connection] = set()

    async def __aenter__(self) -> "Database":
        await self._pool
        return self

    async def __aexit__(self, *_: object) -> None:
        self.watch.stop()
        self._pool.terminate()

    async def check(self) -> None:
        """Raises `Unavailable` unless Postgres answers and can commit, however busy the pool is."""
        if refuse := self.watch.hanging or await self.watch.trouble():
            raise refuse()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        if self.watch.hanging:
            raise self.watch.hanging()
        try:
            # The pool's own time limit would start a task for each query.
            async with asyncio.timeout(_CONNECT_SECONDS):
                connection = await self._pool.acquire()
        except TimeoutError as error:
            raise (overloaded() if self.watch.answered_lately else away()) from error
        except (*_AWAY, asyncpg.PostgresError) as error:
            if isinstance(error, NoServer):
                warn_seldom("query.failed", reason=str(error))
            raise away() from error
        self._in_use.add(connection)
        try:
            try:
                yield connection
            except (TimeoutError, asyncpg.ReadOnlySQLTransactionError):
                # The server is not answering, or is no longer the primary: connect anew.
                connection.terminate()
                raise
            finally:
                try:
                    await self._pool.release(connection, timeout=_CONNECT_SECONDS)
                finally:
                    self._in_use.discard(connection)
        except _REFUSED as error:
            warn_seldom("query.failed", reason=str(error))
            if isinstance(error, asyncpg.DiskFullError):
                self.watch.disk_full = True
                raise full() from error
            raise cannot_commit() from error
        except _AWAY as error:
            warn_seldom("query.failed", reason=str(error) or "no answer")
            raise (self.watch.hanging or away)() from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    async def fetch(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def row(self, query: str, *arguments: object) -> asyncpg.Record | None:
        rows = await self.fetch(query, *arguments)
        return rows[0] if rows else None

    async def value(self, query: str, *arguments: object) -> Any:
        row = await self.row(query, *arguments)
        return row[0] if row else None

    async def _connect(self, *_: object, **__: object) -> Line:
        """Those who were waiting for the pool when it was abandoned must not fill it again."""
        if self.watch.hanging:
            raise self.watch.hanging()
        return await self.watch.connect()

    async def _abandon_connections(self) -> None:
        """Fails the queries that wait on a silent server. Idle connections may be dead too."""
        for connection in list(self._in_use):
            with suppress(asyncpg.InterfaceError):
                connection.terminate()
        await self._pool.expire_connections()


async def _keep_session(connection: object) -> None:
    """Skips the pool's reset query, a round trip for each use; we leave no session state."""


def open_database(url: str, connections: int = 4) -> Database:
    """For an `async with` block. It connects only when it is first used."""
    return Database(url, connections)


def patient_connector(url: str, *, writing: bool = True) -> Connector:
    return Connector(url, _PATIENT, writing=writing)


@asynccontextmanager
async def patient_connection(source: str | Connector) -> AsyncIterator[Connection]:
    """A connection of its own with no time limit on queries, for migrations and rebuilds."""
    connector = patient_connector(source) if isinstance(source, str) else source
    try:
        connection = await connector.connect(check_pooling=True, query_seconds=None)
    except NoServer as error:
        detail = f"Cannot connect to Postgres: {error}. Check PODIUM_DATABASE_URL."
        raise Unavailable("database_away", detail) from error
    try:
        if connector.writing and (await StateReader().read(connection)).awaits_standby:
            detail = (
                "Postgres's commits are waiting for a synchronous standby. Bring that back, or"
                " change synchronous_standby_names."
            )
            raise Unavailable("database_away", detail)
        yield connection
    except (asyncpg.InsufficientPrivilegeError, asyncpg.InvalidSchemaNameError) as error:
        detail = (
            f"Postgres refused: {_first_line(error)}. Connect as the owner of the database and of"
            " Podium's tables, or have the owner run: GRANT USAGE, CREATE ON SCHEMA public TO ROLE."
        )
        raise Unavailable("database_away", detail) from error
    except _REFUSED as error:
        raise Unavailable("database_away", f"Postgres refused: {_first_line(error)}.") from error
    except (*_AWAY, asyncpg.PostgresError) as error:
        if not connection.is_closed():
            raise
        detail = "The connection to Postgres was lost before the work was done: try again."
        raise Unavailable("database_away", detail) from error
    finally:
        connection.terminate()


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


async def migrate(url: str) -> None:
    scripts = sorted((files("podium.services") / "migrations").iterdir(), key=lambda s: s.name)
    for option in read_database_url(url).not_honoured:
        log.warning("database.option_ignored", option=option)
    async with patient_connection(url) as connection, connection.transaction():
        if (encoding := await connection.fetchval("show server_encoding")) != "UTF8":
            raise Unavailable(
                "not_utf8", f"The database's encoding is {encoding}; it must be UTF8."
            )
        await connection.execute("select pg_advisory_xact_lock($1)", MIGRATION_LOCK)
        # `if not exists` would need the right to create tables even when there is nothing to do.
        if not await connection.fetchval("select to_regclass('migrations') is not null"):
            await connection.execute("create table migrations (name text primary key)")
        done = {row["name"] for row in await connection.fetch("select name from migrations")}
        for script in scripts:
            if script.name.endswith(".sql") and script.name not in done:
                await connection.execute(script.read_text(encoding="utf-8"))
                await connection.execute("insert into migrations values ($1)", script.name)
