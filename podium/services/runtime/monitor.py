"""Keeps watch on Postgres, and measures the whole installation for Prometheus."""

import asyncio
import time
from collections.abc import Iterator
from datetime import timedelta

from prometheus_client import generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric

from podium.services.clock import now
from podium.services.core import Core
from podium.services.refusals import Unavailable
from podium.services.runtime import metrics
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher

_WATCH_SECONDS = 0.5
# Anyone may ask for metrics, so Postgres is asked at most this often.
_FRESH_SECONDS = 1
_OVERDUE_AFTER = timedelta(seconds=5)


class Monitor:
    """The installation's gauges are read when asked for, so every worker gives the same ones."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._scrapes = Batcher(self._scrape)
        self._gauges: list[Metric] = []
        self._fresh_until = 0.0

    async def run(self) -> None:
        await repeat("database watch", self._core.database.watch.answers, _WATCH_SECONDS)

    async def exposition(self) -> bytes:
        """Every metric as text. Those that need Postgres are left out while it is away."""
        return await self._scrapes.submit(None)

    def collect(self) -> Iterator[Metric]:
        yield from self._gauges
        yield _up("redis", "Redis", self._core.bus.connected)

    async def _scrape(self, askers: list[None]) -> list[bytes]:
        if time.monotonic() >= self._fresh_until:
            self._gauges = await self._measure()
            self._fresh_until = time.monotonic() + _FRESH_SECONDS
        text = await asyncio.to_thread(metrics.node_metrics) + generate_latest(self)
        return [text] * len(askers)

    async def _measure(self) -> list[Metric]:
        answering = False
        try:
            await self._core.database.check()
            answering = True
            gauges = [await self._projection_lag(), await self._due_work()]
        except Unavailable:
            gauges = []
        return [*gauges, _up("database", "Postgres", answering)]

    async def _projection_lag(self) -> Metric:
        meaning = "Positions between the slowest projection and the last entry that it needs."
        return GaugeMetricFamily("podium_projection_lag", meaning, await self._core.follower.lag())

    async def _due_work(self) -> Metric:
        [counts] = await self._core.database.fetch(
            "select count(*) filter (where failures = 0 and not late) as waiting,"
            " count(*) filter (where failures = 0 and late) as overdue,"
            " count(*) filter (where failures > 0) as failing"
            " from (select failures, due_at < $1 and lane <> 'unattended' as late from due_work) w",
            now() - _OVERDUE_AFTER,
        )
        meaning = "Bots' moves, clocks and other work to come."
        gauge = GaugeMetricFamily("podium_due_work", meaning, labels=["state"])
        for state, count in counts.items():
            gauge.add_metric([state], count)
        return gauge


def _up(name: str, title: str, answering: bool) -> Metric:
    return GaugeMetricFamily(f"podium_{name}_up", f"1 if {title} answers this node.", answering)
