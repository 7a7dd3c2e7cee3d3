"""`podium backup`: the database and the signing key, in one file."""

import asyncio
from pathlib import Path

import click
from msgspec.structs import replace

from podium.cli._backups import described, plain_errors, with_a_database
from podium.cli._service import data_dir_option, settings_for
from podium.cli._terminal import say
from podium.services.backup.archive import check_vacant
from podium.services.backup.saving import back_up
from podium.services.local.postgres import stored_major
from podium.services.local.servers import running_urls
from podium.services.settings import Settings


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path | None) -> None:
    """Save the database and the log's signing key to a new FILE. The service can keep running."""
    settings = settings_for(data_dir)
    with plain_errors():
        check_vacant(file)
        with with_a_database(_found(settings)) as settings:
            contents = asyncio.run(back_up(settings, file))
    say(f"Saved {described(contents)} to {file}. It holds secrets: keep it private.")
    if settings.log_signing == "off":
        say("It has no signing key, because PODIUM_LOG_SIGNING is off.")


def _found(settings: Settings) -> Settings:
    if settings.database_url:
        return settings
    if (urls := running_urls(settings.folder)) and urls.database_url:
        return replace(settings, database_url=urls.database_url)
    if stored_major(settings.folder) is None:
        raise click.ClickException(
            f"{settings.folder} holds no database. Name the service's --data-dir, or set"
            " PODIUM_DATABASE_URL."
        )
    return settings
