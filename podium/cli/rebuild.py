"""`podium rebuild`: makes the projections again from the ledger."""

import asyncio
import sys
from pathlib import Path

import click

from podium.cli._service import data_dir_option, running_service
from podium.projections.catalogue import PROJECTIONS
from podium.services.runtime.database import migrate
from podium.services.storage.follower import rebuild


@click.command()
@data_dir_option
def command(data_dir: Path | None) -> None:
    """Make lists, podiums and charts again from the ledger. The service can keep running."""
    url = running_service(data_dir).database_url
    asyncio.run(migrate(url))
    position = asyncio.run(rebuild(url, PROJECTIONS, _progress))
    names = ", ".join(projection.name for projection in PROJECTIONS)
    click.echo(f"Rebuilt {names} up to position {position}.")


def _progress(position: int) -> None:
    if sys.stderr.isatty():
        click.echo(f"At position {position}\r", nl=False, err=True)
