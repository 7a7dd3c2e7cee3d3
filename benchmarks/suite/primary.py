"""What an action costs Postgres, and how many entries a second pass the ledger's one lock."""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta

import psutil
import uvloop

from benchmarks.suite.rig import show
from benchmarks.suite.throughput import podium_load
from podium.domain.ledger.entry import NO_HASH
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table
from podium.services.clock import now
from podium.services.runtime.database import migrate, open_database
from podium.services.storage.ledger import Ledger, Pending, Write
from podium.system.installed import installed_games, seeded_box

MATCHES = 256
ENTRIES_IN_A_MATCH = 40
COMMIT_SIZES = (1, 16, 256)


def run(rig):
    with rig.service() as service:
        port = service.start_node().port
        before = totals(service)
        uvloop.run(podium_load(port, rate=0))
        entries, wal, postgres, machine = (
            a - b for a, b in zip(totals(service), before, strict=True)
        )
    show("Postgres's CPU for each entry, under the throughput load", postgres / entries * 1e6, "µs")
    show("the whole machine's, with the node and the clients", machine / entries * 1e6, "µs")
    show("write-ahead log for each entry", wal / entries, "bytes")
    matches = list(map(writes_of_a_match, range(MATCHES)))
    for size in COMMIT_SIZES:
        with rig.service() as service:
            rate = uvloop.run(append_all(service.database_url, matches, size))
        show(f"the ledger alone, {size} to a commit", rate, "entries/s")


def totals(service):
    [(entries, wal, pid)] = service.sql(
        "select (select count(*) from entries), (pg_current_wal_lsn() - '0/0')::bigint, pid"
        " from pg_stat_activity where backend_type = 'checkpointer'"
    )
    postmaster, machine = psutil.Process(pid).parent(), psutil.cpu_times()
    postgres = 0
    for process in (postmaster, *postmaster.children()):
        with suppress(psutil.NoSuchProcess):
            postgres += sum(process.cpu_times()[:4])
    return entries, wal, postgres, machine.user + machine.system + machine.softirq


def writes_of_a_match(seed):
    """Real entries, each of which also moves a timer, as in a match with a clock."""
    table = Table(
        seeded_box(installed_games().newest["formula-elf"]), [BotSeat("random")] * 4, seed
    )
    while len(table.steps) < ENTRIES_IN_A_MATCH:
        table.play_one()
    writes, previous = [], NO_HASH
    for step in table.steps:
        due = {step.sealed.stream: now() + timedelta(days=1)}
        writes.append(Write([Pending(step.sealed, previous, milestone=False)], due))
        previous = step.sealed.hash
    return writes


async def append_all(url, matches, size):
    await migrate(url)
    async with open_database(url) as database:
        ledger, started = Ledger(database), time.perf_counter()
        for first in range(0, MATCHES, size):
            for writes in zip(*matches[first : first + size], strict=True):
                await asyncio.gather(*map(ledger.append, writes))
        return MATCHES * ENTRIES_IN_A_MATCH / (time.perf_counter() - started)
