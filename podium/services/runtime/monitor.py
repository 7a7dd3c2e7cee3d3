"""Keeps watch on Postgres, and measures the whole installation for Prometheus."""

import asyncio
import time
from collections.abc import Iterator

from prometheus_client import generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric

from podium.services.refusals import Unavailable
from podium.services.runtime import metrics
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.due_work import DueWork
from podium.services.storage.follower import Follower

_WATCH_SECONDS = 0.5
# Anyone may ask for metrics, so Postgres is asked at most this often.
_FRESH_SECONDS = 1


class Monitor:
    """The installation's gauges are read when asked for, so every worker gives the same ones."""

    def __init__(self, database: Database, bus: Bus, follower: Follower, due_work: DueWork) -> None:
        self._database = database
        self._bus = bus
        self._follower = follower
        self._due_work = due_work
        self._scrapes = Batcher(self._scrape)
        self._gauges: list[Metric] = []
        self._fresh_until = 0.0

    async def run(self) -> None:
        await repeat("database watch", self._database.watch.trouble, _WATCH_SECONDS)

    async def exposition(self) -> bytes:
        """Every metric as text. Those that need Postgres are left out while it is away."""
        return await self._scrapes.submit(None)

    def collect(self) -> Iterator[Metric]:
        yield from self._gauges
        yield _up("redis", "Redis", self._bus.working)

    async def _scrape(self, askers: list[None]) -> list[bytes]:
        if time.monotonic() >= self._fresh_until:
            self._gauges = await self._measure()
            self._fresh_until = time.monotonic() + _FRESH_SECONDS
        text = await asyncio.to_thread(metrics.node_metrics) + generate_latest(self)
        return [text] * len(askers)

    async def _measure(self) -> list[Metric]:
        answering = False
        try:
            await self._database.check()
            answering = True
            gauges = [
                await self._projection_lag(),
                await self._backlog(),
                *await self._unattended(),
            ]
        except Unavailable:
            gauges = []
        return [*gauges, _up("database", "Postgres", answering)]

    async def _projection_lag(self) -> Metric:
        meaning = "Positions between the slowest projection and the last entry that it needs."
        return GaugeMetricFamily("podium_projection_lag", meaning, await self._follower.lag())

    async def _backlog(self) -> Metric:
        meaning = "Bots' moves, clocks and other work to come."
        gauge = GaugeMetricFamily("podium_due_work", meaning, labels=["state"])
        for state, count in (await self._due_work.backlog()).items():
            gauge.add_metric([state], count)
        return gauge

    async def _unattended(self) -> list[Metric]:
        count, longest = await self._due_work.unattended_backlog()
        waiting = "Matches of bots alone that wait for their turn."
        wait = "The longest that one of those matches has waited."
        return [
            GaugeMetricFamily("podium_unattended_backlog", waiting, count),
            GaugeMetricFamily("podium_unattended_wait_seconds", wait, longest),
        ]


def _up(name: str, title: str, answering: bool) -> Metric:
    return GaugeMetricFamily(f"podium_{name}_up", f"1 if {title} answers this node.", answering)
