"""Fetches exports and verifies them, on several cores once that is worth starting processes."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Mapping
from concurrent.futures import BrokenExecutor
from typing import Literal

import msgspec

from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.files import parse_json
from podium.client.server_audit.key_records import KeyUse
from podium.client.server_audit.remote import AT_ONCE, BadReply, NoVerdict, Remote
from podium.client.server_audit.revoked_cards import PoolsAtStart, pools_at
from podium.domain.audit import Report, Unreadable, verify_export
from podium.domain.audit.report import UnknownRules
from podium.domain.ledger.entry import player_stream
from podium.domain.log.leaves import Leaf
from podium.domain.log.notes import VerifierKey
from podium.domain.matches.conduct import Conduct, Deed, conduct_of
from podium.domain.matches.referee import Step
from podium.domain.records import Record
from podium.domain.refusals import Malformed
from podium.domain.registry import Registry
from podium.domain.signing import jws
from podium.system.garbage import collect_garbage_less_often
from podium.system.installed import installed_games
from podium.system.side_processes import SideProcesses

# A process takes about this long to start, so an audit with less to do than this starts none.
ALONE_SECONDS = 0.5


class Replayed(Record, frozen=True):
    """An export's report, with what else an audit needs of one that holds."""

    report: Report
    last_at: str = ""
    # The last grant of each collection that a match's cards came from.
    grants: tuple[Leaf, ...] = ()
    conduct: tuple[Conduct, ...] = ()
    pools: PoolsAtStart | None = None
    # The hash of each ruling that the export holds, by seq.
    rulings: Mapping[int, str] = {}
    key_uses: tuple[KeyUse, ...] = ()


class NotReplayed(Record, frozen=True):
    """An export that is `lost` is the server's fault. One that is `undecided` may be ours."""

    why: Literal["lost", "undecided"]
    detail: str
    # This names the game, if all that is wrong is that its rules are not installed.
    lacking: str | None = None


Outcome = Replayed | NotReplayed


class Replays:
    """Other processes know the installed games alone, so with any other registry use one core."""

    def __init__(self, remote: Remote, registry: Registry, cores: int) -> None:
        self._remote = remote
        self._registry = registry
        self._cores = cores
        self._processes = SideProcesses(cores)
        self._requests = asyncio.Semaphore(AT_ONCE)
        self._seconds_alone = 0.0

    async def of(self, paths: Iterable[str], key: VerifierKey | None) -> AsyncGenerator[Outcome]:
        """Outcomes come in the order of `paths`, so a report is the same on any number of cores."""
        begun: deque[asyncio.Task[Outcome]] = deque()
        try:
            for path in paths:
                begun.append(asyncio.create_task(self._of_one(path, key)))
                if len(begun) >= AT_ONCE + 2 * self._cores:
                    yield await begun.popleft()
            while begun:
                yield await begun.popleft()
        finally:
            for task in begun:
                task.cancel()
            await asyncio.gather(*begun, return_exceptions=True)

    def close(self) -> None:
        self._processes.close()

    async def _of_one(self, path: str, key: VerifierKey | None) -> Outcome:
        try:
            async with self._requests:
                body = await self._remote.body(path, MAX_EXPORT_BYTES)
        except BadReply as reply:
            return NotReplayed("lost", lost(reply))
        if self._cores == 1 or self._seconds_alone < ALONE_SECONDS:
            started = time.process_time()
            outcome = _replay(path, body, key, self._registry)
            self._seconds_alone += time.process_time() - started
            return outcome
        try:
            return await self._processes.run(_replay_elsewhere, path, body, key)
        except BrokenExecutor as error:
            detail = "A process of the audit died. If memory is short, try fewer --cores."
            raise NoVerdict(detail) from error


def lost(reply: BadReply) -> str:
    if reply.status == 404:
        return "It is in the log, and has vanished from the server."
    return f"It is in the log, and the server cannot show it: {reply.detail}"


def _replay_elsewhere(path: str, body: bytes, key: VerifierKey | None) -> Outcome:
    collect_garbage_less_often()
    return _replay(path, body, key, installed_games())


def _replay(path: str, body: bytes, key: VerifierKey | None, registry: Registry) -> Outcome:
    pools = None
    in_play: set[tuple[str, str]] = set()

    def watch(step: Step) -> None:
        nonlocal pools
        pools = pools or pools_at(step)
        if step.match.setup and (signature := step.entry.command.signature):
            in_play.add((step.entry.actor, jws.key_in(signature.partition(".")[0])))

    try:
        export = parse_json(body, MAX_EXPORT_BYTES)
        report = verify_export(export, registry, key, watch=watch)
    except UnknownRules as refusal:
        return NotReplayed("undecided", refusal.detail, refusal.game)
    except Unreadable as refusal:
        return NotReplayed("undecided", refusal.detail)
    except Malformed as refusal:
        return NotReplayed("lost", lost(BadReply(f"{path} cannot be read. {refusal.detail}")))
    if report.match is None:
        return Replayed(report)
    lasts = {player: pool["entries"][-1] for player, pool in export.get("collections", {}).items()}
    grants = [Leaf("granted", player_stream(p), e["seq"], e["hash"]) for p, e in lasts.items()]
    deeds = msgspec.convert(export["entries"], list[Deed]) if report.match.rated else []
    conduct = conduct_of(len(report.match.players), deeds) if deeds else ()
    cited = [each["entry"] for each in export.get("revocations", {}).values()]
    rulings = {entry["seq"]: entry["hash"] for entry in cited}
    uses = []
    for entry in (each["entry"] for each in export.get("keys", ())):
        signer = entry["actor"], entry["command"]["public_key"]
        uses.append(KeyUse(*signer, entry["hash"], signer in in_play))
    last_at = export["entries"][-1]["at"]
    return Replayed(report, last_at, tuple(grants), conduct, pools, rulings, tuple(uses))
