"""Reading matches: lists, any moment of one, and its entries."""

from typing import Annotated

from litestar import Response, Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.access import VIEWER
from podium.api.parsing import PageQuery, Query
from podium.api.replies import with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.shapes import Page
from podium.services.cursors import position_in
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_views import EntryView, MatchView
from podium.services.push.presence import Presence
from podium.services.storage.ledger import LAST_SEQ

Seq = Annotated[int, Meta(ge=0, le=LAST_SEQ)]
BorrowedSeat = Annotated[
    int, Meta(ge=0, le=255, description="Show this seat's view of a match that is over.")
]
WithText = Annotated[bool, Meta(description="Add `text`: a sentence for each event.")]


class MatchQuery(Query, frozen=True):
    at: Annotated[int, Meta(ge=1, le=LAST_SEQ, description="The seq to look back to.")] | None = (
        None
    )
    seat: BorrowedSeat | None = None


class EventsQuery(PageQuery, frozen=True):
    after: Seq = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 1000
    text: WithText = False


@get("/v1/matches/{match_id:str}", guards=[VIEWER], also=[304, 409])
async def get_match(
    request: ApiRequest,
    match_id: FromPath[str],
    params: Params[MatchQuery],
    reader: Part[MatchReader],
    presence: Part[Presence],
) -> Response[MatchView]:
    """A match now, or after any of its entries."""
    view = await reader.view(match_id, request.viewer, params.at, params.seat)
    if params.at is None:
        view = await presence.added_to(view)
    vary = {"vary": "Authorization"}
    return with_etag(request, view, headers=vary)


@get("/v1/matches/{match_id:str}/events", guards=[VIEWER])
async def list_events(
    request: ApiRequest,
    match_id: FromPath[str],
    params: Params[EventsQuery],
    reader: Part[MatchReader],
) -> Page[EntryView]:
    """A match's entries in order, as you may see them."""
    after = max(params.after, position_in(params.cursor) or 0)
    return await reader.events(match_id, request.viewer, after, params.limit, params.text)


router = Router("/", tags=["replays"], route_handlers=[get_match, list_events])
