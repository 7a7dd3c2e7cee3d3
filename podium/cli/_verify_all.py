"""`podium verify --all`: runs the audit of a whole server, and tells a person what it found."""

import asyncio
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import click
import httpx
import msgspec
from rich import progress as bars
from rich.console import Console

from podium.cli._terminal import CannotRead, printable, say
from podium.client.server_audit.audit import Progress
from podium.client.server_audit.remote import NoVerdict, Remote
from podium.client.server_audit.run import audit_server
from podium.client.server_audit.saved import SavedAudits
from podium.client.server_audit.verdict import ServerVerdict
from podium.client.server_audit.watching import evidence_of, until_a_fault
from podium.domain.audit.findings import counted
from podium.domain.audit.keys import PinnedKeys
from podium.domain.log.cosignatures import Quorum
from podium.domain.log.evidence import Evidence
from podium.domain.log.notes import VerifierKey
from podium.domain.records import Record
from podium.domain.rulings.words import describe
from podium.system.durable_files import taking_turns, write_durably
from podium.system.installed import installed_games

_SERVER = re.compile(r"(https?://[^\s?#]{1,2000}?)(?:/v1)?/*", re.IGNORECASE)


class Wishes(Record, frozen=True, kw_only=True):
    """With an `interval`, the audit follows the log."""

    key: VerifierKey | None
    player_keys: PinnedKeys
    quorum: Quorum | None
    state_dir: Path | None
    evidence_dir: Path | None
    interval: int | None
    cores: int
    as_json: bool


def verify_server(source: str, wishes: Wishes) -> None:
    url, state_dir = _server_url(source), wishes.state_dir
    try:
        with ExitStack() as stack:
            if wishes.interval and not state_dir:
                state_dir = Path(stack.enter_context(TemporaryDirectory(prefix="podium-audit-")))
            if state_dir:
                stack.enter_context(taking_turns(state_dir, wait=False))
            _prepare_for_evidence(wishes.evidence_dir)
            verdict = asyncio.run(
                _audit(url, wishes, SavedAudits(state_dir) if state_dir else None)
            )
    except KeyboardInterrupt:
        # Click would exit 1, which means that a check has failed.
        raise click.exceptions.Exit(130) from None
    except NoVerdict as error:
        raise CannotRead(str(error)) from error
    except TimeoutError as error:
        raise CannotRead(f"Another audit is using {state_dir}: wait for it to end.") from error
    except OSError as error:
        raise CannotRead(f"Cannot keep audits in {state_dir}: {error.strerror}.") from error
    if verdict.failures:
        raise click.exceptions.Exit(1)
    if verdict.unfinished:
        raise CannotRead(verdict.unfinished)


async def _audit(url: str, wishes: Wishes, saved: SavedAudits | None) -> ServerVerdict:
    async with httpx.AsyncClient() as client:
        remote = Remote(client, url)

        async def once() -> ServerVerdict:
            with _progress_bar() as progress:
                return await audit_server(
                    remote,
                    installed_games(),
                    wishes.key,
                    saved,
                    progress,
                    wishes.cores,
                    wishes.player_keys,
                    wishes.quorum,
                )

        if wishes.interval:
            verdict = await until_a_fault(remote, once, wishes.interval, partial(_tell, wishes))
        else:
            verdict = await once()
        _report(verdict, wishes)
        if verdict.failures and wishes.evidence_dir:
            _save(await evidence_of(remote, verdict), wishes.evidence_dir)
        return verdict


def _report(verdict: ServerVerdict, wishes: Wishes) -> None:
    if wishes.as_json:
        click.echo(json.dumps(msgspec.to_builtins(verdict)))
    else:
        _print(verdict, wishes)


def _tell(wishes: Wishes, outcome: ServerVerdict | NoVerdict) -> None:
    """One line for each round of a watch that found no fault."""
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    if isinstance(outcome, NoVerdict) or outcome.unfinished:
        why = outcome if isinstance(outcome, NoVerdict) else outcome.unfinished
        click.echo(printable(f"{now}  No verdict, so trying again: {why}"), err=True)
    elif wishes.as_json:
        _report(outcome, wishes)
    else:
        leaves = counted(outcome.size, "leaf", "leaves")
        say(f"{now}  Every check holds: {leaves}, {outcome.replayed:,} replayed.")


def _prepare_for_evidence(folder: Path | None) -> None:
    """A watch may run for months, so it must not learn only at a fault that it cannot write."""
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
    except OSError as error:
        detail = f"Cannot save evidence in {folder}: {error.strerror}. Give another --evidence."
        raise CannotRead(detail) from error


def _save(evidence: Evidence, folder: Path) -> None:
    body = msgspec.json.encode(evidence)
    path = folder / f"podium-evidence-{hashlib.sha256(body).hexdigest()[:12]}.json"
    try:
        write_durably(path, body)
        click.echo(printable(f"The evidence is in {path}"), err=True)
    except OSError as error:
        click.echo(printable(f"Cannot save the evidence in {path}: {error.strerror}."), err=True)


def _server_url(source: str) -> str:
    parts = _SERVER.fullmatch(source)
    try:
        if parts and 0 <= (httpx.URL(parts[1]).port or 0) < 2**16:
            return str(httpx.URL(parts[1]))
    except (httpx.InvalidURL, ValueError):
        pass
    raise CannotRead(f"--all needs a server's URL, like http://127.0.0.1:8000, not {source:.200}.")


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.MofNCompleteColumn())
    with bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Checkpoint", total=None)
        yield lambda what, done, total: bar.update(
            task, description=what, completed=done, total=total
        )


def _print(verdict: ServerVerdict, wishes: Wishes) -> None:
    say(verdict.url)
    say()
    for check in verdict.checks:
        mark, colour = ("ok", None) if check.ok else ("FAILED", "red")
        say(f"  {mark:<7}{check.name:<14}{check.detail}", colour)
    say()
    if verdict.rulings:
        say("Rulings")
        for each in verdict.rulings:
            say(f"  {each.seq:<4} {each.at[:10]}  {describe(each.ruling)}")
        say()
    for fault in verdict.failures:
        entry = "" if fault.seq is None else f" at entry {fault.seq}"
        say(f"NOT VERIFIED: {fault.stream or fault.check}{entry}: {fault.reason}", "red")
    if unlisted := verdict.failure_count - len(verdict.failures):
        say(f"And {unlisted:,} more.", "red")
    if verdict.failures and verdict.unfinished:
        say(f"The audit is not complete. {verdict.unfinished}", "yellow")
    if not verdict.ok:
        return
    say("Not proved")
    for caveat in _caveats(verdict, wishes):
        say(f"  - {caveat}", "yellow")
    say()
    say(f"Signed by {verdict.key}")
    say("Verified: every check holds.", "green")


def _caveats(verdict: ServerVerdict, wishes: Wishes) -> Iterator[str]:
    if wishes.quorum:
        yield "That your witnesses are honest, and not the operator's own."
    else:
        yield "That others are shown this same log: demand a --witness, or compare checkpoints."
    if verdict.records_checkpoint is None:
        yield "That no championship is hidden or written afresh: this server logs none."
    if not verdict.pinned:
        yield "Who signed: the key came from the server. Pin it with --key."
    if verdict.previous_size:
        yield "That the exports checked by earlier audits are still served unchanged."
    elif not wishes.state_dir:
        yield "That the log stays as it is: keep its checkpoint with --state-dir."
