"""Exports, and the server's own audit of them."""

from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.ndjson import NDJSON, JsonLines
from podium.api.parsing import Query
from podium.api.replies import Reply
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.audit import Report
from podium.domain.ledger.instants import instant
from podium.domain.matches.export import CollectionExport, MatchExport
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed
from podium.services.accounts.players import Players
from podium.services.proofs.exports import Exports
from podium.services.proofs.finished_matches import FinishedFilter
from podium.services.proofs.public_log import PublicLog
from podium.services.push.listeners import Listeners

Moment = Annotated[
    str, Meta(max_length=40, description="An RFC 3339 time, or a date; UTC unless it says not.")
]


class FinishedQuery(Query, frozen=True):
    game: Id | None = None
    player: Id | None = None
    since: Moment | None = None
    until: Moment | None = None


@get("/v1/matches/{match_id:str}/export", also=[409])
async def export_match(match_id: FromPath[str], exports: Part[Exports]) -> MatchExport:
    """A match that is over, as one file that `podium verify` checks offline."""
    return await exports.of_match(match_id)


@get("/v1/matches/{match_id:str}/audit", also=[409])
async def audit_match(
    match_id: FromPath[str], public_log: Part[PublicLog], exports: Part[Exports]
) -> Report:
    """What `podium verify` says of a match that is over. Here it is the server's own word."""
    return await public_log.audits.of(partial(exports.of_match, match_id))


@get("/v1/players/{player_id:str}/collection/export")
async def export_collection(
    player_id: FromPath[str],
    exports: Part[Exports],
    players: Part[Players],
) -> CollectionExport:
    """A player's collected cards, as one file that `podium verify` checks offline."""
    return await _collection(exports, players, player_id)


@get("/v1/players/{player_id:str}/collection/audit", also=[409])
async def audit_collection(
    player_id: FromPath[str],
    public_log: Part[PublicLog],
    exports: Part[Exports],
    players: Part[Players],
) -> Report:
    """What `podium verify` says of a player's collection. Here it is the server's own word."""
    return await public_log.audits.of(partial(_collection, exports, players, player_id))


@get("/v1/export/matches", media_type=NDJSON, each=MatchExport)
async def export_matches(
    request: ApiRequest,
    params: Params[FinishedQuery],
    listeners: Part[Listeners],
    exports: Part[Exports],
) -> Reply:
    """Finished matches, one export a line, in the order that they ended.

    A match that ended at `since` is included, and one that ended at `until` is not. A reply that
    is cut short lacks HTTP's last chunk, and its last line is a problem if one could be sent.
    """
    since, until = _instant("since", params.since), _instant("until", params.until)
    wanted = FinishedFilter(params.game, params.player, since, until)
    return JsonLines(
        listeners, request.user, await exports.of_finished(wanted, params.min_position)
    )


async def _collection(exports: Exports, players: Players, player_id: str) -> CollectionExport:
    export = await exports.of_collection(player_id)
    if not export.entries:
        await players.public(player_id)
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


router = Router(
    "/",
    tags=["audit"],
    route_handlers=[export_match, audit_match, export_collection, audit_collection, export_matches],
)
