"""What `backup` and `restore` share."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import asyncpg
import click
from msgspec.structs import replace

from podium.services.backup.archive import Contents
from podium.services.local.errors import LaunchError
from podium.services.local.servers import LocalServers
from podium.services.settings import Settings


@contextmanager
def plain_errors() -> Iterator[None]:
    """SIGTERM unwinds like Ctrl-C, so that no half-written file or child is left behind."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt)
    try:
        yield
    except (LaunchError, OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def with_a_database(settings: Settings) -> Iterator[Settings]:
    """The folder's own Postgres runs for the length of the block, unless a database is named."""
    with LocalServers(settings.folder, postgres=not settings.database_url, redis=False) as own:
        yield replace(settings, database_url=settings.database_url or own.database_url)


def described(contents: Contents) -> str:
    return f"{contents.position} entries and {contents.log_size} log leaves"


def _interrupt(*_: object) -> None:
    raise KeyboardInterrupt
