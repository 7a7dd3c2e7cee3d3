"""`podium witness`: cosigns others' logs, with no database."""

from contextlib import suppress
from pathlib import Path

import click

from podium.api.witness import serve_witness
from podium.cli._keys import log_keys
from podium.cli._listening import listen, url_of
from podium.domain.log.notes import VerifierKey
from podium.system.durable_files import taking_turns
from podium.system.witness import Witness


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8100,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    required=True,
    help="Keeps the witness's key, and the last head of each log.",
)
@click.option(
    "--log",
    "logs",
    metavar="KEY_OR_FILE",
    multiple=True,
    required=True,
    callback=log_keys,
    help="A server's GET /v1/log/key, which stands for both its logs. May be repeated.",
)
@click.option("--name", help="The name in a new witness's key, such as club.example/witness.")
def command(
    host: str, port: int, data_dir: Path, logs: list[VerifierKey], name: str | None
) -> None:
    """Cosign the checkpoints of others' logs, and never two that conflict."""
    folder = data_dir.expanduser()
    try:
        with taking_turns(folder, wait=False), listen(host, port) as listener:
            witness, url = Witness(folder, logs, name), url_of(listener)
            click.echo(
                f"The witness is ready at {url}\n"
                f"  Key        {witness.key.text}\n"
                f"  Operators  PODIUM_WITNESSES={witness.key.text}@{url}\n"
                "Ctrl-C stops it."
            )
            with suppress(KeyboardInterrupt):
                serve_witness(witness, listener)
    except TimeoutError as error:
        raise click.ClickException(f"Another witness is using {folder}.") from error
    except OSError as error:
        raise click.ClickException(f"Cannot use {folder}: {error.strerror}.") from error
