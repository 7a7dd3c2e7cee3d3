"""Championships: making them, entering them, and their tables."""

from typing import Annotated

from litestar import Response, Router, get, patch, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from podium.api.access import VIEWER, Needs
from podium.api.filters import A_PLAYER, Filters, GameFilter, PlayerFilter
from podium.api.long_replies import LongReply, turns_of
from podium.api.old_auditors import auditor_too_old, has_its_headers
from podium.api.parsing import PageQuery, Query
from podium.api.replies import Reply, with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.audit import Report
from podium.domain.championships.commands import MAX_TOURNAMENT_ENTRANTS
from podium.domain.championships.export import ChampionshipExport
from podium.domain.championships.views import ChampionshipSummary, ChampionshipView
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.shapes import Page
from podium.projections.championships import ChampionshipFilter
from podium.services.championships import championship_plans as plans
from podium.services.championships.championship_exports import outline_championship
from podium.services.championships.championship_terms import ChampionshipName, NewChampionship
from podium.services.championships.championship_writer import Plan
from podium.services.championships.championships import Championships
from podium.services.lobby.join_codes import JoinCode
from podium.services.proofs.exports import Exports, at_once
from podium.services.proofs.public_log import PublicLog
from podium.services.runtime.pace import Pace
from podium.services.storage.follower import Follower

CHAMPIONSHIP = "/v1/championships/{championship_id:str}"


class ChampionshipListQuery(PageQuery, frozen=True):
    game: GameFilter | None = None
    player: (
        Annotated[
            PlayerFilter, Meta(description=f"Its creator, an entrant or an invitee. {A_PLAYER}")
        ]
        | None
    ) = None
    status: Status | None = None
    joinable: Annotated[bool, Meta(description="Waiting, with a public place.")] | None = None


class ChampionshipExportQuery(Query, frozen=True):
    matches: Annotated[bool, Meta(description="Include the export of each scored match.")] = True


class Joining(Struct, frozen=True):
    """Any other field is passed over."""

    ready: Annotated[bool, Meta(description="You will `stir` for its fair deals, if any.")] = False
    code: Annotated[JoinCode, Meta(description="The `join_code`, if it is private.")] | None = None


class Removal(Record, frozen=True):
    """Give one of the two. Before the start a place can change hands, so `player` is the safer."""

    player: Id | None = None
    entrant: Annotated[int, Meta(ge=0, lt=MAX_TOURNAMENT_ENTRANTS)] | None = None


class ChampionshipChange(Record, frozen=True):
    """A `name` of null takes the name away."""

    name: ChampionshipName | None


@post("/v1/championships", guards=[Needs("play")], also=[409])
async def create_championship(
    request: ApiRequest, data: JSONBody[NewChampionship], championships: Part[Championships]
) -> Response[ChampionshipView]:
    """Create a championship. It starts at its `starts_at`, or else once every place is taken."""
    written = await championships.writer.create(
        request.player, data, request.idempotency_key, request.user.address
    )
    view = await championships.show(written, request.player)
    return Response(view, headers={"location": f"/v1/championships/{view.id}"})


@get("/v1/championships", guards=[Needs("token", or_no_token=True)])
async def list_championships(
    request: ApiRequest,
    params: Params[ChampionshipListQuery],
    filters: Part[Filters],
    follower: Part[Follower],
    championships: Part[Championships],
) -> Page[ChampionshipSummary]:
    """Championships, newest first. A private one is left out for strangers while it waits."""
    await follower.settle(params.min_position)
    game, player = (
        await filters.game(params.game),
        await filters.player(params.player, request.user),
    )
    wanted = ChampionshipFilter(game, player, params.status, params.joinable)
    return await championships.list(wanted, request.viewer, params.cursor, params.limit)


@get(CHAMPIONSHIP, guards=[VIEWER], also=[304])
async def get_championship(
    request: ApiRequest,
    championship_id: FromPath[str],
    params: Params[Query],
    follower: Part[Follower],
    championships: Part[Championships],
) -> Response[ChampionshipView]:
    """A championship, with its standings, its fixtures and the match in play."""
    await follower.settle(params.min_position)
    view = await championships.view(championship_id, request.viewer)
    vary = {"vary": "Authorization"}
    return with_etag(request, view, headers=vary)


@post(f"{CHAMPIONSHIP}/join", guards=[Needs("play")], status_code=200, also=[409])
async def join_championship(
    request: ApiRequest,
    championship_id: FromPath[str],
    data: JSONBody[Joining],
    championships: Part[Championships],
) -> ChampionshipView:
    """Accept your invitation, or take an open place. You agree to be seated in every round."""
    # The first release read no body here, and a retry from before an upgrade is the same request.
    idempotency_key = request.idempotency_key_with(None if data == Joining() else data)
    written = await championships.writer.join(
        championship_id, request.player, idempotency_key, data.ready, data.code
    )
    return await championships.show(written, request.player)


@post(f"{CHAMPIONSHIP}/decline", guards=[Needs("play")], status_code=200, also=[409])
async def decline_championship(
    request: ApiRequest, championship_id: FromPath[str], championships: Part[Championships]
) -> ChampionshipView:
    """Refuse an invitation. That frees a tournament's place, and calls any other format off."""
    return await _submit(request, championships, championship_id, plans.decline)


@post(f"{CHAMPIONSHIP}/withdraw", guards=[Needs("play")], status_code=200, also=[409])
async def withdraw_from_championship(
    request: ApiRequest, championship_id: FromPath[str], championships: Part[Championships]
) -> ChampionshipView:
    """Free your place before the start. After it, resign your match and take no further part."""
    written = await championships.withdraw(championship_id, request.player, request.idempotency_key)
    return await championships.show(written, request.player)


@post(f"{CHAMPIONSHIP}/abort", guards=[Needs("play")], status_code=200, also=[409])
async def abort_championship(
    request: ApiRequest, championship_id: FromPath[str], championships: Part[Championships]
) -> ChampionshipView:
    """Call off what you created: a tournament at any time, any other before it starts."""
    return await _submit(request, championships, championship_id, plans.abort)


@post(f"{CHAMPIONSHIP}/leave", guards=[Needs("play")], status_code=200, also=[409])
async def leave_championship(
    request: ApiRequest, championship_id: FromPath[str], championships: Part[Championships]
) -> ChampionshipView:
    """Free your place. Unlike `withdraw`, this is refused if the championship has started."""
    return await _submit(request, championships, championship_id, plans.leave)


@post(f"{CHAMPIONSHIP}/start", guards=[Needs("play")], status_code=200, also=[409])
async def start_championship(
    request: ApiRequest, championship_id: FromPath[str], championships: Part[Championships]
) -> ChampionshipView:
    """Start a tournament that you created, with whoever has entered."""
    return await _submit(request, championships, championship_id, plans.start)


@post(f"{CHAMPIONSHIP}/remove", guards=[Needs("play")], status_code=200, also=[409])
async def remove_from_championship(
    request: ApiRequest,
    championship_id: FromPath[str],
    data: JSONBody[Removal],
    championships: Part[Championships],
) -> ChampionshipView:
    """Take an entrant or an invitee out of a tournament that you created, for good."""
    written = await championships.remove(
        championship_id, request.player, data.entrant, data.player, request.idempotency_key
    )
    return await championships.show(written, request.player)


@patch(CHAMPIONSHIP, guards=[Needs("play")], also=[409])
async def rename_championship(
    request: ApiRequest,
    championship_id: FromPath[str],
    data: JSONBody[ChampionshipChange],
    championships: Part[Championships],
) -> ChampionshipView:
    """Change the name of a championship that you created."""
    written = await championships.rename(championship_id, request.player, data.name)
    return await championships.show(written, request.player)


@get(f"{CHAMPIONSHIP}/export", also=[409], each=ChampionshipExport)
async def export_championship(
    request: ApiRequest,
    championship_id: FromPath[str],
    params: Params[ChampionshipExportQuery],
    championships: Part[Championships],
    exports: Part[Exports],
    pace: Part[Pace],
) -> Reply:
    """A championship as it stands, as one file that `podium verify` checks offline."""
    writer, turn = championships.writer, turns_of(request, pace)
    outline = await outline_championship(writer, exports, championship_id, params.matches, turn)
    is_newer = outline.format != "podium-championship/1"
    if is_newer and not params.matches and has_its_headers(request):
        raise auditor_too_old()
    return LongReply(request, pace, exports.pieces(outline))


@get(f"{CHAMPIONSHIP}/audit", also=[409])
async def audit_championship(
    championship_id: FromPath[str],
    params: Params[ChampionshipExportQuery],
    championships: Part[Championships],
    exports: Part[Exports],
    public_log: Part[PublicLog],
) -> Report:
    """What `podium verify` says of a championship. Here it is the server's own word."""

    async def file() -> bytes:
        writer, enclosed = championships.writer, params.matches
        outline = await outline_championship(writer, exports, championship_id, enclosed, at_once)
        return await exports.whole(outline)

    return await public_log.audits.of(file)


async def _submit(
    request: ApiRequest, championships: Championships, championship_id: str, plan: Plan
) -> ChampionshipView:
    written = await championships.writer.submit(
        championship_id, request.player, plan, request.idempotency_key
    )
    return await championships.show(written, request.player)


router = Router(
    "/",
    tags=["championships"],
    route_handlers=[
        create_championship,
        list_championships,
        get_championship,
        join_championship,
        decline_championship,
        withdraw_from_championship,
        abort_championship,
        leave_championship,
        start_championship,
        remove_from_championship,
        rename_championship,
        export_championship,
        audit_championship,
    ],
)
