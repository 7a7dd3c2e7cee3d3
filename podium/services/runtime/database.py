"""Connections to Postgres. When it is away, every call soon raises `Unavailable`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.resources import files
from typing import Any

import asyncpg

from podium.projections.projection import Connection
from podium.services.refusals import Unavailable, overloaded
from podium.services.runtime.database_watch import Connect, DatabaseWatch

_CONNECT_SECONDS = 2
_QUERY_SECONDS = 5
MIGRATION_LOCK = 7002
_AWAY = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
)
_SESSION = {
    # The database refuses writes from the name `podium`, which the first release uses.
    "application_name": "podium-2",
    # A reply promises a durable commit, whatever the server's own default.
    "synchronous_commit": "on",
    "default_transaction_isolation": "read committed",
    "jit": "off",
}


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]", connect: Connect) -> None:
        self._pool = pool
        self._in_use: set[Connection] = set()
        self.watch = DatabaseWatch(connect, self._abandon_connections)

    async def check(self) -> None:
        """Raises `Unavailable` unless Postgres answers, however busy the pool is."""
        if self.watch.silent or not await self.watch.answers():
            raise _away()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        if self.watch.silent:
            raise _away()
        try:
            connection = await self._pool.acquire(timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise (overloaded() if self.watch.answered_lately else _away()) from error
        except (*_AWAY, asyncpg.PostgresError) as error:
            raise _away() from error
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
                    await self._pool.release(connection)
                finally:
                    self._in_use.discard(connection)
        except _AWAY as error:
            raise _away() from error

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

    async def _abandon_connections(self) -> None:
        """Fails the queries that wait on a silent server. Idle connections may be dead too."""
        for connection in list(self._in_use):
            with suppress(asyncpg.InterfaceError):
                connection.terminate()
        await self._pool.expire_connections()


def _away() -> Unavailable:
    return Unavailable("database_away", "The database is not answering: try again shortly.")


async def _keep_session(connection: object) -> None:
    """Skips the pool's reset query, a round trip for each use; we leave no session state."""


@asynccontextmanager
async def open_database(url: str, connections: int = 4) -> AsyncIterator[Database]:
    pool = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=connections,
        timeout=_CONNECT_SECONDS,
        command_timeout=_QUERY_SECONDS,
        reset=_keep_session,
        # A node that freezes inside a transaction must not hold the ledger's lock for long.
        server_settings={**_SESSION, "idle_in_transaction_session_timeout": "10s"},
    )
    database = Database(pool, partial(asyncpg.connect, url, server_settings=_SESSION))
    try:
        yield database
    finally:
        database.watch.close()
        pool.terminate()


@asynccontextmanager
async def patient_connection(url: str) -> AsyncIterator[Connection]:
    """A connection of its own with no time limit on queries, for migrations and rebuilds."""
    try:
        connection = await asyncpg.connect(url, timeout=10, server_settings=_SESSION)
    except (ValueError, IndexError, OverflowError):
        # The parser's own message can quote a piece of the password.
        detail = (
            "PODIUM_DATABASE_URL is not usable. Write postgresql://USER:PASSWORD@HOST:PORT/NAME,"
            " and percent-encode any of @ : / ? # % in the password."
        )
        raise Unavailable("database_away", detail) from None
    except (*_AWAY, asyncpg.PostgresError) as error:
        cause = str(error) or "no answer"
        detail = f"Cannot connect to Postgres: {cause}. Check PODIUM_DATABASE_URL."
        raise Unavailable("database_away", detail) from error
    try:
        yield connection
    except (*_AWAY, asyncpg.PostgresError) as error:
        if not connection.is_closed():
            raise
        detail = "The connection to Postgres was lost before the work was done: try again."
        raise Unavailable("database_away", detail) from error
    finally:
        connection.terminate()


async def migrate(url: str) -> None:
    scripts = sorted((files("podium.services") / "migrations").iterdir(), key=lambda s: s.name)
    async with patient_connection(url) as connection, connection.transaction():
        if (encoding := await connection.fetchval("show server_encoding")) != "UTF8":
            raise Unavailable(
                "not_utf8", f"The database's encoding is {encoding}; it must be UTF8."
            )
        await connection.execute("select pg_advisory_xact_lock($1)", MIGRATION_LOCK)
        await connection.execute("create table if not exists migrations (name text primary key)")
        done = {row["name"] for row in await connection.fetch("select name from migrations")}
        for script in scripts:
            if script.name.endswith(".sql") and script.name not in done:
                await connection.execute(script.read_text(encoding="utf-8"))
                await connection.execute("insert into migrations values ($1)", script.name)
