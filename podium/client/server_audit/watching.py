"""Audits a server again as its logs grow, and gathers evidence of a fault."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.server_audit.remote import BadReply, NoVerdict, Remote
from podium.client.server_audit.verdict import ServerVerdict
from podium.domain.log.evidence import Evidence

# Lists and charts can be changed while the logs stand still.
IDLE_SECONDS = 600

_EXPORT_PATHS = {
    "match": "/v1/matches/{}/export",
    "player": "/v1/players/{}/collection/export",
    "championship": "/v1/championships/{}/export",
}


async def until_a_fault(
    remote: Remote,
    audit: Callable[[], Awaitable[ServerVerdict]],
    interval: float,
    tell: Callable[[ServerVerdict | NoVerdict], None],
) -> ServerVerdict:
    """`tell` gets every other outcome. Only the first audit raises `NoVerdict`."""
    outcome: ServerVerdict | NoVerdict = await audit()
    while isinstance(outcome, NoVerdict) or not outcome.failures:
        tell(outcome)
        idle_until = time.monotonic() + IDLE_SECONDS
        await asyncio.sleep(interval)
        while time.monotonic() < idle_until and await _stands_still(remote, outcome):
            await asyncio.sleep(interval)
        try:
            outcome = await audit()
        except NoVerdict as error:
            outcome = error
    return outcome


async def evidence_of(remote: Remote, verdict: ServerVerdict) -> Evidence:
    """It keeps the export at fault, which the server could withdraw later."""
    kind, _, name = (verdict.failures[0].stream or "").partition(":")
    export = None
    if path := _EXPORT_PATHS.get(kind):
        with suppress(BadReply, NoVerdict):
            export = await remote.document(path.format(name), MAX_EXPORT_BYTES)
    return Evidence("podium-evidence/1", verdict.fork, verdict, export)


async def _stands_still(remote: Remote, last: ServerVerdict | NoVerdict) -> bool:
    if isinstance(last, NoVerdict) or not last.ok:
        return False
    path = "/v1/log/checkpoint"
    try:
        return await remote.text(path) == last.checkpoint and (
            last.records_checkpoint is None
            or await remote.text(path, log="records") == last.records_checkpoint
        )
    except (BadReply, NoVerdict):
        return False
