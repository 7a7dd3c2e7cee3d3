"""Checks the matches that the log shows as started and not ended."""

import msgspec

from podium.client.server_audit.audit import ServerAudit, ShownMatch
from podium.client.server_audit.history import Logged
from podium.client.server_audit.remote import BadReply
from podium.client.server_audit.replays import lost
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import stream_id


class _ShownEntry(msgspec.Struct):
    seq: int
    hash: str


async def check_running(audit: ServerAudit) -> str:
    history, stopped = audit.history, []

    async def check(start: Logged) -> None:
        leaf, path = start.leaf, f"/v1/matches/{stream_id(start.leaf.stream)}"
        try:
            match = await audit.remote.read(path, ShownMatch)
            entries = await audit.remote.page(
                f"{path}/events", _ShownEntry, after=leaf.seq - 1, limit=1
            )
        except BadReply as reply:
            audit.unproved.add(leaf.stream)
            audit.fault("running", leaf.stream, lost(reply))
            return
        if entries != [_ShownEntry(leaf.seq, leaf.hash)]:
            reason = "The entry that started it is not the one that the log recorded."
            audit.fault("running", leaf.stream, reason, leaf.seq)
        elif match.status != "playing":
            stopped.append(leaf.stream)

    running = list(history.running.values())
    await audit.each("Running matches", running, check)
    await audit.catch_up()
    for stream in stopped:
        if stream_id(stream) in history.running:
            audit.fault("running", stream, "It is no longer played, and the log has no ending.")
    return f"{counted(len(running), 'match', 'matches')} in play: still there, started as logged."
