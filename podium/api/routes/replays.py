"""Reading matches: lists, any moment of one, and its entries."""

from functools import partial
from typing import Annotated

from litestar import Response, Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.access import VIEWER
from podium.api.long_replies import unless_held
from podium.api.parsing import PageQuery, Query
from podium.api.replies import Reply, with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.replies.matches import EntryView, MatchView
from podium.domain.shapes import Page
from podium.services.cursors import position_in
from podium.services.matches.match_reader import MatchReader
from podium.services.push.presence import Presence
from podium.services.runtime.pace import Pace
from podium.services.storage.ledger import LAST_SEQ

FOR_AN_HOUR = "public, max-age=3600"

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
    pace: Part[Pace],
) -> Response[MatchView]:
    """A match now, or after any of its entries."""
    read = partial(reader.view, match_id, request.viewer, params.at, params.seat)
    if params.at is None:
        view = await presence.added_to(await read())
    else:
        view = await pace.first_turn(request.user.party, read)
    vary = {"vary": "Authorization"}
    return with_etag(request, view, headers=vary)


@get("/v1/matches/{match_id:str}/events", guards=[VIEWER], also=[304], each=Page[EntryView])
async def list_events(
    request: ApiRequest,
    match_id: FromPath[str],
    params: Params[EventsQuery],
    reader: Part[MatchReader],
    pace: Part[Pace],
) -> Reply:
    """A match's entries in order, as you may see them."""
    after = max(params.after, position_in(params.cursor) or 0)
    page = await reader.events(match_id, request.viewer, after, params.limit, params.text)
    # Sentences hold names, which can change or be erased, so no shared cache may keep them.
    caching = FOR_AN_HOUR if page.match.over and not params.text else "private, no-cache"
    return unless_held(request, pace, page.pieces(), page.version, caching)


router = Router("/", tags=["replays"], route_handlers=[get_match, list_events])
