"""The long fault test: `python -m benchmarks.faults [--seconds 180] [--seed 1] [--patroni]`."""

import dataclasses
import json
import shutil
import tempfile
from pathlib import Path

import click

from tests.support.faults.ordeal import run_failovers, run_ordeal


@click.command()
@click.option("--seconds", type=click.IntRange(0), default=180, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True)
@click.option("--patroni", is_flag=True, help="Kill a primary and its standby under Patroni.")
def main(seconds: int, seed: int, patroni: bool) -> None:
    """Play on two nodes while things break, and then check that nothing was lost."""
    folder = Path(tempfile.mkdtemp(prefix="podium-faults-"))
    click.echo(f"The nodes' logs are in {folder}, and stay there if a check fails.", err=True)
    tally = (run_failovers if patroni else run_ordeal)(folder, seed, seconds, thorough=True)
    shutil.rmtree(folder)
    for field in dataclasses.fields(tally):
        click.echo(f"{field.name:16} {json.dumps(getattr(tally, field.name))}")
    click.echo("Every check held.")


if __name__ == "__main__":
    main()
