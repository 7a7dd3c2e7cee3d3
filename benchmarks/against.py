"""This checkout's throughput beside another commit's: `python -m benchmarks.against COMMIT`."""

import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import uvloop

from benchmarks.suite.rig import Rig, cpu_seconds, show
from benchmarks.suite.throughput import SECONDS, podium_load
from tests.support.servers import reachable_folder

ROOT = Path(__file__).parents[1]
OURS = "this checkout"


class Round(NamedTuple):
    actions_a_second: float
    cpu_for_each_entry: float


@click.command()
@click.argument("commit")
@click.option("--rounds", type=click.IntRange(1), default=4, show_default=True)
def main(commit: str, rounds: int) -> None:
    """Put the throughput load on a node of this checkout and on one of COMMIT, in turn.

    Both nodes run on the packages that are installed here, so only Podium's own code differs.
    """
    with reachable_folder() as folder:
        unpack(commit, into=folder / "other")
        with Rig(folder) as rig, rig.service() as ours, rig.service() as theirs:
            start_node(ours, checkout=ROOT)
            start_node(theirs, checkout=folder / "other")
            turns = [(OURS, ours), (commit, theirs)]
            results = {name: [] for name, _ in turns}
            for _ in range(rounds):
                for name, service in turns:
                    results[name].append(play_round(service))
                # The order swaps, so that a machine that speeds up or slows down favours neither.
                turns.reverse()
    for name, each in results.items():
        show_median(name, [one.actions_a_second for one in each], "/s")
        show_median("  CPU for each entry", [one.cpu_for_each_entry * 1e6 for one in each], "µs")
    pairs = list(zip(results[OURS], results[commit], strict=True))
    rates = [100 * new.actions_a_second / old.actions_a_second for new, old in pairs]
    costs = [100 * new.cpu_for_each_entry / old.cpu_for_each_entry for new, old in pairs]
    show_median(f"{OURS} against {commit}", rates, "%")
    show_median("  CPU for each entry", costs, "%")


def unpack(commit, into):
    command = ["git", "archive", "--end-of-options", commit, "podium"]
    archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        raise click.ClickException(f"Git has no Podium at {commit}.")
    into.mkdir()
    subprocess.run(["tar", "-x"], cwd=into, input=archive.stdout, check=True)


def start_node(service, checkout):
    # Without -P, Python would import the `podium` of the current folder first.
    program = ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "podium"]
    with patch("tests.support.service.PODIUM", program):
        service.start_node()


def play_round(service):
    def entries():
        return service.sql("select count(*) from entries")[0][0]

    [node] = service.nodes
    entries_before, cpu_before = entries(), cpu_seconds(node)
    latencies = uvloop.run(podium_load(node.port, rate=0))
    return Round(
        actions_a_second=len(latencies) / SECONDS,
        cpu_for_each_entry=(cpu_seconds(node) - cpu_before) / (entries() - entries_before),
    )


def show_median(label, values, unit):
    spread = f"rounds from {min(values):,.0f} to {max(values):,.0f}"
    show(f"{label} ({spread})", statistics.median(values), unit)


if __name__ == "__main__":
    main()
