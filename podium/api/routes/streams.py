"""Server-Sent Events: one match, a player's own matches, and everyone's results."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated, Any

from litestar import Router, get
from litestar.connection import ASGIConnection
from litestar.datastructures import Headers
from litestar.params import FromPath
from msgspec import Meta

from podium.api.access import VIEWER, Visitor
from podium.api.filters import Filters, GameFilter
from podium.api.parsing import TicketQuery
from podium.api.replies import Reply
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.replays import BorrowedSeat, Seq, WithText
from podium.api.sse import EVENT_STREAM, EventStream, message
from podium.domain.refusals import Malformed
from podium.domain.replies.matches import Update
from podium.domain.replies.notices import MatchNotice, ResultNotice
from podium.services.cursors import Position
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore
from podium.services.push.feeds import Feeds
from podium.services.push.listeners import Listeners
from podium.services.push.news import News
from podium.services.push.presence import Presence
from podium.services.push.watching import Push, Watch, pushes
from podium.services.refusals import Unauthorized
from podium.services.storage.ledger import Ledger


class StreamQuery(TicketQuery, frozen=True):
    after: Seq | None = None
    seat: BorrowedSeat | None = None
    presence: Annotated[bool, Meta(description="Also send `presence` events.")] = False
    text: WithText = False


class NewsQuery(TicketQuery, frozen=True):
    after: (
        Annotated[Position, Meta(description="A message's id, or a write's `position`.")] | None
    ) = None


class MyNewsQuery(NewsQuery, frozen=True):
    championships: Annotated[bool, Meta(description="Also send `championship` events.")] = False


class ResultsQuery(NewsQuery, frozen=True):
    game: GameFilter | None = None


@get(
    "/v1/matches/{match_id:str}/stream",
    guards=[VIEWER],
    media_type=EVENT_STREAM,
    each=Update,
    also=[204, 409],
)
async def stream_match(
    request: ApiRequest,
    match_id: FromPath[str],
    params: Params[StreamQuery],
    store: Part[MatchStore],
    reader: Part[MatchReader],
    listeners: Part[Listeners],
    feeds: Part[Feeds],
    presence: Part[Presence],
) -> Reply:
    """A match's entries as Server-Sent Events.

    Each message is an `update` whose id is the entry's seq. A new stream opens with the present;
    with `Last-Event-ID` or `after` it sends every later entry. It ends after the match's last
    entry, and resuming there gets 204. With `presence=true` there are also `presence` events, each
    with the data `{"connected": [seats]}`. The WebSocket `/v1/matches/{match_id}/socket` takes the
    same parameters and sends the same messages, and takes actions too.
    """
    watch = await watch_for(request, store, reader, match_id, params)
    if watch.nothing_left:
        return Reply(status=204)
    return EventStream(listeners, request.user, _events(pushes(feeds, presence, watch)))


@get("/v1/me/stream", guards=[VIEWER], media_type=EVENT_STREAM, each=MatchNotice)
async def stream_my_matches(
    request: ApiRequest,
    params: Params[MyNewsQuery],
    ledger: Part[Ledger],
    news: Part[News],
    listeners: Part[Listeners],
) -> Reply:
    """Your open challenges and turns, then new ones, as Server-Sent Events.

    Needs a token or a ticket. `challenge`: you are invited. `deal`: a fair deal that you asked for
    awaits your `stir`. `turn`: you are to act. `started`: a match of yours has begun, and others
    move first.

    `closed`: a challenge or turn is no longer
    open, or a match of yours is over. With `Last-Event-ID` or `after`, it also tells what started
    or closed since then. With `championships=true` there are also `championship` events, each with
    the data `{"championship"}`, for those that you made, have entered or are invited to. With the
    scope `notify` and not `read`, each match is shown as a spectator sees it.
    """
    if request.user.caller is None:
        raise Unauthorized("This stream needs `Authorization: Bearer <token>`, or a `ticket`.")
    after = await position_to_resume(request, ledger, params)
    pushes = news.inboxes.follow(request.player, request.viewer, after, params.championships)
    return EventStream(listeners, request.user, _events(pushes, after))


@get("/v1/results/stream", guards=[VIEWER], media_type=EVENT_STREAM, each=ResultNotice)
async def stream_results(
    request: ApiRequest,
    params: Params[ResultsQuery],
    filters: Part[Filters],
    ledger: Part[Ledger],
    listeners: Part[Listeners],
    news: Part[News],
) -> Reply:
    """Every match as it finishes, with what it changed in the chart, as Server-Sent Events.

    Each message is a `result`. With `Last-Event-ID` or `after` it sends every later one, once and
    in order.
    """
    game = await filters.game(params.game)
    after = await position_to_resume(request, ledger, params)
    return EventStream(listeners, request.user, _events(news.results.follow(after, game), after))


async def watch_for(
    connection: ASGIConnection[Any, Visitor, Any, Any],
    store: MatchStore,
    reader: MatchReader,
    match_id: str,
    params: StreamQuery,
) -> Watch:
    after = last_event_id(connection.headers, params, params.after)
    present = await store.current(match_id)
    viewer, void = connection.user.viewer, await reader.is_void(present.match)
    return Watch(present, viewer, after, params.seat, params.presence, params.text, void)


def last_event_id(headers: Headers, params: TicketQuery, fallback: int | None) -> int | None:
    """Polyfills of `EventSource` send the id in the query, and leave the first `after` there."""
    given = headers.get("last-event-id") or params.last_event_id
    if not given:
        return fallback
    if not (given.isascii() and given.isdigit() and len(given) < 16):
        raise Malformed("`Last-Event-ID` or `lastEventId` must be a message's id, such as 12.")
    return int(given)


async def position_to_resume(request: ApiRequest, ledger: Ledger, params: NewsQuery) -> int:
    after = last_event_id(request.headers, params, params.after)
    last = await ledger.last_position()
    if after is not None and after > last:
        raise Malformed(f"The stream can resume after position {last} at the latest.")
    return last if after is None else after


async def _events(
    source: AsyncGenerator[Push], first_id: int | None = None
) -> AsyncGenerator[bytes]:
    async with aclosing(source):
        if first_id is not None:
            # This is no event. A browser that is cut off before the first one resumes from here.
            yield b"id: %d\n\n" % first_id
        async for push in source:
            yield message(push.event, push.data, push.id)


router = Router(
    "/", tags=["streams"], route_handlers=[stream_match, stream_my_matches, stream_results]
)
