"""Reading a long match's past, events and export, and what that costs those who play."""

import asyncio
import gzip
import random
import socket
import time

import asyncpg
import httpx
import uvloop

from benchmarks.suite.filling import row_of
from benchmarks.suite.racers import Race
from benchmarks.suite.rig import median_ms, resident_kb, show
from benchmarks.suite.wire import Wire
from podium.domain.matches import commands as c
from podium.domain.matches.referee import MAX_ENTRIES
from podium.domain.matches.seats import BotSeat, MySeat, OpenSeat
from podium.domain.matches.table import CREATOR, Table
from podium.services.runtime.database import migrate
from podium.system.installed import installed_games, seeded_box

READS = 200
LOOPING = 6
ROUNDS = 2
ROUND_SECONDS = 1
AUDITED_RACES = 24


def run(rig):
    race, longest = play_race(seed=1), play_race(seed=2, waiting_entries=MAX_ENTRIES - 2000)
    with rig.service() as service:
        uvloop.run(store(service.database_url, [race, longest]))
        node = service.start_node()
        for table in (race, longest):
            uvloop.run(past_against_present(node.port, table.match))
        uvloop.run(play_beside_readers(node.port, race.match))
        caching(node, race.match)
        for table, connections in ((race, 1500), (longest, 60)):
            node.stop()
            node.start()
            unread_exports(node, table.match, connections)
    with rig.service() as service:
        races = [play_race(seed, laps=3) for seed in range(AUDITED_RACES)]
        uvloop.run(store(service.database_url, races))
        audit_on_cores(service, sum(len(table.steps) for table in races))


def play_race(seed, laps=5, waiting_entries=0):
    """Twelve cars. No race lasts for 20,000 entries, so a long match first waits for a player."""
    box = seeded_box(installed_games().newest["cfr"], {"laps": laps, "track": "spa"})
    table = Table(box, [MySeat(), OpenSeat(), *[BotSeat()] * 10], seed)
    for number in range(waiting_entries):
        table.submit(CREATOR, c.Stir(entropy=f"{number:064}"))
    table.submit("guest", c.Join(1))
    table.play_out()
    return table


async def store(url, tables):
    await migrate(url)
    connection = await asyncpg.connect(url)
    players = [(name, name, name) for name in (CREATOR, "guest")]
    await connection.copy_records_to_table(
        "players", columns=("id", "name", "name_key"), records=players
    )
    steps = [step for table in tables for step in table.steps]
    rows = [row_of(step, position) for position, step in enumerate(steps, 1)]
    await connection.copy_records_to_table("entries", records=rows)
    await connection.execute("analyze")
    await connection.close()


async def past_against_present(port, match):
    wire, path, last = await Wire.open(port), f"/v1/matches/{match.id}", match.head.seq

    async def timed(query=""):
        started = time.perf_counter()
        await wire.ask(path + query)
        return time.perf_counter() - started

    show(f"{last:,} entries: the node's first read", await timed() * 1000, "ms")
    moments = random.Random(0).sample(range(last - 1000, last), READS)
    present, past = zip(*[(await timed(), await timed(f"?at={n}")) for n in moments], strict=True)
    show("  median read of the present", median_ms(present), "ms")
    show(
        "  ?at= among the last 1,000 entries, against it", median_ms(past) / median_ms(present), "x"
    )
    wire.close()


async def play_beside_readers(port, match):
    """One race is played without a pause. Rounds alternate, as a machine's speed drifts."""
    race = await Race.between_newcomers(port)
    await race.start(laps=5)
    reads = (f"?at={match.head.seq - 2}", "/events", "/export")
    latencies, rates = {read: [] for read in (None, *reads)}, {}

    async def keep_reading(read, until):
        wire, replies = await Wire.open(port), 0
        while time.perf_counter() < until:
            await (wire.ask(f"/v1/matches/{match.id}{read}") if read else asyncio.sleep(0.1))
            replies += 1
        wire.close()
        return replies

    for _ in range(ROUNDS):
        for read, measured in latencies.items():
            started = time.perf_counter()
            until = started + ROUND_SECONDS
            readers = asyncio.gather(*[keep_reading(read, until) for _ in range(LOOPING)])
            while not readers.done():
                measured.append(await race.act_or_start_again(laps=5))
            rates[read] = sum(readers.result()) / (time.perf_counter() - started)
    race.close()
    alone = median_ms(latencies[None])
    show("median action, alone", alone, "ms")
    for read in reads:
        label = f"  with {LOOPING} connections on {read} ({rates[read]:.0f} replies/s)"
        show(label, median_ms(latencies[read]) / alone, "x")


def caching(node, match):
    for part in ("events", "export"):
        url = f"{node.url}/v1/matches/{match.id}/{part}"
        with httpx.stream(
            "GET", url, headers={"accept-encoding": "gzip"}, trust_env=False
        ) as reply:
            packed = b"".join(reply.iter_raw())
        again = httpx.get(url, headers={"if-none-match": reply.headers["etag"]}, trust_env=False)
        label = f"/{part} ({reply.headers['cache-control']}; then {again.status_code}), gzipped"
        show(label, 100 * len(packed) / len(gzip.decompress(packed)), "%")


def unread_exports(node, match, count):
    """Each connection reads the status line and no more, so every one has a reply under way."""
    path = f"/v1/matches/{match.id}/export"
    node.client().get(path).raise_for_status()
    before, connections = resident_kb(node), []
    for _ in range(count):
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", node.port))
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: podium\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 200"
        connections.append(connection)
    # This reply shares their turns, so by its end they have all sent what the kernel takes.
    node.client().get(path, timeout=60).raise_for_status()
    label = f"memory for {count:,} unread exports of {match.head.seq:,} entries"
    show(label, (resident_kb(node) - before) / 1024, "MB more")
    for connection in connections:
        connection.close()


def audit_on_cores(service, entries):
    node, seconds, reports = service.start_node(), [], set()
    node.client().get("/v1/export/matches", params={"game": "florence"})
    for cores in (["--cores", 1], []):
        started = time.perf_counter()
        audit = service.podium("verify", "--all", node.url, "--json", *cores)
        seconds.append(time.perf_counter() - started)
        assert audit.returncode == 0, audit.stdout + audit.stderr
        reports.add(audit.stdout)
    assert len(reports) == 1
    show(f"verify --all of {entries:,} entries on one core", seconds[0], "s")
    show("  on all cores, with the same report", seconds[1], "s")
