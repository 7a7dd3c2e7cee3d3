"""Championships: making them, entering them, and their tables."""

from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery, Query
from podium.api.replies import Reply, encode_json, with_etag
from podium.domain.championships.export import ChampionshipExport
from podium.domain.championships.views import ChampionshipSummary, ChampionshipView
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import Id
from podium.domain.shapes import Page
from podium.projections.championships import ChampionshipFilter
from podium.services.championships import championship_plans as plans
from podium.services.championships.championship_terms import NewChampionship
from podium.services.championships.championship_writer import Plan

CHAMPIONSHIP = "/v1/championships/{championship_id}"


class ChampionshipListQuery(PageQuery, frozen=True):
    game: Id | None = None
    player: Annotated[Id, Meta(description="Its creator, an entrant or an invitee.")] | None = None
    status: Status | None = None
    joinable: Annotated[bool, Meta(description="Waiting, with an open place.")] | None = None


class ChampionshipExportQuery(Query, frozen=True):
    matches: Annotated[bool, Meta(description="Include the export of each scored match.")] = True


@route("POST", "/v1/championships", "play", status=201, reply=ChampionshipView)
async def create_championship(call: Call, body: NewChampionship) -> Reply:
    """Create a championship. Its first match begins once every place is taken."""
    championships = call.node.championships
    written = await championships.writer.create(call.player, body, call.idempotency_key)
    view = await championships.show(written, call.player)
    return Reply(encode_json(view), 201, headers={"location": f"/v1/championships/{view.id}"})


@route("GET", "/v1/championships")
async def list_championships(call: Call, query: ChampionshipListQuery) -> Page[ChampionshipSummary]:
    """Championships, newest first."""
    await call.node.follower.settle(query.min_position)
    wanted = ChampionshipFilter(query.game, query.player, query.status, query.joinable)
    return await call.node.championships.list(wanted, query.cursor, query.limit)


@route("GET", CHAMPIONSHIP, "viewer", reply=ChampionshipView, also=[304])
async def get_championship(call: Call, championship_id: str, query: Query) -> Reply:
    """A championship, with its standings, its fixtures and the match in play."""
    await call.node.follower.settle(query.min_position)
    view = await call.node.championships.view(championship_id, call.viewer)
    vary = {"vary": "Authorization"}
    return with_etag(encode_json(view), call.headers.get("if-none-match"), headers=vary)


@route("POST", f"{CHAMPIONSHIP}/join", "play", also=[409])
async def join_championship(call: Call, championship_id: str) -> ChampionshipView:
    """Accept your invitation, or take an open place. You agree to be seated in every round."""
    championships = call.node.championships
    written = await championships.writer.join(championship_id, call.player, call.idempotency_key)
    return await championships.show(written, call.player)


@route("POST", f"{CHAMPIONSHIP}/decline", "play", also=[409])
async def decline_championship(call: Call, championship_id: str) -> ChampionshipView:
    """Refuse an invitation, which calls the championship off."""
    return await _submit(call, championship_id, plans.decline)


@route("POST", f"{CHAMPIONSHIP}/withdraw", "play", also=[409])
async def withdraw_from_championship(call: Call, championship_id: str) -> ChampionshipView:
    """Free your place before the start. After it, resign your match and take no further part."""
    championships = call.node.championships
    written = await championships.withdraw(championship_id, call.player, call.idempotency_key)
    return await championships.show(written, call.player)


@route("POST", f"{CHAMPIONSHIP}/abort", "play", also=[409])
async def abort_championship(call: Call, championship_id: str) -> ChampionshipView:
    """Call off a championship that you created, before it starts."""
    return await _submit(call, championship_id, plans.abort)


@route("GET", f"{CHAMPIONSHIP}/export", also=[409])
async def export_championship(
    call: Call, championship_id: str, query: ChampionshipExportQuery
) -> ChampionshipExport:
    """A championship as it stands, as one file that `podium verify` checks offline."""
    return await call.node.championships.export(call.node.exports, championship_id, query.matches)


async def _submit(call: Call, championship_id: str, plan: Plan) -> ChampionshipView:
    championships = call.node.championships
    written = await championships.writer.submit(
        championship_id, call.player, plan, call.idempotency_key
    )
    return await championships.show(written, call.player)
