"""Making matches, and playing them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from litestar import Response, Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import UNSET, Meta, UnsetType

from podium.api.access import Needs
from podium.api.busy_route import BusyRoute
from podium.api.filters import A_PLAYER, Filters, GameFilter, PlayerFilter
from podium.api.parsing import PageQuery
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.matches.commands import Command, ReadySeconds, Status
from podium.domain.matches.match import Match
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.replies.matches import MatchSummary, MatchView
from podium.domain.shapes import Entropy, Page, PostedAction, Signature
from podium.projections.match_list import MatchFilter
from podium.services.accounts.presumption import Presumption
from podium.services.lobby.join_codes import JoinCode
from podium.services.matches import match_plans as plans
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.services.storage.follower import Follower
from podium.services.storage.idempotency import IdempotencyKey

MATCH = "/v1/matches/{match_id:str}"


class OptionalEntropy(Record, frozen=True):
    """Text to mix into the dice, if you like."""

    entropy: Entropy | None = None
    code: Annotated[
        JoinCode | UnsetType | None,
        Meta(description="The `join_code` of a private match. Only `join` reads it."),
    ] = UNSET
    rotate: (
        Annotated[bool, Meta(description="Seat 0 goes last. Only `rematch` reads it.")] | UnsetType
    ) = UNSET
    ready: Annotated[
        bool | UnsetType,
        Meta(description="You will `stir` for a fair deal, if it has one. For a join or rematch."),
    ] = UNSET
    ready_seconds: Annotated[
        ReadySeconds | UnsetType | None, Meta(description="Only `rematch` reads it.")
    ] = UNSET
    signature: Signature | UnsetType | None = UNSET


class NewEntropy(Record, frozen=True):
    """Text to mix into the dice."""

    entropy: Annotated[Entropy, Meta(min_length=1)]
    signature: Signature | UnsetType | None = UNSET


class NewAction(Record, frozen=True):
    """`action` is one of the match's `legal_actions`. With `decision`, it can never act twice."""

    action: PostedAction
    decision: Annotated[
        Annotated[str, Meta(max_length=64)] | None,
        Meta(description="The match's `decision`. An old one gets 409 `stale_decision`."),
    ] = None
    entropy: Entropy | None = None
    signature: Signature | UnsetType | None = UNSET


class MatchListQuery(PageQuery, frozen=True):
    game: GameFilter | None = None
    player: Annotated[PlayerFilter, Meta(description=f"Seated or invited. {A_PLAYER}")] | None = (
        None
    )
    creator: (
        Annotated[PlayerFilter, Meta(description=f"Who made it, with a seat or not. {A_PLAYER}")]
        | None
    ) = None
    status: Status | None = None
    joinable: Annotated[bool, Meta(description="Waiting, with a seat for anyone.")] | None = None
    id: Annotated[Id, Meta(description="Only this match's row.")] | None = None


@dataclass(frozen=True)
class Play:
    """Submits a player's command, and shows them the match that results.

    These routes take this one part and not two, because Litestar starts a task for each
    dependency of a handler that has several.
    """

    writer: MatchWriter
    reader: MatchReader

    async def submit(
        self,
        match_id: str,
        player: str,
        plan: Callable[[Match, str, str | None], Command],
        sent: OptionalEntropy | NewEntropy | NewAction,
        key: IdempotencyKey | None,
        presumption: Presumption | None = None,
    ) -> MatchView:
        snapshot = await self.writer.submit(
            match_id,
            player,
            lambda match: plan(match, player, sent.entropy),
            key,
            signature=sent.signature or None,
            presumption=presumption,
        )
        return await self.reader.show(snapshot, player)

    async def act(
        self,
        match_id: str,
        player: str,
        new: NewAction,
        key: IdempotencyKey | None,
        presumption: Presumption | None = None,
    ) -> MatchView:
        def plan(match: Match, player: str, entropy: str | None) -> Command:
            return plans.act(match, player, new.action, new.decision, entropy)

        return await self.submit(match_id, player, plan, new, key, presumption)


@post("/v1/matches", guards=[Needs("play")])
async def create_match(
    request: ApiRequest,
    data: JSONBody[NewMatch],
    writer: Part[MatchWriter],
    reader: Part[MatchReader],
) -> Response[MatchView]:
    """Create a match. It starts once every seat is taken."""
    snapshot = await writer.create(
        request.player, data, request.idempotency_key, address=request.user.address
    )
    view = await reader.show(snapshot, request.player)
    return Response(view, headers={"location": f"/v1/matches/{view.id}"})


@get("/v1/matches", tags=["replays"])
async def list_matches(
    request: ApiRequest,
    params: Params[MatchListQuery],
    filters: Part[Filters],
    follower: Part[Follower],
    reader: Part[MatchReader],
) -> Page[MatchSummary]:
    """Matches, newest first."""
    await follower.settle(params.min_position)
    wanted = MatchFilter(
        game=await filters.game(params.game),
        player=await filters.player(params.player, request.user),
        status=params.status,
        joinable=params.joinable,
        id=params.id,
        creator=await filters.player(params.creator, request.user),
    )
    return await reader.list(wanted, params.cursor, params.limit)


@BusyRoute(
    f"{MATCH}/actions",
    http_method="POST",
    guards=[Needs("play")],
    status_code=200,
    also=[409, 422],
    presumes_token=True,
)
async def act(request: ApiRequest, match_id: FromPath[str], data: JSONBody[NewAction]) -> MatchView:
    """Take an action for your seat."""
    # The application's state costs less CPU time than a dependency.
    play: Play = request.app.state["play"]
    key, presumption = request.idempotency_key, request.user.presumption
    return await play.act(match_id, request.player, data, key, presumption)


@post(f"{MATCH}/join", guards=[Needs("play")], status_code=200, also=[409, 422])
async def join_match(
    request: ApiRequest,
    match_id: FromPath[str],
    data: JSONBody[OptionalEntropy],
    writer: Part[MatchWriter],
    reader: Part[MatchReader],
) -> MatchView:
    """Accept your invitation, or take the lowest open seat: in a private match, with `code`."""
    snapshot = await writer.join(
        match_id,
        request.player,
        data.entropy,
        request.idempotency_key,
        code=data.code or None,
        ready=data.ready is True,
        signature=data.signature or None,
    )
    return await reader.show(snapshot, request.player)


@post(f"{MATCH}/stir", guards=[Needs("play")], status_code=200, also=[409, 422])
async def stir_match(
    request: ApiRequest, match_id: FromPath[str], data: JSONBody[NewEntropy], play: Part[Play]
) -> MatchView:
    """Add entropy to the dice while the match waits, or your part of a fair deal."""
    return await play.submit(match_id, request.player, plans.stir, data, request.idempotency_key)


@post(f"{MATCH}/leave", guards=[Needs("play")], status_code=200, also=[409, 422])
async def leave_match(
    request: ApiRequest, match_id: FromPath[str], data: JSONBody[OptionalEntropy], play: Part[Play]
) -> MatchView:
    """Free your seat before the match starts."""
    return await play.submit(match_id, request.player, plans.leave, data, request.idempotency_key)


@post(f"{MATCH}/decline", guards=[Needs("play")], status_code=200, also=[409, 422])
async def decline_match(
    request: ApiRequest, match_id: FromPath[str], data: JSONBody[OptionalEntropy], play: Part[Play]
) -> MatchView:
    """Refuse an invitation, which calls the match off."""
    return await play.submit(match_id, request.player, plans.decline, data, request.idempotency_key)


@post(f"{MATCH}/abort", guards=[Needs("play")], status_code=200, also=[409, 422])
async def abort_match(
    request: ApiRequest, match_id: FromPath[str], data: JSONBody[OptionalEntropy], play: Part[Play]
) -> MatchView:
    """Call off a match that you created, before it starts."""
    return await play.submit(match_id, request.player, plans.abort, data, request.idempotency_key)


@post(f"{MATCH}/resign", guards=[Needs("play")], status_code=200, also=[409, 422])
async def resign_match(
    request: ApiRequest, match_id: FromPath[str], data: JSONBody[OptionalEntropy], play: Part[Play]
) -> MatchView:
    """Resign, at any moment of play. The others play on."""
    return await play.submit(match_id, request.player, plans.resign, data, request.idempotency_key)


router = Router(
    "/",
    tags=["matches"],
    route_handlers=[
        create_match,
        list_matches,
        act,
        join_match,
        stir_match,
        leave_match,
        decline_match,
        abort_match,
        resign_match,
    ],
)
