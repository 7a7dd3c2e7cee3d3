"""Probes and metrics, for whoever runs the service."""

from typing import Literal

from podium.api.endpoint import Call, route
from podium.api.replies import Reply
from podium.domain.records import Record
from podium.services.refusals import Unavailable


class Health(Record, frozen=True):
    """The process lives."""

    status: Literal["ok"]


class Readiness(Health, frozen=True):
    """Without Redis the service still works, and its streams poll Postgres."""

    redis: bool


@route("GET", "/healthz")
async def healthz(call: Call) -> Health:
    """The process is alive."""
    return Health("ok")


@route("GET", "/readyz")
async def readyz(call: Call) -> Readiness:
    """The node can serve: Postgres answers, and it is not stopping."""
    if call.node.listeners.closing:
        raise Unavailable("shutting_down", "This node is stopping.")
    await call.node.database.check()
    return Readiness("ok", call.node.bus.connected)


@route("GET", "/metrics", reply=str, media_type="text/plain")
async def metrics(call: Call) -> Reply:
    """Prometheus metrics."""
    text = await call.node.monitor.exposition()
    return Reply(text, media_type="text/plain; version=0.0.4; charset=utf-8")
