"""20,000 idle streams on one node, two to a match."""

import asyncio
import resource

import uvloop

from benchmarks.suite.push import audience
from benchmarks.suite.racers import Racer, decode_view
from benchmarks.suite.rig import cpu_seconds, resident_kb, show

# There are fewer streams only where a process may not open that many files.
STREAMS = min(20_000, resource.getrlimit(resource.RLIMIT_NOFILE)[0] - 120) // 40 * 40
IDLE_SECONDS = 20


def run(rig):
    with rig.service() as service:
        uvloop.run(measure(service, service.start_node()))


async def measure(service, node):
    terms = {"game": "formula-elf", "seats": [{"type": "me"}, {"type": "open"}]}

    async def start_matches(count):
        host = await Racer().register(node.port)
        ids = [decode_view(await host.wire.ask("/v1/matches", terms)).id for _ in range(count)]
        # The guest connects only now, because a node closes a connection that stays silent.
        guest = await Racer().register(node.port)
        for match_id in ids:
            await guest.wire.ask(f"/v1/matches/{match_id}/join", {})
        return ids

    groups = await asyncio.gather(*(start_matches(STREAMS // 40) for _ in range(20)))
    node.stop()
    # A new node has no match cached, so the matches' own memory counts against their streams.
    node = service.start_node()
    before = resident_kb(node)
    wires, _ = await audience(node.port, [each for group in groups for each in group] * 2)
    spent = cpu_seconds(node)
    await asyncio.sleep(IDLE_SECONDS)
    spent = cpu_seconds(node) - spent
    lines = node.client().get("/metrics").text.splitlines()
    [still_open] = [
        float(line.split()[1]) for line in lines if line.startswith("podium_open_streams ")
    ]
    show(f"streams open after {IDLE_SECONDS} s", still_open)
    show("memory for each, its match included", (resident_kb(node) - before) / STREAMS, "KB")
    show("CPU while they idle", spent / IDLE_SECONDS * 100, "% of a core")
    for wire in wires:
        wire.close()
