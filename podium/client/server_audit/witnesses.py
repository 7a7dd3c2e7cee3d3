"""Demands that witnesses have cosigned the very logs that an audit has read."""

import asyncio
import time

from podium.client.server_audit.audit import ServerAudit
from podium.client.server_audit.remote import BadReply
from podium.client.server_audit.signed_logs import demand_one_history, open_checkpoint
from podium.domain.audit.findings import counted
from podium.domain.log.cosignatures import Quorum
from podium.domain.log.records import LogName

# Cosignatures follow a checkpoint by a few seconds, and more if some witness is slow.
PATIENCE_SECONDS = 30


async def check_witnesses(audit: ServerAudit, quorum: Quorum) -> str:
    """It comes after the other checks, each of which may read more of the logs."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    history = audit.history
    notes: dict[LogName, str | None] = {
        "matches": history.checkpoint,
        "records": history.records.checkpoint,
    }
    for log, note in notes.items():
        lack = "no checkpoint"
        while note and (lack := await _lack(audit, quorum, log, note)):
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(1)
        if lack:
            audit.fault("witnesses", None, f"The log of {log} has {lack}.")
    witnesses = counted(len(quorum.keys), "witness", "witnesses")
    return f"Both logs, as audited, are cosigned by {quorum.needed} or more of your {witnesses}."


async def _lack(audit: ServerAudit, quorum: Quorum, log: LogName, audited: str) -> str:
    """Words for what is missing, or none."""
    try:
        cosigned = await audit.remote.text("/v1/log/checkpoint", log=log, witnessed="true")
    except BadReply as reply:
        return f"no cosigned checkpoint ({reply.detail})"
    await demand_one_history(audit.remote, log, audit.key, audited, cosigned)
    size, cosigned_size = (open_checkpoint(n, log, audit.key).size for n in (audited, cosigned))
    if cosigned_size < size:
        return f"cosignatures for only {cosigned_size:,} of its {size:,} leaves"
    return quorum.shortfall(cosigned) or ""
