"""Reads what a signed log has gained, and proves that it has lost nothing."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from podium.client.server_audit.remote import PAGE, NoVerdict, Remote
from podium.domain.audit.chain import Hash
from podium.domain.log.notes import BadNote, Checkpoint, VerifierKey
from podium.domain.log.records import LogName, key_of
from podium.domain.log.tree import Frontier, is_consistent

MAX_LEAVES = 10_000_000


class BrokenLog(Exception):
    """The log itself is at fault, so nothing can be measured against it."""


class Growth(NamedTuple):
    leaves: list[str]
    frontier: Frontier
    checkpoint: str


class _Hashes(msgspec.Struct):
    hashes: list[Hash]


async def growth_of(
    remote: Remote,
    log: LogName,
    key: VerifierKey,
    old: Frontier,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Growth:
    """`key` is the first log's. The growth covers all that the server did before the call."""
    # The first log is asked for without a name, which a released server would refuse.
    which, name = (None, "log") if log == "matches" else (log, f"log of {log}")
    note = await remote.text("/v1/log/checkpoint", min_position=0, log=which)
    try:
        head = Checkpoint.open(note, key_of(log, key))
    except BadNote as refusal:
        raise BrokenLog(f"The checkpoint of the {name} is not valid. {refusal.detail}") from refusal
    if head.size > MAX_LEAVES:
        raise NoVerdict(f"This build audits logs of up to {MAX_LEAVES:,} leaves.")
    if head.size < old.size:
        raise BrokenLog(f"The {name} had {old.size:,} leaves, and now has {head.size:,}.")
    proof = []
    if 0 < old.size < head.size:
        sizes = {"from": old.size, "to": head.size}
        proof = (await remote.read("/v1/log/consistency", _Hashes, log=which, **sizes)).hashes
    if not is_consistent(old.size, old.root, head.size, head.root, [*map(bytes.fromhex, proof)]):
        raise BrokenLog(f"The {name} no longer begins with the {old.size:,} leaves that it had.")
    frontier, new = old, list[str]()
    while frontier.size < head.size:
        start, limit = frontier.size, min(PAGE, head.size - frontier.size)
        texts = await remote.page("/v1/log/leaves", str, start=start, limit=limit, log=which)
        if not 0 < len(texts) <= limit:
            raise BrokenLog(f"The server does not give the signed leaves from {start:,} on.")
        new += texts
        frontier, _ = frontier.append(text.encode() for text in texts)
        progress(len(new), head.size - old.size)
    if frontier.root != head.root:
        raise BrokenLog("The leaves that the server gives are not those that it signed.")
    return Growth(new, frontier, note)
