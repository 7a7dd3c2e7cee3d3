"""Durable, acknowledged actions a second in 64 matches at once, and their latency at one rate."""

import asyncio
import json
import random
import shutil
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import uvloop

from benchmarks.suite.racers import Race
from benchmarks.suite.rig import cpu_seconds, percentile, show
from benchmarks.suite.wire import Wire

MATCHES = 64
WARM_UP_SECONDS = 2
SECONDS = 8
ROUNDS = 3
PEERS = Path(__file__).parents[1] / "peers"


def run(rig):
    """Rounds alternate among the servers, as a machine's speed drifts; each figure is a median."""
    with (
        rig.service() as ours,
        rig.service() as doubled,
        rig.service() as bare,
        rig.service() as theirs,
    ):
        node, pair = ours.start_node(), doubled.start_node("--workers", "2")
        with bare_handler(bare) as bare_port, boardgame_io(rig, theirs) as their_load:
            loads = {
                "Podium": lambda rate: uvloop.run(podium_load(node.port, rate)),
                "Podium, two workers": lambda rate: uvloop.run(podium_load(pair.port, rate)),
                "boardgame.io": their_load,
                "bare handler": lambda rate: uvloop.run(bare_load(bare_port, rate)),
            }
            idle = [cpu_seconds(node), cpu_seconds(pair)]
            rates = compare_rates(loads)
            one, two = cpu_for_each_entry(ours, idle[0]), cpu_for_each_entry(doubled, idle[1])
            show("Podium's own CPU for each entry", one * 1e6, "µs")
            show("  with two workers", two * 1e6, "µs")
            compare_latencies(loads, rate=rates["boardgame.io"] / 2)


def compare_rates(loads):
    rounds = [{name: load(0) for name, load in loads.items()} for _ in range(ROUNDS)]
    rates = {}
    for name in loads:
        each = [len(one[name]) / SECONDS for one in rounds]
        rates[name] = statistics.median(each)
        show(f"{name} (rounds from {min(each):,.0f} to {max(each):,.0f})", rates[name], "/s")
    show("Podium against boardgame.io", rates["Podium"] / rates["boardgame.io"], "x")
    show("Podium against the bare handler", rates["Podium"] / rates["bare handler"], "x")
    return rates


def cpu_for_each_entry(service, spent_before):
    [node], [(entries,)] = service.nodes, service.sql("select count(*) from entries")
    return (cpu_seconds(node) - spent_before) / entries


def compare_latencies(loads, rate):
    """Both are offered one rate. The rate that each reached is shown too."""
    latencies = {"Podium": [], "boardgame.io": []}
    for _ in range(ROUNDS):
        for name, each in latencies.items():
            each += loads[name](rate)
    met = True
    for label, share in (("p50", 0.5), ("p99", 0.99)):
        ms = {name: percentile(each, share) * 1000 for name, each in latencies.items()}
        for name, each in latencies.items():
            show(f"{name} at {len(each) / SECONDS / ROUNDS:,.0f}/s, {label}", ms[name], "ms")
        met &= ms["Podium"] < ms["boardgame.io"]
    print(f"  At the same rate, p50 and p99 both below boardgame.io's: {'yes' if met else 'no'}")


async def drive(steps, rate):
    """The latencies of the steps that ended in the measured time. A rate of 0 is flat out."""
    start = time.perf_counter() + WARM_UP_SECONDS
    latencies = []

    async def keep_going(step):
        gap = len(steps) / rate if rate else 0
        due = time.perf_counter() + random.random() * gap
        while (now := time.perf_counter()) < start + SECONDS:
            if due > now:
                await asyncio.sleep(due - now)
            due += gap
            seconds = await step()
            if start <= time.perf_counter() < start + SECONDS:
                latencies.append(seconds)

    await asyncio.gather(*map(keep_going, steps))
    return latencies


async def podium_load(port, rate, signing=False):
    races = [await Race.between_newcomers(port, seed, signing) for seed in range(MATCHES)]
    for race in races:
        await race.start()
    latencies = await drive([race.act_or_start_again for race in races], rate)
    for race in races:
        race.close()
    return latencies


async def bare_load(port, rate):
    wires = [await Wire.open(port) for _ in range(MATCHES)]

    def step_on(wire):
        async def step():
            started = time.perf_counter()
            await wire.ask("/rows", {"action": {"type": "elf.roll", "dice": 4}, "entropy": "x"})
            return time.perf_counter() - started

        return step

    latencies = await drive(list(map(step_on, wires)), rate)
    for wire in wires:
        wire.close()
    return latencies


@contextmanager
def serving(command, **options):
    """Runs a peer's server on a free port, which is its last argument, until it says `ready`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, str(port)], stdout=subprocess.PIPE, **options) as server:
        try:
            assert b"ready\n" in server.stdout, "the peer did not start"
            yield port
        finally:
            server.kill()


def bare_handler(service):
    return serving([sys.executable, PEERS / "bare_handler.py", service.database_url])


@contextmanager
def boardgame_io(rig, service):
    folder = shutil.copytree(PEERS / "boardgame_io", rig.folder / "boardgame_io")
    subprocess.run(
        ["npm", "install", "--silent", "--no-audit", "--no-fund"], cwd=folder, check=True
    )
    with serving(["node", "server.js", service.database_url], cwd=folder) as port:

        def load(rate):
            arguments = map(str, (port, MATCHES, WARM_UP_SECONDS, SECONDS, rate))
            command = ["node", "load.js", *arguments]
            return json.loads(subprocess.check_output(command, cwd=folder, timeout=120))

        yield load
