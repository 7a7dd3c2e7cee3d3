"""Exports, and the server's own audit of them."""

from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.ndjson import NDJSON, JsonLines
from podium.api.parsing import Query
from podium.api.replies import Reply
from podium.domain.audit import Report
from podium.domain.ledger.instants import instant
from podium.domain.matches.export import CollectionExport, MatchExport
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed
from podium.services.proofs.finished_matches import FinishedFilter

Moment = Annotated[
    str, Meta(max_length=40, description="An RFC 3339 time, or a date; UTC unless it says not.")
]


class FinishedQuery(Query, frozen=True):
    game: Id | None = None
    player: Id | None = None
    since: Moment | None = None
    until: Moment | None = None


@route("GET", "/v1/matches/{match_id}/export", also=[409])
async def export_match(call: Call, match_id: str) -> MatchExport:
    """A match that is over, as one file that `podium verify` checks offline."""
    return await call.node.exports.of_match(match_id)


@route("GET", "/v1/matches/{match_id}/audit", also=[409])
async def audit_match(call: Call, match_id: str) -> Report:
    """What `podium verify` says of a match that is over. Here it is the server's own word."""
    return await call.node.public_log.audits.of(partial(call.node.exports.of_match, match_id))


@route("GET", "/v1/players/{player_id}/collection/export")
async def export_collection(call: Call, player_id: str) -> CollectionExport:
    """A player's collected cards, as one file that `podium verify` checks offline."""
    return await _collection(call, player_id)


@route("GET", "/v1/players/{player_id}/collection/audit", also=[409])
async def audit_collection(call: Call, player_id: str) -> Report:
    """What `podium verify` says of a player's collection. Here it is the server's own word."""
    return await call.node.public_log.audits.of(partial(_collection, call, player_id))


@route("GET", "/v1/export/matches", reply=MatchExport, media_type=NDJSON)
async def export_matches(call: Call, query: FinishedQuery) -> Reply:
    """Finished matches, one export a line, in the order that they ended.

    A match that ended at `since` is included, and one that ended at `until` is not. A reply that
    is cut short lacks HTTP's last chunk, and its last line is a problem if one could be sent.
    """
    since, until = _instant("since", query.since), _instant("until", query.until)
    wanted = FinishedFilter(query.game, query.player, since, until)
    return JsonLines(call, await call.node.exports.of_finished(wanted, query.min_position))


async def _collection(call: Call, player_id: str) -> CollectionExport:
    export = await call.node.exports.of_collection(player_id)
    if not export.entries:
        await call.node.players.public(player_id)
    return export


def _instant(name: str, text: str | None) -> str | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
        return instant(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError) as error:
        detail = f"`{name}` must be like 2026-05-01 or 2026-05-01T12:00:00Z; write a + as %2B."
        raise Malformed(detail) from error
