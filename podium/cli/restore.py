"""`podium restore`: a backup, into an empty database."""

import asyncio
from pathlib import Path

import click

from podium.cli._backups import described, plain_errors, with_a_database
from podium.cli._service import data_dir_option, settings_for
from podium.cli._terminal import say
from podium.services.backup.archive import open_archive
from podium.services.backup.restoring import restore


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path | None) -> None:
    """Put a backup into an empty database or a new data folder. Nothing is ever overwritten."""
    with (
        plain_errors(),
        open_archive(file) as archive,
        with_a_database(settings_for(data_dir)) as settings,
    ):
        left_out, stopped = asyncio.run(restore(settings, archive))
    say(f"Restored {described(archive.contents)}, as of {archive.contents.made_at}.")
    for item in left_out:
        say(f"Left out what is not Podium's and cannot be created here: {item}")
    if stopped:
        say(f"The public log cannot go on from this backup: {stopped}", "yellow")
