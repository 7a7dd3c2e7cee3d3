"""Probes and metrics, for whoever runs the service."""

from typing import Literal

from litestar import Response, Router, get

from podium.api.requests import Part
from podium.domain.records import Record
from podium.services.push.listeners import Listeners
from podium.services.refusals import Unavailable
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.runtime.monitor import Monitor


class Health(Record, frozen=True):
    """The process lives."""

    status: Literal["ok"]


class Readiness(Health, frozen=True):
    """Without Redis the service still works, and its streams poll Postgres."""

    redis: bool


@get("/healthz", probe=True)
async def healthz() -> Health:
    """The process is alive."""
    return Health("ok")


@get("/readyz", probe=True)
async def readyz(listeners: Part[Listeners], database: Part[Database], bus: Part[Bus]) -> Readiness:
    """The node can serve: Postgres answers and can commit, and it is not stopping."""
    if listeners.closing:
        raise Unavailable("shutting_down", "This node is stopping.")
    await database.check()
    return Readiness("ok", bus.working)


@get("/metrics", media_type="text/plain", probe=True)
async def metrics(monitor: Part[Monitor]) -> Response[str]:
    """Prometheus metrics."""
    text = await monitor.exposition()
    return Response(text.decode(), media_type="text/plain; version=0.0.4")


router = Router("/", tags=["operations"], route_handlers=[healthz, readyz, metrics])
