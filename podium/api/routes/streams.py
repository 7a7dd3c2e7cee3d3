"""Server-Sent Events: one match, a player's own matches, and everyone's results."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.parsing import TicketQuery
from podium.api.replies import Reply
from podium.api.routes.replays import BorrowedSeat, Seq
from podium.api.sse import EVENT_STREAM, EventStream, message
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed
from podium.services.cursors import Position
from podium.services.matches.match_views import Update
from podium.services.push.inbox import MatchNotice
from podium.services.push.results import ResultNotice
from podium.services.push.watching import Push, Watch, pushes
from podium.services.refusals import Unauthorized


class StreamQuery(TicketQuery, frozen=True):
    after: Seq | None = None
    seat: BorrowedSeat | None = None
    presence: Annotated[bool, Meta(description="Also send `presence` events.")] = False


class NewsQuery(TicketQuery, frozen=True):
    after: (
        Annotated[Position, Meta(description="A message's id, or a write's `position`.")] | None
    ) = None


class MyNewsQuery(NewsQuery, frozen=True):
    championships: Annotated[bool, Meta(description="Also send `championship` events.")] = False


class ResultsQuery(NewsQuery, frozen=True):
    game: Id | None = None


@route(
    "GET",
    "/v1/matches/{match_id}/stream",
    "stream",
    reply=Update,
    media_type=EVENT_STREAM,
    also=[204, 409],
)
async def stream_match(call: Call, match_id: str, query: StreamQuery) -> Reply:
    """A match's entries as Server-Sent Events.

    Each message is an `update` whose id is the entry's seq. A new stream opens with the present;
    with `Last-Event-ID` or `after` it sends every later entry. It ends after the match's last
    entry, and resuming there gets 204. With `presence=true` there are also `presence` events, each
    with the data `{"connected": [seats]}`. The WebSocket `/v1/matches/{match_id}/socket` takes the
    same parameters and sends the same messages, and takes actions too.
    """
    watch = await watch_for(call, match_id, query)
    if watch.nothing_left:
        return Reply(status=204)
    return EventStream(call, _events(pushes(call.node.feeds, call.node.presence, watch)))


@route("GET", "/v1/me/stream", "stream", reply=MatchNotice, media_type=EVENT_STREAM)
async def stream_my_matches(call: Call, query: MyNewsQuery) -> Reply:
    """Your open challenges and turns, then new ones, as Server-Sent Events.

    Needs a token or a ticket. `challenge`: you are invited. `turn`: you are to act. `started`: a
    match of yours has begun, and others move first. `closed`: a challenge or turn is no longer
    open, or a match of yours is over. With `Last-Event-ID` or `after`, it also tells what started
    or closed since then. With `championships=true` there are also `championship` events, each with
    the data `{"championship"}`, for those that you made, have entered or are invited to.
    """
    if call.viewer is None:
        raise Unauthorized("This stream needs `Authorization: Bearer <token>`, or a `ticket`.")
    after = await _position_to_resume(call, query)
    news = call.node.news.inboxes.follow(call.viewer, after, query.championships)
    return EventStream(call, _events(news, after))


@route("GET", "/v1/results/stream", "stream", reply=ResultNotice, media_type=EVENT_STREAM)
async def stream_results(call: Call, query: ResultsQuery) -> Reply:
    """Every match as it finishes, with what it changed in the chart, as Server-Sent Events.

    Each message is a `result`. With `Last-Event-ID` or `after` it sends every later one, once and
    in order.
    """
    if query.game:
        call.node.writer.edition_of(query.game)
    after = await _position_to_resume(call, query)
    return EventStream(call, _events(call.node.news.results.follow(after, query.game), after))


async def watch_for(call: Call, match_id: str, query: StreamQuery) -> Watch:
    after = last_event_id(call, query.after)
    present = await call.node.store.current(match_id)
    return Watch(present, call.viewer, after, query.seat, query.presence)


def last_event_id(call: Call, fallback: int | None) -> int | None:
    given = call.headers.get("last-event-id")
    if not given:
        return fallback
    if not (given.isascii() and given.isdigit() and len(given) < 16):
        raise Malformed("`Last-Event-ID` must be the id of a message of this stream.")
    return int(given)


async def _position_to_resume(call: Call, query: NewsQuery) -> int:
    after, last = last_event_id(call, query.after), await call.node.ledger.last_position()
    if after is not None and after > last:
        raise Malformed(f"The stream can resume after position {last} at the latest.")
    return last if after is None else after


async def _events(
    source: AsyncGenerator[Push], first_id: int | None = None
) -> AsyncGenerator[bytes]:
    async with aclosing(source):
        if first_id is not None:
            # No event, but a browser that is cut off before the first one then resumes from here.
            yield b"id: %d\n\n" % first_id
        async for push in source:
            yield message(push.event, push.data, push.id)
