"""What it costs to sign every action: in the throughput load, in the ledger, and in an audit."""

import statistics
import time

import msgspec
import uvloop

from benchmarks.suite.rig import cpu_seconds, show
from benchmarks.suite.throughput import SECONDS, podium_load
from podium.audit import verify

ROUNDS = 2
AUDITED = 10
UNITS = {
    "actions": "/s",
    "the node's CPU for each entry": "µs",
    "an entry's size": "bytes",
    "an audit's CPU for each entry": "µs",
}


def run(rig):
    with rig.service() as service:
        node = service.start_node()
        rounds = {False: [], True: []}
        # The order swaps, so that a machine that speeds up or slows down favours neither.
        for signing in [False, True, True, False] * (ROUNDS // 2):
            rounds[signing].append(play_round(service, node, signing))
    for place, (label, unit) in enumerate(UNITS.items()):
        for signing, each in rounds.items():
            figure = statistics.median(one[place] for one in each)
            show(f"{'signed' if signing else 'unsigned'}: {label}", figure, unit)


def play_round(service, node, signing):
    [(before,)] = service.sql("select coalesce(max(position), 0) from entries")
    cpu = cpu_seconds(node)
    latencies = uvloop.run(podium_load(node.port, rate=0, signing=signing))
    cpu = cpu_seconds(node) - cpu
    new = "from entries where position > $1"
    [(entries, size)] = service.sql(f"select count(*), avg(length(body))::float {new}", before)
    ended = service.sql(
        f"select stream {new} and body like '%match.ended%' limit {AUDITED}", before
    )
    audit = audit_seconds(node, [stream.removeprefix("match:") for (stream,) in ended])
    return len(latencies) / SECONDS, cpu / entries * 1e6, size, audit * 1e6


def audit_seconds(node, match_ids):
    files = [node.client().get(f"/v1/matches/{each}/export").content for each in match_ids]
    started = time.process_time()
    reports = [verify(msgspec.json.decode(file)) for file in files]
    spent = time.process_time() - started
    assert all(report.ok for report in reports)
    return spent / sum(report.seq for report in reports)
