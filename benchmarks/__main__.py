"""`make bench`: Podium and its peers in one run. Name parts to run only those."""

import importlib
import os
import platform
import resource

import click

from benchmarks.suite.rig import Rig
from tests.support.servers import reachable_folder

PARTS = (
    "throughput",
    "costs",
    "signing",
    "primary",
    "depth",
    "replay",
    "history",
    "audit",
    "push",
    "idle",
    "memory",
    "scale",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 100_000), most))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with reachable_folder() as folder, Rig(folder) as rig:
        for part in parts or PARTS:
            module = importlib.import_module(f"benchmarks.suite.{part}")
            print(f"\n{part}: {module.__doc__.splitlines()[0]}", flush=True)
            module.run(rig)


main()
