"""The feed of every entry in the ledger, as pages and as Server-Sent Events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from litestar import Router, get
from msgspec import Meta

from podium.api.access import VIEWER
from podium.api.filters import A_PLAYER, Filters, GameFilter, PlayerFilter
from podium.api.parsing import Query
from podium.api.replies import Reply, encode_json
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.streams import NewsQuery, position_to_resume
from podium.api.sse import EVENT_STREAM, EventStream, message
from podium.domain.championships.state import championship_stream
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed
from podium.domain.replies.feed import FeedItem, FeedPage
from podium.services.cursors import Position
from podium.services.feed.event_feed import EventFeed, FeedFilter
from podium.services.push.listeners import Listeners
from podium.services.storage.ledger import Ledger

# A stream whose filter has let nothing through for this many positions says how far it has come.
_UNTOLD_POSITIONS = 500

Concerning = Annotated[PlayerFilter, Meta(description=A_PLAYER)]
OneChampionship = Annotated[Id, Meta(description="Only the entries of this championship.")]
EventTypes = Annotated[
    str,
    Meta(
        max_length=1000,
        description="Only entries with an event of this type, or of several with commas between.",
    ),
]


class FeedQuery(Query, frozen=True):
    after: Annotated[Position, Meta(description="The `next` of the last page.")] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 500
    game: GameFilter | None = None
    player: Concerning | None = None
    type: EventTypes | None = None
    championship: OneChampionship | None = None


class FeedStreamQuery(NewsQuery, frozen=True):
    game: GameFilter | None = None
    player: Concerning | None = None
    type: EventTypes | None = None
    championship: OneChampionship | None = None


@get("/v1/events")
async def read_feed(
    request: ApiRequest,
    params: Params[FeedQuery],
    filters: Part[Filters],
    ledger: Part[Ledger],
    event_feed: Part[EventFeed],
) -> FeedPage:
    """Every entry of every stream, in order, with no gap or repeat.

    Ask again with `after` set to `next`. A page looks through a bounded number of entries, so a
    filtered one can be empty while `more` is true.
    """
    wanted = await _filter_in(request, params, filters, event_feed)
    if params.after > (last := await ledger.last_position()):
        raise Malformed(f"`after` is beyond the ledger's last position, {last}.")
    return await event_feed.page(request.user.party, wanted, params.after, params.limit)


@get("/v1/events/stream", guards=[VIEWER], media_type=EVENT_STREAM, each=FeedItem)
async def stream_feed(
    request: ApiRequest,
    params: Params[FeedStreamQuery],
    filters: Part[Filters],
    ledger: Part[Ledger],
    listeners: Part[Listeners],
    event_feed: Part[EventFeed],
) -> Reply:
    """The items of `/v1/events` as Server-Sent Events.

    Each message is an `entry` whose id is its position. A new stream begins at the present; with
    `Last-Event-ID` or `after` it sends every later item, once and in order.
    """
    wanted = await _filter_in(request, params, filters, event_feed)
    after = await position_to_resume(request, ledger, params)
    pages = event_feed.follow(request.user.party, wanted, after)
    return EventStream(listeners, request.user, _messages(pages, after))


async def _filter_in(
    request: ApiRequest, params: FeedQuery | FeedStreamQuery, filters: Filters, feed: EventFeed
) -> FeedFilter:
    return FeedFilter(
        game=await filters.game(params.game),
        player=await filters.player(params.player, request.user),
        types=feed.types_in(params.type),
        stream=championship_stream(params.championship) if params.championship else None,
    )


async def _messages(pages: AsyncGenerator[FeedPage], told: int) -> AsyncGenerator[bytes]:
    """A message with nothing but an id is no event. A client that is cut off resumes from it."""
    async with aclosing(pages):
        yield b"id: %d\n\n" % told
        async for page in pages:
            if items := page.items:
                told = items[-1].position
                yield b"".join(message("entry", encode_json(i), i.position) for i in items)
            if page.next >= told + _UNTOLD_POSITIONS:
                told = page.next
                yield b"id: %d\n\n" % told


router = Router("/", tags=["streams"], route_handlers=[read_feed, stream_feed])
