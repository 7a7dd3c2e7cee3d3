"""Opens connections to whichever of the URL's hosts is the primary."""

import asyncio
import ssl
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from typing import TypeAlias

import asyncpg

from podium.services.runtime.database_url import Host, read_database_url, unusable_url

Line: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

# A host that has not answered by now keeps its chance, and the next one is tried beside it.
_HEAD_START_SECONDS = 0.4
_SESSION = {"default_transaction_isolation": "read committed", "jit": "off"}
# A reply promises a durable commit, whatever the server's default. Only a stronger one is kept.
_SET_UP = (
    "select pg_is_in_recovery() as standby,"
    " current_setting('transaction_read_only')::boolean as read_only,"
    " case when current_setting('synchronous_commit') <> 'remote_apply'"
    "  then set_config('synchronous_commit', 'on', false) end,"
    " array(select set_config(name, value, false)"
    "  from unnest($1::text[], $2::text[]) wanted (name, value))"
)
FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


class NoServer(ConnectionError):
    """No host would do. The message says why, for each."""


class Connector:
    """`settings` are set by a query, since PgBouncer refuses or drops those sent at the start."""

    def __init__(self, url: str, settings: Mapping[str, str], *, writing: bool = True) -> None:
        self.url = read_database_url(url)
        # This host answered last, and is asked first.
        self.host = self.url.hosts[0]
        self._settings = _SESSION | dict(settings)
        self.writing = writing

    async def connect(self, *, check_pooling: bool = False, query_seconds: float | None) -> Line:
        untried = sorted(self.url.hosts, key=lambda host: host is not self.host)
        attempts: dict[asyncio.Task[Line], Host] = {}
        reasons = []
        try:
            while untried or attempts:
                if untried:
                    host = untried.pop(0)
                    opening = self._open(host, check_pooling, query_seconds)
                    attempts[asyncio.create_task(opening)] = host
                done, _ = await asyncio.wait(
                    attempts,
                    timeout=_HEAD_START_SECONDS if untried else None,
                    return_when=asyncio.FIRST_COMPLETED,
                )
                for attempt in done:
                    host = attempts.pop(attempt)
                    try:
                        connection = attempt.result()
                    except FAILURES as error:
                        reason = str(error).partition("\n")[0] or "no answer"
                        reasons.append(f"{host.name}: {reason}" if self.url.hosts[1:] else reason)
                    else:
                        self.host = host
                        return connection
        finally:
            for attempt in attempts:
                attempt.cancel()
                attempt.add_done_callback(_discard)
        raise NoServer("; ".join(sorted(reasons)))

    async def _open(self, host: Host, check_pooling: bool, query_seconds: float | None) -> Line:
        async with asyncio.timeout(self.url.connect_seconds):
            if check_pooling:
                await _check_pooling(host)
            connection = await _dial(host, query_seconds=query_seconds)
            with ExitStack() as unless_good:
                unless_good.callback(connection.terminate)
                names, values = list(self._settings), list(self._settings.values())
                [server] = await connection.fetch(_SET_UP, names, values)
                if server["standby"] and (self.writing or self.url.hosts[1:]):
                    raise NoServer("it is a standby, and Podium needs the primary")
                if self.writing and server["read_only"]:
                    raise NoServer("it is read-only: turn default_transaction_read_only off")
                unless_good.pop_all()
        return connection


async def _dial(host: Host, *, query_seconds: float | None = None, prepared: int = 100) -> Line:
    try:
        return await asyncpg.connect(
            host.driver_url,
            ssl=_system_trust() if host.trusts_the_system else None,
            command_timeout=query_seconds,
            statement_cache_size=prepared,
            # The database refuses writes from the name `podium`, which the first release uses.
            server_settings={"application_name": "podium-2"},
        )
    except (ValueError, IndexError, OverflowError) as error:
        if isinstance(error, OSError):
            # A certificate that does not verify is a `ValueError` too.
            raise
        raise unusable_url() from None


async def _check_pooling(host: Host) -> None:
    """Settings, prepared statements and locks need each connection to keep a backend to itself."""

    async def backend(connection: Line) -> int:
        return int(await connection.fetchval("select pg_backend_pid()"))

    with ExitStack() as opened:
        first = await _dial(host, prepared=0)
        opened.callback(first.terminate)
        mine = await backend(first)
        if mine == first.get_server_pid():
            return
        second = await _dial(host, prepared=0)
        opened.callback(second.terminate)
        # A pooler hands out either the backend that was freed last, or each in its turn.
        seen = [await backend(each) for each in (first, second, second, first)]
        if seen != [mine, seen[1], seen[1], mine] or seen[1] == mine:
            raise NoServer(
                "a pooler shares its backends between connections. Set PgBouncer's"
                " pool_mode=session, or connect to Postgres directly"
            )


@cache
def _system_trust() -> ssl.SSLContext:
    return ssl.create_default_context()


def _discard(attempt: asyncio.Task[Line]) -> None:
    if not attempt.cancelled() and not attempt.exception():
        attempt.result().terminate()
