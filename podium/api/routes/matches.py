"""Making matches, and playing them."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.replies import Reply, encode_json
from podium.domain.matches.commands import Command
from podium.domain.matches.match import Match
from podium.domain.records import Record
from podium.domain.shapes import Entropy, PostedAction
from podium.services.matches import match_plans as plans
from podium.services.matches.match_views import MatchView
from podium.services.matches.match_writer import NewMatch

MATCH = "/v1/matches/{match_id}"


class OptionalEntropy(Record, frozen=True):
    """Text to mix into the dice, if you like."""

    entropy: Entropy | None = None


class NewEntropy(Record, frozen=True):
    """Text to mix into the dice."""

    entropy: Annotated[Entropy, Meta(min_length=1)]


class NewAction(Record, frozen=True):
    """`action` is one of the match's `legal_actions`. With `decision`, it can never act twice."""

    action: PostedAction
    decision: Annotated[
        Annotated[str, Meta(max_length=64)] | None,
        Meta(description="The match's `decision`. An old one gets 409 `stale_decision`."),
    ] = None
    entropy: Entropy | None = None


@route("POST", "/v1/matches", "play", status=201, reply=MatchView)
async def create_match(call: Call, body: NewMatch) -> Reply:
    """Create a match. It starts once every seat is taken."""
    snapshot = await call.node.writer.create(call.player, body, call.idempotency_key)
    view = await call.node.reader.show(snapshot, call.player)
    return Reply(encode_json(view), 201, headers={"location": f"/v1/matches/{view.id}"})


@route("POST", f"{MATCH}/actions", "play", also=[409])
async def act(call: Call, match_id: str, body: NewAction) -> MatchView:
    """Take an action for your seat."""
    return await take_action(call, match_id, body)


@route("POST", f"{MATCH}/join", "play", also=[409])
async def join_match(call: Call, match_id: str, body: OptionalEntropy) -> MatchView:
    """Accept your invitation, or take the lowest open seat."""
    snapshot = await call.node.writer.join(
        match_id, call.player, body.entropy, call.idempotency_key
    )
    return await call.node.reader.show(snapshot, call.player)


@route("POST", f"{MATCH}/stir", "play", also=[409])
async def stir_match(call: Call, match_id: str, body: NewEntropy) -> MatchView:
    """Add entropy to the dice while the match waits."""
    return await _submit(call, match_id, plans.stir, body.entropy)


@route("POST", f"{MATCH}/leave", "play", also=[409])
async def leave_match(call: Call, match_id: str, body: OptionalEntropy) -> MatchView:
    """Free your seat before the match starts."""
    return await _submit(call, match_id, plans.leave, body.entropy)


@route("POST", f"{MATCH}/decline", "play", also=[409])
async def decline_match(call: Call, match_id: str, body: OptionalEntropy) -> MatchView:
    """Refuse an invitation, which calls the match off."""
    return await _submit(call, match_id, plans.decline, body.entropy)


@route("POST", f"{MATCH}/abort", "play", also=[409])
async def abort_match(call: Call, match_id: str, body: OptionalEntropy) -> MatchView:
    """Call off a match that you created, before it starts."""
    return await _submit(call, match_id, plans.abort, body.entropy)


@route("POST", f"{MATCH}/resign", "play", also=[409])
async def resign_match(call: Call, match_id: str, body: OptionalEntropy) -> MatchView:
    """Resign, at any moment of play. The others play on."""
    return await _submit(call, match_id, plans.resign, body.entropy)


async def take_action(call: Call, match_id: str, body: NewAction) -> MatchView:
    def plan(match: Match, player: str, entropy: str | None) -> Command:
        return plans.act(match, player, body.action, body.decision, entropy)

    return await _submit(call, match_id, plan, body.entropy)


async def _submit(
    call: Call,
    match_id: str,
    plan: Callable[[Match, str, str | None], Command],
    entropy: str | None,
) -> MatchView:
    player = call.player
    snapshot = await call.node.writer.submit(
        match_id, player, lambda match: plan(match, player, entropy), call.idempotency_key
    )
    return await call.node.reader.show(snapshot, player)
