"""`podium verify`: check an export, with no server and no database."""

import json
import os
import re
from pathlib import Path

import click
import msgspec

from podium.cli._report import print_report
from podium.cli._terminal import CannotRead, printable
from podium.cli._verify_each import verify_each
from podium.client.exports import read_export
from podium.client.files import as_utf8, read_bytes
from podium.domain.audit import Receipt, verify_export
from podium.domain.audit.keys import PinnedKeys
from podium.domain.log.notes import BadNote, VerifierKey
from podium.domain.refusals import Refusal
from podium.system.garbage import collect_garbage_less_often
from podium.system.installed import installed_games

MAX_KEY_FILE_BYTES = 4096
# Windows allows a pool no more processes than this.
MAX_CORES = 61
_RECEIPT = re.compile(r"([1-9][0-9]{0,14}):([0-9a-fA-F]{64})")
_PLAYER_KEY = re.compile(r"([A-Za-z0-9_-]{1,64}):([0-9a-fA-F]{64})")


def _key(context: click.Context, option: click.Parameter, given: str | None) -> VerifierKey | None:
    if given is None:
        return None
    is_file = os.access(given, os.F_OK)
    try:
        if is_file:
            given = as_utf8(read_bytes(Path(given), MAX_KEY_FILE_BYTES)).decode(errors="replace")
        return VerifierKey.parse(given)
    except Refusal as refusal:
        hint = "" if is_file or not isinstance(refusal, BadNote) else "No file has that name. "
        raise click.BadParameter(printable(hint + refusal.detail)) from refusal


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


@click.command()
@click.argument("source", metavar="FILE_OR_URL")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--key",
    metavar="KEY_OR_FILE",
    callback=_key,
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
@click.option("--each", is_flag=True, help="The file is a bulk export: check every line of it.")
def command(
    source: str,
    as_json: bool,
    key: VerifierKey | None,
    receipts: list[Receipt],
    player_keys: PinnedKeys,
    whole_server: bool,
    state_dir: Path | None,
    cores: int | None,
    each: bool,
) -> None:
    """Check an exported match, collection or championship, taking no server's word for it.

    FILE_OR_URL is a file, - for standard input, or the URL of one of those or of its export.
    With --all it is the URL of a server.
    Exits 0 if every check holds, 1 if one fails, and 2 if the file cannot be read.
    """
    if whole_server and receipts:
        raise click.UsageError("A receipt is for one match, so it cannot go with --all.")
    if each and (whole_server or receipts):
        raise click.UsageError("--each goes with neither --all nor --receipt.")
    collect_garbage_less_often()
    if whole_server:
        # Loading an HTTP client takes longer than checking most files.
        from podium.cli._verify_all import verify_server

        cores = cores or min(os.cpu_count() or 1, MAX_CORES)
        verify_server(
            source, key, state_dir and state_dir.expanduser(), as_json, cores, player_keys
        )
        return
    if state_dir or cores:
        raise click.UsageError(f"{'--state-dir' if state_dir else '--cores'} is for --all.")
    if each:
        verify_each(source, key, as_json, player_keys)
        return
    try:
        report = verify_export(
            read_export(source), installed_games(), key, receipts, player_keys=player_keys
        )
    except Refusal as refusal:
        raise CannotRead(refusal.detail) from refusal
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(report)))
    else:
        print_report(report)
    if not report.ok:
        raise click.exceptions.Exit(1)
