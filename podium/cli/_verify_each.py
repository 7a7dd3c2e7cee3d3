"""`podium verify --each`: checks every match of a bulk export."""

import json

import click
import msgspec

from podium.cli._report import failure_line
from podium.cli._terminal import CannotRead, printable, say
from podium.client.exports import read_exports
from podium.domain.audit import Unreadable, verify_export
from podium.domain.audit.findings import counted
from podium.domain.audit.keys import PinnedKeys
from podium.domain.log.cosignatures import Quorum
from podium.domain.log.notes import VerifierKey
from podium.domain.refusals import Refusal
from podium.system.installed import installed_games


def verify_each(
    source: str,
    key: VerifierKey | None,
    as_json: bool,
    player_keys: PinnedKeys,
    quorum: Quorum | None,
) -> None:
    """An export that cannot be judged stops none of the others."""
    held = failed = 0
    unjudged = None
    try:
        for number, export in enumerate(read_exports(source), 1):
            try:
                report = verify_export(
                    export, installed_games(), key, player_keys=player_keys, quorum=quorum
                )
            except Unreadable as refusal:
                unjudged = unjudged or f"Export {number:,} could not be judged. {refusal.detail}"
                continue
            held, failed = held + report.ok, failed + (not report.ok)
            if as_json:
                click.echo(json.dumps(msgspec.to_builtins(report)))
            elif report.failure:
                say(failure_line(report.stream, report.failure), "red")
    except Refusal as refusal:
        unjudged = refusal.detail
    if not (held or failed or unjudged):
        unjudged = "The file holds no export."
    if not as_json and (held or failed):
        told = f"{counted(held, 'export')} verified, and {failed:,} not."
        say(told, "red" if failed else "yellow" if unjudged else "green")
        say(
            "Not proved: that none is left out" + ("." if key else ", or who signed them."),
            "yellow",
        )
    if failed:
        if unjudged:
            click.echo(printable(unjudged), err=True)
        raise click.exceptions.Exit(1)
    if unjudged:
        raise CannotRead(unjudged)
