"""`podium verify` on a file of evidence, which can convict a server and never clear one."""

import json
from typing import NoReturn

import click

from podium.cli._terminal import CannotRead, say
from podium.domain.log.evidence import confirm
from podium.domain.log.notes import VerifierKey
from podium.domain.refusals import Malformed


def verify_evidence(document: object, pinned: VerifierKey | None, as_json: bool) -> NoReturn:
    try:
        key, conflict = confirm(document, pinned)
    except Malformed as refusal:
        raise CannotRead(f"This evidence proves nothing by itself. {refusal.detail}") from refusal
    if as_json:
        click.echo(json.dumps({"ok": False, "forked": key.text, "reason": conflict}))
    else:
        say(f"Signed by {key.text}")
        if pinned is None:
            say("The key came with the file: pin the server's with --key.", "yellow")
        say(f"FORK CONFIRMED: {conflict}", "red")
    raise click.exceptions.Exit(1)
