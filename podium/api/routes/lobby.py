"""Finding opponents: the matchmaking queue, and rematches."""

from litestar import Response, Router, delete, get, post
from litestar.params import FromPath, JSONBody

from podium.api.access import VIEWER, Needs
from podium.api.parsing import PageQuery
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.matches import MATCH, OptionalEntropy
from podium.domain.replies.lobby import QueueEntry, RematchOffer
from podium.domain.replies.matches import MatchView
from podium.domain.shapes import Page
from podium.services.lobby.matchmaking import Matchmaking
from podium.services.lobby.queue_entries import NewQueueEntry
from podium.services.lobby.rematches import NewRematch, Rematches
from podium.services.matches.match_reader import MatchReader


@post("/v1/queue", guards=[Needs("play")], also=[409])
async def enter_queue(
    request: ApiRequest, data: JSONBody[NewQueueEntry], matchmaking: Part[Matchmaking]
) -> Response[QueueEntry]:
    """Wait for opponents of about your rating.

    The gap that is accepted widens as you wait. Once they are found the match starts by itself:
    the entry names it, and `/v1/me/stream` tells of it. You can wait for each game once at a time.
    """
    entry = await matchmaking.enter(request.player, data, request.idempotency_key)
    return Response(entry, headers={"location": f"/v1/queue/{entry.id}"})


@get("/v1/queue", guards=[Needs("read")])
async def list_queue_entries(
    request: ApiRequest, params: Params[PageQuery], matchmaking: Part[Matchmaking]
) -> Page[QueueEntry]:
    """Your entries in the queue, waiting or not, newest first."""
    return await matchmaking.entries(request.player, params.cursor, params.limit)


@get("/v1/queue/{entry_id:str}", guards=[Needs("read")])
async def get_queue_entry(
    request: ApiRequest, entry_id: FromPath[str], matchmaking: Part[Matchmaking]
) -> QueueEntry:
    """One of your entries in the queue, and the match that it led to."""
    return await matchmaking.entry(request.player, entry_id)


@delete("/v1/queue/{entry_id:str}", guards=[Needs("play")], status_code=200, also=[409])
async def leave_queue(
    request: ApiRequest, entry_id: FromPath[str], matchmaking: Part[Matchmaking]
) -> QueueEntry:
    """Leave the queue, unless your match has been made."""
    return await matchmaking.leave(request.player, entry_id)


@post(f"{MATCH}/rematch", guards=[Needs("play")], status_code=200, also=[409, 422])
async def ask_for_rematch(
    request: ApiRequest,
    match_id: FromPath[str],
    data: JSONBody[OptionalEntropy],
    rematches: Part[Rematches],
    reader: Part[MatchReader],
) -> MatchView:
    """Play a match that is over again, with the same options, clock and seats.

    The first to ask creates the new match, which invites the other people. Whoever asks after
    that takes their seat in the same match, so only the first one's `rotate` counts.
    They may sign that as a `join` to the match that a `GET` of this route shows.
    """
    asked = NewRematch(
        data.entropy,
        data.ready_seconds or None,
        data.ready is True,
        data.signature or None,
        data.rotate is True,
    )
    snapshot = await rematches.ask(
        match_id, request.player, asked, request.idempotency_key, request.user.address
    )
    return await reader.show(snapshot, request.player)


@get(f"{MATCH}/rematch", guards=[VIEWER])
async def get_rematch(
    request: ApiRequest,
    match_id: FromPath[str],
    rematches: Part[Rematches],
    reader: Part[MatchReader],
) -> RematchOffer:
    """The rematch that is on offer or in play, if there is one."""
    offered = await rematches.on_offer(match_id)
    return RematchOffer(await reader.show(offered, request.viewer) if offered else None)


router = Router(
    "/",
    tags=["lobby"],
    route_handlers=[
        enter_queue,
        list_queue_entries,
        get_queue_entry,
        leave_queue,
        ask_for_rematch,
        get_rematch,
    ],
)
