"""Options that take a key, as its text or as a file that holds it."""

import os
from pathlib import Path
from typing import TypeVar

import click

from podium.cli._terminal import printable
from podium.client.files import as_utf8, read_bytes
from podium.domain.log.cosignatures import WitnessKey
from podium.domain.log.notes import BadNote, NoteKey, VerifierKey
from podium.domain.refusals import Refusal

MAX_KEY_FILE_BYTES = 4096

Key = TypeVar("Key", bound=NoteKey)


def log_key(_: click.Context, option: click.Parameter, given: str | None) -> VerifierKey | None:
    return None if given is None else _read(VerifierKey, given)


def log_keys(_: click.Context, option: click.Parameter, given: list[str]) -> list[VerifierKey]:
    return [_read(VerifierKey, each) for each in given]


def witness_keys(_: click.Context, option: click.Parameter, given: list[str]) -> list[WitnessKey]:
    return [_read(WitnessKey, each) for each in given]


def _read(kind: type[Key], given: str) -> Key:
    is_file = os.access(given, os.F_OK)
    try:
        if is_file:
            given = as_utf8(read_bytes(Path(given), MAX_KEY_FILE_BYTES)).decode(errors="replace")
        return kind.parse(given)
    except Refusal as refusal:
        hint = "" if is_file or not isinstance(refusal, BadNote) else "No file has that name. "
        raise click.BadParameter(printable(hint + refusal.detail)) from refusal
