"""`podium verify --all`: runs the audit of a whole server, and tells a person what it found."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import httpx
import msgspec
from rich import progress as bars
from rich.console import Console

from podium.cli._terminal import CannotRead, say
from podium.client.server_audit.audit import Progress
from podium.client.server_audit.remote import NoVerdict, Remote
from podium.client.server_audit.run import audit_server
from podium.client.server_audit.saved import SavedAudits
from podium.client.server_audit.verdict import ServerVerdict
from podium.domain.audit.keys import PinnedKeys
from podium.domain.log.notes import VerifierKey
from podium.domain.rulings.words import describe
from podium.system.durable_files import taking_turns
from podium.system.installed import installed_games

_SERVER = re.compile(r"(https?://[^\s?#]{1,2000}?)(?:/v1)?/*", re.IGNORECASE)


def verify_server(
    source: str,
    key: VerifierKey | None,
    state_dir: Path | None,
    as_json: bool,
    cores: int,
    player_keys: PinnedKeys,
) -> None:
    url = _server_url(source)

    async def run(saved: SavedAudits | None, progress: Progress) -> ServerVerdict:
        async with httpx.AsyncClient() as client:
            remote, games = Remote(client, url), installed_games()
            return await audit_server(remote, games, key, saved, progress, cores, player_keys)

    try:
        with ExitStack() as stack:
            if state_dir:
                stack.enter_context(taking_turns(state_dir, wait=False))
            saved = SavedAudits(state_dir) if state_dir else None
            verdict = asyncio.run(run(saved, stack.enter_context(_progress_bar())))
    except NoVerdict as error:
        raise CannotRead(str(error)) from error
    except TimeoutError as error:
        raise CannotRead(f"Another audit is using {state_dir}: wait for it to end.") from error
    except OSError as error:
        raise CannotRead(f"Cannot keep audits in {state_dir}: {error.strerror}.") from error
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(verdict)))
    else:
        _print(verdict, state_dir)
    if verdict.failures:
        raise click.exceptions.Exit(1)
    if verdict.unfinished:
        raise CannotRead(verdict.unfinished)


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


def _print(verdict: ServerVerdict, state_dir: Path | None) -> None:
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
    for caveat in _caveats(verdict, state_dir):
        say(f"  - {caveat}", "yellow")
    say()
    say(f"Signed by {verdict.key}")
    say("Verified: every check holds.", "green")


def _caveats(verdict: ServerVerdict, state_dir: Path | None) -> Iterator[str]:
    yield "That others are shown this same log: compare checkpoints with them."
    if verdict.records_checkpoint is None:
        yield "That no championship is hidden or written afresh: this server logs none."
    if not verdict.pinned:
        yield "Who signed: the key came from the server. Pin it with --key."
    if verdict.previous_size:
        yield "That the exports checked by earlier audits are still served unchanged."
    elif not state_dir:
        yield "That the log stays as it is: keep its checkpoint with --state-dir."
