"""Finds the service that an operator's command is about."""

from pathlib import Path

import click
from msgspec.structs import replace

from podium.services.local.servers import default_data_dir, running_urls
from podium.services.settings import (
    Settings,
    check_as_meant,
    settings_from_environment,
    stray_variables,
)

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="The folder for the signing key and Podium's own Postgres and Redis."
    "  [default: PODIUM_DATA_DIR, else the system's usual place]",
)


def settings_for(data_dir: Path | None) -> Settings:
    for warning in stray_variables():
        click.echo(f"Warning: {warning}", err=True)
    settings = settings_from_environment()
    if data_dir:
        check_as_meant("--data-dir", str(data_dir), is_folder=True)
    folder = Path(data_dir or settings.data_dir or default_data_dir())
    return replace(settings, data_dir=str(folder.expanduser().absolute()))


def running_service(data_dir: Path | None) -> Settings:
    """The database is the one in the settings, or else that of a `podium serve` in the folder."""
    settings = settings_for(data_dir)
    if settings.database_url:
        return settings
    urls = running_urls(settings.folder)
    if urls is None or not urls.database_url:
        raise click.ClickException(
            f"No service is running in {settings.folder}. Start `podium serve`, name its"
            " --data-dir, or set PODIUM_DATABASE_URL."
        )
    return replace(settings, database_url=urls.database_url)
