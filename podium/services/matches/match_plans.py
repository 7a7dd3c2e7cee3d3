"""What a player asks for, as the command that it means in the match as it stands."""

import msgspec

from podium.domain.ledger.canonical import NotCanonical, canonical_json
from podium.domain.ledger.entry import ENGINE
from podium.domain.matches import commands as c
from podium.domain.matches.bot_accounts import require_person_if_rated
from podium.domain.matches.match import Match
from podium.domain.matches.referee import require_not_over, require_waiting
from podium.domain.matches.signatures import action_decoder
from podium.domain.mismatches import explain
from podium.domain.records import JsonObject
from podium.domain.refusals import Forbidden, Malformed, NotNow


def decision_token(match: Match, seat: int | None) -> str | None:
    if seat is None or seat not in match.decisions:
        return None
    return f"{match.head.stream[-8:]}-{seat}-{match.decisions[seat].seq}"


def act(
    match: Match, player: str, action: JsonObject, decision: str | None, entropy: str | None
) -> c.Command:
    seat = _seat(match, player)
    try:
        typed = action_decoder(match.edition).decode(canonical_json(action))
    except (msgspec.ValidationError, NotCanonical) as error:
        why = explain(error, match.edition.schemas.action)
        detail = f"`action` is not an action of {match.edition.name}: {why} See `legal_actions`."
        raise Malformed(detail) from error
    require_not_over(match)
    if decision is not None and decision != decision_token(match, seat):
        detail = "That decision is no longer open: fetch the match for the current one."
        raise NotNow("stale_decision", detail)
    return c.Act(seat, typed, entropy=entropy or None)


def join(match: Match, player: str, entropy: str | None, ready: bool) -> c.Command:
    require_not_over(match)
    if match.seat_of(player) is not None:
        raise NotNow("already_seated", "You already have a seat in this match.")
    seat = match.invitation_of(player)
    if seat is None:
        free = match.free_seats()
        seat = next((number for number in free if match.invitee(number) is None), None)
        if seat is None and free:
            raise Forbidden("not_invited", "The seats that are left are kept for invited players.")
    if seat is None:
        raise NotNow("match_full", "Every seat is taken: join another match, or create one.")
    require_person_if_rated(match.created.rated, player)
    return c.Join(seat, ready and bool(match.created.ready_seconds), entropy=entropy or None)


def leave(match: Match, player: str, entropy: str | None) -> c.Command:
    return c.Leave(_seat(match, player), entropy=entropy or None)


def stir(match: Match, player: str, entropy: str | None) -> c.Command:
    _seat(match, player)
    return c.Stir(entropy=entropy or None)


def decline(match: Match, player: str, entropy: str | None) -> c.Command:
    seat = match.invitation_of(player)
    if seat is None:
        if match.seat_of(player) is not None:
            require_waiting(match)
        raise Forbidden("not_invited", "You have no open invitation to this match.")
    return c.Decline(seat, entropy=entropy or None)


def abort(match: Match, player: str, entropy: str | None) -> c.Command:
    if player != match.creator:
        raise Forbidden("not_your_match", "Only the creator can call a match off.")
    return c.Abort(entropy=entropy or None)


def resign(match: Match, player: str, entropy: str | None) -> c.Command:
    return c.Resign(_seat(match, player), entropy=entropy or None)


def on_behalf_of(match: Match, player: str, cause: c.RemovalCause) -> tuple[str, c.Command] | None:
    """The next actor and command that take a player out of a match, if any can for now.

    An invited player who has joined takes two: leave, then decline. Nothing can be sent in the
    name of one who promised to sign, so there the engine acts in its own.
    """
    seat, promised = match.seat_of(player), player in match.sign_all
    if match.over or match.deal or seat in match.resigned:
        return None
    if match.status == "waiting" and match.creator == player:
        return ENGINE if promised else player, c.Abort()
    if seat is None:
        invitation = match.invitation_of(player)
        return None if invitation is None else (player, c.Decline(invitation))
    if promised:
        return ENGINE, c.Remove(seat, cause)
    return player, c.Resign(seat) if match.status == "playing" else c.Leave(seat)


def _seat(match: Match, player: str) -> int:
    seat = match.seat_of(player)
    if seat is None:
        raise Forbidden("not_your_seat", "You have no seat in this match.")
    return seat
