"""Runs the crowd against the harms, and then checks every promise."""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qs, urlsplit

import httpx

from podium.projections.catalogue import PROJECTIONS
from podium.services.local.servers import LocalServers
from tests.support.clients import ok
from tests.support.clusters import open_yard
from tests.support.faults.crowd import GAMES, KINDS, Crowd
from tests.support.faults.harms import Harms
from tests.support.faults.patroni import Patroni
from tests.support.faults.proxy import CuttingProxy
from tests.support.servers import RealServers, reachable_folder
from tests.support.service import Service
from tests.support.waiting import eventually

TABLES = 6
_RECEIPTS_BETWEEN_HARMS = 12
_PATIENCE_SECONDS = 120
_CLIENT_RISK, _SERVER_RISK = 0.02, 0.001


@dataclass
class Tally:
    harms: Counter
    connections_cut: int
    setbacks: Counter
    matches: int
    receipts: int
    entries: int
    streams: int
    timeouts: int


def run_ordeal(folder, seed, seconds=0, thorough=False):
    """Whole rounds of harms for at least `seconds`. The seed fixes the choices, not the timing."""
    with (
        reachable_folder() as own,
        LocalServers(own) as servers,
        closing(Service(RealServers(servers.database_url, servers.redis_url), folder)) as service,
    ):
        return asyncio.run(_run(servers, service, seed, seconds, thorough))


def run_failovers(folder, seed, seconds=0, thorough=False):
    """The same play and checks, on a primary and a standby that Patroni swaps when one dies."""
    with (
        open_yard() as yard,
        reachable_folder() as own,
        LocalServers(own, postgres=False) as servers,
    ):
        patroni = Patroni(yard)
        with closing(Service(RealServers(patroni.url, servers.redis_url), folder)) as service:
            return asyncio.run(_run(servers, service, seed, seconds, thorough, patroni))


async def _run(servers, service, seed, seconds, thorough, patroni=None):
    async with AsyncExitStack() as stack:

        async def proxy_to(connect, *place):
            luck = random.Random(f"{seed} {len(proxies)}")
            proxy = CuttingProxy(partial(connect, *place), luck)
            proxies.append(await stack.enter_async_context(proxy))
            return proxy.address

        proxies, database = [], urlsplit(service.database_url)
        if patroni:
            postgres = database.netloc.partition("@")[2]
        else:
            sockets = parse_qs(database.query)["host"][0]
            postgres = await proxy_to(asyncio.open_unix_connection, f"{sockets}/.s.PGSQL.5432")
        redis = await proxy_to(asyncio.open_unix_connection, urlsplit(servers.redis_url).path)
        start_node = partial(
            service.start_node,
            database_url=f"postgresql://podium@{postgres}{database.path}",
            redis_url=f"redis://{redis}",
        )
        nodes = [await asyncio.to_thread(start_node) for _ in range(2)]
        doors = [await proxy_to(asyncio.open_connection, "127.0.0.1", n.port) for n in nodes]
        http = httpx.AsyncClient(timeout=30, trust_env=False)
        crowd = Crowd(await stack.enter_async_context(http), doors, random.Random(seed))
        loop = asyncio.get_running_loop()

        def cut_all():
            for proxy in proxies:
                loop.call_soon_threadsafe(proxy.cut_all)

        for proxy in proxies:
            proxy.risk = _CLIENT_RISK if proxy.address in doors else _SERVER_RISK
        harms = patroni or Harms(servers, nodes, cut_all, random.Random(seed))
        try:
            done = await _play(crowd, harms, seconds, thorough)
        except Exception as error:
            error.add_note(await asyncio.to_thread(_unfinished, service, crowd))
            raise
        for proxy in proxies:
            proxy.risk = 0
        cuts = sum(proxy.cuts for proxy in proxies)
        entries, timeouts = await asyncio.to_thread(_check, service, crowd)
        counts = (len(crowd.matches), len(crowd.receipts), entries, len(crowd.seen) + 1, timeouts)
        return Tally(done, cuts, crowd.setbacks, *counts)


async def _play(crowd, harms, seconds, thorough):
    done, stop = Counter(), time.monotonic() + seconds
    players = [await crowd.register() for _ in range(TABLES)]
    async with asyncio.TaskGroup() as group:
        results = group.create_task(crowd.watch_results())
        tables = [
            group.create_task(crowd.keep_a_table([players[n - 1], players[n]]))
            for n in range(TABLES)
        ]
        while not done or time.monotonic() < stop:
            for harm in harms.a_round(thorough):
                await _more_play(crowd)
                await asyncio.to_thread(harm)
                done[harm.__name__] += 1
        await _more_play(crowd)
        await _until(lambda: len(crowd.matches) >= len(GAMES) * len(KINDS), "every kind of match")
        crowd.leaving = True
        await _until(lambda: all(table.done() for table in tables), "the end of every match")
        await _until(lambda: len(crowd.results) >= len(crowd.matches), "every result")
        results.cancel()
    return done


async def _more_play(crowd):
    goal = len(crowd.receipts) + _RECEIPTS_BETWEEN_HARMS
    await _until(lambda: len(crowd.receipts) >= goal, "play to go on")


async def _until(holds, what):
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < give_up, f"waited in vain for {what}"
        await asyncio.sleep(0.05)


def _unfinished(service, crowd):
    """Where each open match stands, to tell a match that is stuck from a stream that is."""
    rows = service.sql(
        "select stream, max(seq), (select due_at from due_work where subject = stream)"
        " from entries where stream like 'match:%' group by stream"
    )
    lines = []
    for stream, seq, due_at in rows:
        match = stream.partition(":")[2]
        seen = [len(crowd.seen[transport, match]) for transport in ("events", "socket")]
        if match not in crowd.results or seen != [seq, seq]:
            lines.append(f"{stream} {crowd.matches.get(match)}: {seq=}, {seen=}, due {due_at}")
    return "\n".join(lines)


def _check(service, crowd):
    ledger, last = defaultdict(list), 0
    for position, stream, digest, body in service.sql(
        "select position, stream, encode(hash, 'hex'), body from entries order by position"
    ):
        assert position == last + 1, "the ledger's positions have a gap"
        if stream.startswith("match:"):
            ledger[stream.partition(":")[2]].append(json.loads(body) | {"hash": digest})
        last = position
    _check_receipts(crowd, ledger)
    _check_streams(crowd, ledger)
    timeouts = _check_unaided(service, crowd, ledger)
    _check_charts(service)
    _check_audit(service, crowd)
    _check_logs(service)
    return last, timeouts


def _check_receipts(crowd, ledger):
    assert set(ledger) == set(crowd.matches), "a match was lost, or made twice"
    for receipt in crowd.receipts:
        assert ledger[receipt.match][receipt.seq - 1]["hash"] == receipt.hash, receipt
    assert len(set(crowd.receipts)) == len(crowd.receipts)
    # Every request was repeated until answered, so an entry without a receipt was stored twice.
    told = Counter((receipt.match, receipt.player) for receipt in crowd.receipts)
    players = {player for _, player in told}
    stored = Counter(
        (match, entry["actor"])
        for match, entries in ledger.items()
        for entry in entries
        if entry["actor"] in players
    )
    assert stored == told, f"stored but not told: {stored - told}; the reverse: {told - stored}"


def _check_streams(crowd, ledger):
    for match, entries in ledger.items():
        whole = [(entry["seq"], entry["hash"]) for entry in entries]
        for transport in ("events", "socket"):
            assert crowd.seen[transport, match] == whole, f"the {transport} of {match}"
    assert sorted(crowd.results) == sorted(ledger), "the stream of results"


def _check_unaided(service, crowd, ledger):
    timeouts = 0
    for match, (_, kind) in crowd.matches.items():
        commands = Counter(entry["command"]["type"] for entry in ledger[match])
        timeouts += commands["timeout"]
        assert (commands["timeout"] > 0) == (kind == "abandoned"), (match, kind, commands)
        if kind == "bots alone":
            assert commands["act"] > 0
            assert commands["resign"] == 0
    eventually(lambda: not service.sql("select from due_work where subject like 'match:%'"))
    return timeouts


def _check_charts(service):
    client = service.nodes[0].client()

    def projections():
        charts = {game: ok(client.get(f"/v1/charts/{game}"))["items"] for game in GAMES}
        assert all(charts.values()), "a game has no rated match"
        tables = [table for projection in PROJECTIONS for table in projection.tables]
        return charts, {name: sorted(service.sql(f"table {name}"), key=repr) for name in tables}

    before = projections()
    rebuilt = service.podium("rebuild")
    assert rebuilt.returncode == 0, rebuilt.stderr
    assert projections() == before, "a rebuild changed the projections"


def _check_audit(service, crowd):
    audit = service.podium("verify", "--all", "--json", service.nodes[1].url)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    assert json.loads(audit.stdout)["replayed"] == len(crowd.matches)


def _check_logs(service):
    lines = [line for node in service.nodes for line in node.output().splitlines()]
    assert not (bad := [x for x in lines if '"level":"error"' in x or "Traceback" in x]), bad[:3]
