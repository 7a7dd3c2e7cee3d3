"""Reads what a signed log has gained, and proves that it has lost nothing."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from podium.client.server_audit.remote import PAGE, BadReply, NoVerdict, Remote
from podium.domain.audit.chain import Hash
from podium.domain.log.evidence import Fork
from podium.domain.log.notes import BadNote, Checkpoint, VerifierKey
from podium.domain.log.records import LogName, key_of
from podium.domain.log.tree import EMPTY_ROOT, Frontier, is_consistent

MAX_LEAVES = 10_000_000


class BrokenLog(Exception):
    """The log itself is at fault, so nothing can be measured against it."""

    def __init__(self, reason: str, fork: Fork | None = None) -> None:
        super().__init__(reason)
        self.fork = fork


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
    old_note: str | None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Growth:
    """`key` is the first log's. The growth covers all that the server did before the call."""
    which, name = _parameter(log), _name(log)
    note = await remote.text("/v1/log/checkpoint", min_position=0, log=which)
    head = open_checkpoint(note, log, key)
    if head.size > MAX_LEAVES:
        raise NoVerdict(f"This build audits logs of up to {MAX_LEAVES:,} leaves.")
    if head.size < old.size:
        reason = f"The {name} had {old.size:,} leaves, and now has {head.size:,}."
        raise BrokenLog(reason, Fork(key_of(log, key).text, (old_note or note, note)))
    await demand_one_history(remote, log, key, old_note, note)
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


def open_checkpoint(note: str, log: LogName, key: VerifierKey) -> Checkpoint:
    try:
        return Checkpoint.open(note, key_of(log, key))
    except BadNote as refusal:
        reason = f"The checkpoint of the {_name(log)} is not valid. {refusal.detail}"
        raise BrokenLog(reason) from refusal


async def demand_one_history(
    remote: Remote, log: LogName, key: VerifierKey, held: str | None, shown: str
) -> None:
    """The larger of two checkpoints must extend the smaller. Without `held`, the log was empty."""
    first = open_checkpoint(held, log, key) if held else Checkpoint(0, EMPTY_ROOT)
    small, large = sorted((first, open_checkpoint(shown, log, key)), key=lambda head: head.size)
    proof = []
    if 0 < small.size < large.size:
        sizes = {"from": small.size, "to": large.size, "log": _parameter(log)}
        proof = (await remote.read("/v1/log/consistency", _Hashes, **sizes)).hashes
    hashes = [bytes.fromhex(each) for each in proof]
    if not is_consistent(small.size, small.root, large.size, large.root, hashes):
        reason = f"The {_name(log)} no longer begins with the {small.size:,} leaves that it had."
        fork = Fork(key_of(log, key).text, (held or shown, shown))
        raise BrokenLog(reason, await _proved(remote, log, fork, small.size, large.size))


async def _proved(remote: Remote, log: LogName, fork: Fork, small: int, large: int) -> Fork:
    """A consistency proof that fails shows nothing to others, so we ask for one that holds."""
    which, last = _parameter(log), small - 1
    with suppress(BadReply, NoVerdict):
        if 0 < small < large:
            leaves = await remote.page("/v1/log/leaves", str, start=last, limit=1, log=which)
            path = await remote.read(
                "/v1/log/inclusion", _Hashes, index=last, size=large, log=which
            )
            fork = Fork(fork.key, fork.checkpoints, "".join(leaves), tuple(path.hashes))
    return fork


def _parameter(log: LogName) -> str | None:
    """The first log is asked for without a name, which a released server would refuse."""
    return None if log == "matches" else log


def _name(log: LogName) -> str:
    return "log" if log == "matches" else f"log of {log}"
