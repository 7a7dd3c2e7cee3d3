"""Finding opponents: the matchmaking queue, and rematches."""

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery
from podium.api.replies import Reply, encode_json
from podium.api.routes.matches import MATCH, OptionalEntropy
from podium.domain.shapes import Page
from podium.services.lobby.queue_entries import NewQueueEntry, QueueEntry
from podium.services.matches.match_views import MatchView


@route("POST", "/v1/queue", "play", status=201, reply=QueueEntry, also=[409])
async def enter_queue(call: Call, body: NewQueueEntry) -> Reply:
    """Wait for opponents of about your rating.

    The gap that is accepted widens as you wait. Once they are found the match starts by itself:
    the entry names it, and `/v1/me/stream` tells of it. You can wait for each game once at a time.
    """
    entry = await call.node.matchmaking.enter(call.player, body, call.idempotency_key)
    return Reply(encode_json(entry), 201, headers={"location": f"/v1/queue/{entry.id}"})


@route("GET", "/v1/queue", "read")
async def list_queue_entries(call: Call, query: PageQuery) -> Page[QueueEntry]:
    """Your entries in the queue, waiting or not, newest first."""
    return await call.node.matchmaking.entries(call.player, query.cursor, query.limit)


@route("GET", "/v1/queue/{entry_id}", "read")
async def get_queue_entry(call: Call, entry_id: str) -> QueueEntry:
    """One of your entries in the queue, and the match that it led to."""
    return await call.node.matchmaking.entry(call.player, entry_id)


@route("DELETE", "/v1/queue/{entry_id}", "play", also=[409])
async def leave_queue(call: Call, entry_id: str) -> QueueEntry:
    """Leave the queue, unless your match has been made."""
    return await call.node.matchmaking.leave(call.player, entry_id)


@route("POST", f"{MATCH}/rematch", "play", also=[409])
async def ask_for_rematch(call: Call, match_id: str, body: OptionalEntropy) -> MatchView:
    """Play a match that is over again, with the same options, clock and seats.

    The first to ask creates the new match, which invites the other people. Whoever asks after
    that takes their seat in the same match.
    """
    snapshot = await call.node.rematches.ask(
        match_id, call.player, body.entropy, call.idempotency_key
    )
    return await call.node.reader.show(snapshot, call.player)
