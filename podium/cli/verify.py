"""`podium verify`: check an export, with no server and no database."""

import json
import os
import re
from pathlib import Path

import click
import msgspec

from podium.cli._keys import log_key, witness_keys
from podium.cli._report import print_report
from podium.cli._terminal import CannotRead
from podium.cli._verify_each import verify_each
from podium.cli._verify_evidence import verify_evidence
from podium.client.exports import read_export
from podium.domain.audit import Receipt, verify_export
from podium.domain.audit.keys import PinnedKeys
from podium.domain.log.cosignatures import Quorum, WitnessKey
from podium.domain.log.evidence import EVIDENCE_FORMAT
from podium.domain.log.notes import VerifierKey
from podium.domain.refusals import Refusal
from podium.system.installed import installed_games

# Windows allows a pool no more processes than this.
MAX_CORES = 61
FOLLOW_SECONDS = 10
_RECEIPT = re.compile(r"([1-9][0-9]{0,14}):([0-9a-fA-F]{64})")
_PLAYER_KEY = re.compile(r"([A-Za-z0-9_-]{1,64}):([0-9a-fA-F]{64})")


def _receipts(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[Receipt]:
    receipts = []
    for text in given:
        if (parts := _RECEIPT.fullmatch(text.strip())) is None:
            raise click.BadParameter(f"{text!a:.90} is not a number, a colon and 64 hex digits.")
        receipts.append(Receipt(int(parts[1]), parts[2].lower()))
    return receipts


def _player_keys(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> PinnedKeys:
    pinned: dict[str, list[str]] = {}
    for text in given:
        if (parts := _PLAYER_KEY.fullmatch(text.strip())) is None:
            raise click.BadParameter(
                f"{text!a:.140} is not a player's id, a colon and 64 hex digits."
            )
        pinned.setdefault(parts[1], []).append(parts[2].lower())
    return pinned


def _quorum(witnesses: list[WitnessKey], needed: int | None) -> Quorum | None:
    if not witnesses and needed is not None:
        raise click.UsageError("--quorum needs the keys of witnesses: give each with --witness.")
    try:
        return Quorum.of(witnesses, needed) if witnesses else None
    except Refusal as refusal:
        raise click.UsageError(refusal.detail) from refusal


def _only_with(option: str, given: bool, dependents: dict[str, object]) -> None:
    for name, value in dependents.items():
        if value and not given:
            raise click.UsageError(f"{name} is for {option}.")


@click.command()
@click.argument("source", metavar="FILE_OR_URL")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--key",
    metavar="KEY_OR_FILE",
    callback=log_key,
    help="Demand a proof signed by this key, the text of GET /v1/log/key.",
)
@click.option(
    "--receipt",
    "receipts",
    metavar="SEQ:HASH",
    multiple=True,
    callback=_receipts,
    help="The `seq` and `hash` of a reply that you saw. May be repeated.",
)
@click.option(
    "--player-key",
    "player_keys",
    metavar="PLAYER:HEX",
    multiple=True,
    callback=_player_keys,
    help="Accept no other signing key for the player with that id. May be repeated.",
)
@click.option(
    "--witness",
    "witnesses",
    metavar="KEY_OR_FILE",
    multiple=True,
    callback=witness_keys,
    help="Demand this witness's cosignature. May be repeated.",
)
@click.option(
    "--quorum",
    "needed",
    type=int,
    metavar="N",
    help="Demand only N of the witnesses, which must be over half.",
)
@click.option(
    "--all", "whole_server", is_flag=True, help="Audit the whole server at the URL, by its log."
)
@click.option(
    "--state-dir",
    type=click.Path(path_type=Path),
    help="With --all: keep the checkpoint here, hold the log to it, and replay only what is new.",
)
@click.option(
    "--cores",
    type=click.IntRange(1, MAX_CORES),
    help="With --all: replay matches on this many cores. The default is all of them.",
)
@click.option(
    "--follow", is_flag=True, help="With --all: audit as the log grows, until the first fault."
)
@click.option(
    "--interval",
    type=click.IntRange(1, 86_400),
    metavar="SECONDS",
    help=f"With --follow: the pause between looks at the log.  [default: {FOLLOW_SECONDS}]",
)
@click.option(
    "--evidence",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="With --all: save evidence of a fault here. For --follow the default is this folder.",
)
@click.option("--each", is_flag=True, help="The file is a bulk export: check every line of it.")
def command(
    source: str,
    as_json: bool,
    key: VerifierKey | None,
    receipts: list[Receipt],
    player_keys: PinnedKeys,
    witnesses: list[WitnessKey],
    needed: int | None,
    whole_server: bool,
    state_dir: Path | None,
    cores: int | None,
    follow: bool,
    interval: int | None,
    evidence: Path | None,
    each: bool,
) -> None:
    """Check an exported match, collection or championship, taking no server's word for it.

    FILE_OR_URL is a file, - for standard input, or the URL of one of those or of its export.
    With --all it is the URL of a server. A file of evidence exits 1 if it proves a fork.
    Exits 0 if every check holds, 1 if one fails, and 2 if the file cannot be read.
    """
    if whole_server and receipts:
        raise click.UsageError("A receipt is for one match, so it cannot go with --all.")
    if each and (whole_server or receipts):
        raise click.UsageError("--each goes with neither --all nor --receipt.")
    for_all = {"--state-dir": state_dir, "--cores": cores, "--evidence": evidence}
    _only_with("--all", whole_server, for_all | {"--follow": follow})
    _only_with("--follow", follow, {"--interval": interval})
    quorum = _quorum(witnesses, needed)
    if whole_server:
        # Loading an HTTP client takes longer than checking most files.
        from podium.cli._verify_all import Wishes, verify_server

        wishes = Wishes(
            key=key,
            player_keys=player_keys,
            quorum=quorum,
            state_dir=state_dir and state_dir.expanduser(),
            evidence_dir=evidence.expanduser() if evidence else Path() if follow else None,
            interval=(interval or FOLLOW_SECONDS) if follow else None,
            cores=cores or min(os.cpu_count() or 1, MAX_CORES),
            as_json=as_json,
        )
        verify_server(source, wishes)
        return
    if each:
        verify_each(source, key, as_json, player_keys, quorum)
        return
    try:
        document = read_export(source)
        if isinstance(document, dict) and document.get("format") == EVIDENCE_FORMAT:
            verify_evidence(document, key, as_json)
        report = verify_export(
            document, installed_games(), key, receipts, player_keys=player_keys, quorum=quorum
        )
    except Refusal as refusal:
        raise CannotRead(refusal.detail) from refusal
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(report)))
    else:
        print_report(report)
    if not report.ok:
        raise click.exceptions.Exit(1)
