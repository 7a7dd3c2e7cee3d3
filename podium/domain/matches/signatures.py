"""When the referee accepts a signature, and when it demands one."""

from collections.abc import Container, Mapping
from functools import cache
from typing import NamedTuple

import msgspec

from podium.domain.matches import commands as c
from podium.domain.matches.game import Edition
from podium.domain.matches.match import Match
from podium.domain.refusals import NotNow
from podium.domain.signing import jws
from podium.domain.signing.jws import BadSignature, Claim


class Known(NamedTuple):
    """What a signature is held to, that a match's state does not keep.

    `keys` are pairs of a player and a key of theirs. `hashes` are of earlier entries, by seq.
    """

    keys: Container[tuple[str, str]] = ()
    hashes: Mapping[int, str] = {}


NOTHING_KNOWN = Known()


class StaleSignature(NotNow):
    def __init__(self, why: str) -> None:
        super().__init__("stale_decision", f"The signature is from before {why}.")


def check_signature(match: Match, actor: str, command: c.Command, known: Known) -> None:
    if command.signature is None:
        if actor in match.sign_all:
            raise BadSignature("The seat promised with `sign_all` to sign this command too.")
        return
    signed = jws.parse(command.signature)
    claim, head = signed.claim, match.head
    if (actor, signed.key) not in known.keys:
        raise BadSignature(f"The key {signed.key} is not one of the player's.")
    if not signed.holds():
        raise BadSignature("The signature does not fit its header and payload.")
    if field := _differing_field(match, claim, command):
        raise BadSignature(f"The signature is for a command with another `{field}`.")
    if claim.hash != (head.hash if claim.seq == head.seq else known.hashes.get(claim.seq)):
        raise BadSignature(f"The signer saw another entry {claim.seq} than the match has.")
    if claim.seq < match.last_entry_by.get(actor, 0):
        raise StaleSignature("the player's last command")
    decision = match.decisions.get(command.seat) if isinstance(command, c.Act) else None
    if decision and claim.seq < decision.seq:
        raise StaleSignature("this decision opened")


def _differing_field(match: Match, claim: Claim, command: c.Command) -> str | None:
    if claim.stream != match.head.stream:
        return "stream"
    if claim.type != command.__struct_config__.tag:
        return "type"
    if (claim.entropy or None) != command.entropy:
        return "entropy"
    if not isinstance(command, c.Act):
        return None if claim.action is None else "action"
    try:
        meant = action_decoder(match.edition).decode(msgspec.json.encode(claim.action))
    except msgspec.ValidationError:
        return "action"
    return None if meant == command.action else "action"


@cache
def action_decoder(edition: Edition) -> msgspec.json.Decoder[object]:
    return msgspec.json.Decoder(edition.schemas.action)
