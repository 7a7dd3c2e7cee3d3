"""Reads and actions with a million entries and 100,000 players, against a hundredth of that."""

import random
import time

import msgspec
import uvloop

from benchmarks.suite.filling import fill
from benchmarks.suite.racers import Race
from benchmarks.suite.rig import median_ms, show
from benchmarks.suite.wire import Wire
from tests.support.waiting import eventually

SIZES = (10_000, 1_000_000)
SAMPLES = 300
READS = (
    "/v1/matches",
    "/v1/matches?game=florence&status=finished",
    "/v1/matches?status=waiting",
    "/v1/matches?player={player}",
    "/v1/matches?cursor={list_cursor}",
    "/v1/players?name={player}",
    "/v1/players/{player}/podiums",
    "/v1/charts/florence",
    "/v1/charts/florence?cursor={chart_cursor}",
    "/v1/charts/florence?around={player}",
    "/v1/charts/florence?sort=rating&around={player}",
    "/v1/matches/{match}?at=5",
    "/v1/matches/{match}/events",
)


class Installation:
    def __init__(self, service, entries):
        self.players, self.matches = uvloop.run(fill(service.database_url, entries))
        self.node = service.start_node()
        client, luck = self.node.client(), random.Random(1)
        [(last,)] = service.sql("select max(position) from entries")
        eventually(lambda: client.get(f"/v1/matches?min_position={last}").is_success, 1800)
        leaves = str(2 * len(self.matches))
        eventually(lambda: leaves in client.get("/v1/log/checkpoint").text.splitlines(), 1800)
        service.sql("vacuum analyze")
        # Pages are read from half-way down, where counting or skipping rows would cost the most.
        self.list_cursor = None
        for _ in range(len(self.matches) // 500):
            deeper = {"cursor": self.list_cursor} if self.list_cursor else {}
            self.list_cursor = client.get("/v1/matches", params={"limit": 250, **deeper}).json()[
                "next"
            ]
        pages = (
            client.get(f"/v1/charts/florence?around={p}") for p in luck.sample(self.players, 20)
        )
        self.chart_cursors = [page.json()["next"] for page in pages if page.json()["next"]]

    def path(self, template, luck):
        return template.format(
            player=luck.choice(self.players),
            match=luck.choice(self.matches),
            list_cursor=self.list_cursor,
            chart_cursor=luck.choice(self.chart_cursors),
        )


def run(rig):
    with rig.service(cached_matches=10) as small, rig.service(cached_matches=10) as large:
        installations = list(map(Installation, (small, large), SIZES))
        [(size, entries)] = large.sql(
            "select pg_total_relation_size('entries'), count(*) from entries"
        )
        show(f"disk for each of {entries:,} entries, with indexes", size / entries, "bytes")
        uvloop.run(compare(installations))


async def compare(installations):
    """One request at a time, to each installation in turn; the figures are medians."""
    luck = random.Random(1)
    wires = [await Wire.open(each.node.port) for each in installations]
    for template in READS:
        latencies = [[], []]
        for _ in range(SAMPLES):
            for each, wire, found in zip(installations, wires, latencies, strict=True):
                path, started = each.path(template, luck), time.perf_counter()
                reply = await wire.ask(path)
                found.append(time.perf_counter() - started)
                msgspec.json.decode(reply)
        report(template, latencies)
    races = [await Race.between_newcomers(each.node.port) for each in installations]
    latencies = [[], []]
    for race in races:
        await race.start()
    for _ in range(5 * SAMPLES):
        for race, found in zip(races, latencies, strict=True):
            found.append(await race.act_or_start_again())
    report("an action", latencies)
    for each in (*races, *wires):
        each.close()


def report(label, latencies):
    small, large = map(median_ms, latencies)
    show(label, large / small, f"x ({small:.2f} to {large:.2f} ms)")
