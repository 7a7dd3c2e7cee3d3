"""`podium log`: the operator's side of the public log."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from podium.cli._service import data_dir_option, settings_for
from podium.projections.projection import Connection
from podium.services.local.errors import LaunchError
from podium.services.local.servers import LocalServers, running_urls
from podium.services.proofs import log_signing
from podium.services.proofs.log_keys import KeyFolder
from podium.services.proofs.log_tree import TREES, LogState
from podium.services.runtime.database import migrate, patient_connection
from podium.services.settings import Settings
from podium.services.storage.installation import installation_id

_Step = Callable[[Connection, KeyFolder], Awaitable[list[LogState]]]


@click.group()
def command() -> None:
    """Look at the public log, or start a new one."""


@command.command()
@data_dir_option
def status(data_dir: Path | None) -> None:
    """Show the logs' key and sizes, and where the key is kept. Exits 1 if a log cannot go on."""
    signs = settings_for(data_dir).log_signing == "on"
    for state in _run(data_dir, _seen_from if signs else _stored):
        if state.stopped:
            raise click.ClickException(state.stopped)


@command.command("start-new")
@data_dir_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def start_new(data_dir: Path | None, yes: bool) -> None:
    """Retire the signing key, and sign the leaves that the database now has with a new one.

    For after a restore from an older backup, or the loss of the key. Running nodes that share the
    data folder take up the new key by themselves.
    """
    if not yes:
        click.confirm(
            "Everyone who kept the old key or a checkpoint will see that the log was replaced,"
            " and this cannot be undone. Start a new log?",
            abort=True,
        )
    _run(data_dir, _start_new)
    click.echo("A new log has begun. Publish its key, and back up its folder.")


async def _stored(connection: Connection, folder: KeyFolder) -> list[LogState]:
    return [await tree.read_state(connection) for tree in TREES]


async def _seen_from(connection: Connection, folder: KeyFolder) -> list[LogState]:
    return [await log_signing.state_seen_from(connection, folder, tree) for tree in TREES]


async def _start_new(connection: Connection, folder: KeyFolder) -> list[LogState]:
    await log_signing.start_new_log(connection, folder)
    return await _stored(connection, folder)


def _run(data_dir: Path | None, step: _Step) -> list[LogState]:
    settings = settings_for(data_dir)

    async def run(url: str) -> tuple[list[LogState], KeyFolder]:
        await migrate(url)
        async with patient_connection(url) as connection, connection.transaction():
            installation = await installation_id(connection)
            folder = KeyFolder(settings.folder, installation)
            return await step(connection, folder), folder

    try:
        with _database_url(settings) as url:
            (state, records), folder = asyncio.run(run(url))
    except LaunchError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Key      {state.key or 'none yet'}")
    click.echo(f"Leaves   {state.size}, of which {state.signed_size} are signed")
    click.echo(f"Records  {records.size}, of which {records.signed_size} are signed")
    click.echo(f"Folder   {folder.path}")
    return [state, records]


@contextmanager
def _database_url(settings: Settings) -> Iterator[str]:
    """A service that has lost its key cannot start, so its own Postgres is started here."""
    urls = running_urls(settings.folder)
    if url := settings.database_url or (urls.database_url if urls else None):
        yield url
    elif (settings.folder / "postgres").is_dir():
        with LocalServers(settings.folder, postgres=True, redis=False) as own:
            assert own.database_url is not None
            yield own.database_url
    else:
        raise click.ClickException(
            f"{settings.folder} holds no database. Name the service's --data-dir, or set"
            " PODIUM_DATABASE_URL."
        )
