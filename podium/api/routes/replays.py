"""Reading matches: lists, any moment of one, and its entries."""

from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery, Query
from podium.api.replies import Reply, encode_json, with_etag
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import Id
from podium.domain.shapes import Page
from podium.projections.match_list import MatchFilter
from podium.services.cursors import position_in
from podium.services.matches.match_views import EntryView, MatchSummary, MatchView
from podium.services.storage.ledger import LAST_SEQ

Seq = Annotated[int, Meta(ge=0, le=LAST_SEQ)]
BorrowedSeat = Annotated[
    int, Meta(ge=0, le=255, description="Show this seat's view of a match that is over.")
]


class MatchListQuery(PageQuery, frozen=True):
    game: Id | None = None
    player: Annotated[Id, Meta(description="Seated or invited.")] | None = None
    creator: Annotated[Id, Meta(description="Who made it, with a seat or not.")] | None = None
    status: Status | None = None
    joinable: Annotated[bool, Meta(description="Waiting, with an open seat.")] | None = None


class MatchQuery(Query, frozen=True):
    at: Annotated[int, Meta(ge=1, le=LAST_SEQ, description="The seq to look back to.")] | None = (
        None
    )
    seat: BorrowedSeat | None = None


class EventsQuery(PageQuery, frozen=True):
    after: Seq = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 1000


@route("GET", "/v1/matches")
async def list_matches(call: Call, query: MatchListQuery) -> Page[MatchSummary]:
    """Matches, newest first."""
    await call.node.follower.settle(query.min_position)
    wanted = MatchFilter(query.game, query.player, query.status, query.joinable, query.creator)
    return await call.node.reader.list(wanted, query.cursor, query.limit)


@route("GET", "/v1/matches/{match_id}", "viewer", reply=MatchView, also=[304, 409])
async def get_match(call: Call, match_id: str, query: MatchQuery) -> Reply:
    """A match now, or after any of its entries."""
    view = await call.node.reader.view(match_id, call.viewer, query.at, query.seat)
    if query.at is None:
        view = await call.node.presence.added_to(view)
    vary = {"vary": "Authorization"}
    return with_etag(encode_json(view), call.headers.get("if-none-match"), headers=vary)


@route("GET", "/v1/matches/{match_id}/events", "viewer")
async def list_events(call: Call, match_id: str, query: EventsQuery) -> Page[EntryView]:
    """A match's entries in order, as you may see them."""
    after = max(query.after, position_in(query.cursor) or 0)
    return await call.node.reader.events(match_id, call.viewer, after, query.limit)
