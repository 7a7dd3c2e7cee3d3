"""Follows the second log, and proves the ruling behind each of its leaves."""

from typing import Any

import msgspec

from podium.client.server_audit.history import History, ProvedRuling
from podium.client.server_audit.key_records import follow_keys
from podium.client.server_audit.remote import PAGE, BadReply, NoVerdict, Remote
from podium.client.server_audit.signed_logs import BrokenLog, growth_of
from podium.domain.audit.chain import next_link
from podium.domain.audit.findings import Fault
from podium.domain.audit.report import Unreadable
from podium.domain.audit.rulings import ruling_in
from podium.domain.ledger.entry import Head, stream_id
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import VerifierKey
from podium.domain.log.records import CHAMPIONSHIP_KINDS, RULED, parse_record
from podium.domain.rulings.rulings import RULINGS


async def follow_records(remote: Remote, history: History, key: VerifierKey) -> None:
    """Call it just after the first log has been read, so that no earlier ruling is missed."""
    records = history.records
    try:
        growth = await growth_of(remote, "records", key, records.frontier, records.checkpoint)
    except BadReply as reply:
        # A released server has no second log, and no rulings either.
        if reply.status == 400 and records.checkpoint is None:
            return
        raise
    known = list(filter(None, map(parse_record, growth.leaves)))
    await follow_keys(remote, history, known)
    leaves = [leaf for leaf in known if leaf.kind == RULED]
    for start in range(0, len(leaves), PAGE):
        wanted = leaves[start : start + PAGE]
        after = len(history.rulings)
        shown = await remote.page("/v1/rulings", dict[str, Any], after=after, limit=len(wanted))
        if len(shown) != len(wanted):
            raise BrokenLog("The server does not show every ruling that it has logged.")
        for leaf, document in zip(wanted, shown, strict=True):
            history.rulings.append(_proved(history, leaf, document))
    for leaf in filter(None, map(parse_record, growth.leaves)):
        if leaf.kind in CHAMPIONSHIP_KINDS.values():
            history.championships.setdefault(stream_id(leaf.stream), []).append(leaf)
    history.records = msgspec.structs.replace(
        records, frontier=growth.frontier, checkpoint=growth.checkpoint, log_size=history.size
    )


def _proved(history: History, leaf: Leaf, document: object) -> ProvedRuling:
    last = history.rulings[-1] if history.rulings else None
    head = Head(RULINGS, last.seq, last.hash, last.at) if last else Head(RULINGS)
    try:
        written = next_link(head, document)
        if (written.seq, written.hash) != (leaf.seq, leaf.hash):
            raise Fault("chain", written.seq, "It is not the one that the log recorded.")
        rule, ruling = ruling_in(written)
    except Fault as fault:
        raise BrokenLog(f"Ruling {fault.seq} does not hold. {fault.reason}") from fault
    except Unreadable as refusal:
        raise NoVerdict(refusal.detail) from refusal
    if rule.log_size < max(history.records.log_size, last.log_size if last else 0):
        raise BrokenLog(f"Ruling {written.seq} claims a place before what was logged without it.")
    return ProvedRuling(written.seq, written.hash, written.at, rule.log_size, ruling)
