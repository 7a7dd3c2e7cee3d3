"""Exports, and the server's own audit of them."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from litestar import Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.filters import A_PLAYER, Filters, GameFilter, PlayerFilter
from podium.api.long_replies import LongReply, turns_of, unless_held
from podium.api.ndjson import NDJSON, JsonLines
from podium.api.parsing import Query
from podium.api.replies import Reply
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.audit import Report
from podium.domain.ledger.entry import player_stream
from podium.domain.ledger.instants import instant
from podium.domain.matches.export import CollectionExport, MatchExport, MatchLine
from podium.domain.refusals import Malformed
from podium.services.accounts.players import Players
from podium.services.cursors import Position
from podium.services.proofs.exports import Exports
from podium.services.proofs.finished_matches import FinishedFilter
from podium.services.proofs.public_log import PublicLog
from podium.services.push.listeners import Listeners
from podium.services.runtime.pace import Pace
from podium.services.storage.ledger import Ledger

# A proof stays true as the log grows, but not past a change of its key.
FOR_A_MINUTE = "public, max-age=60"

Moment = Annotated[
    str, Meta(max_length=40, description="An RFC 3339 time, or a date; UTC unless it says not.")
]


class FinishedQuery(Query, frozen=True):
    game: GameFilter | None = None
    player: Annotated[PlayerFilter, Meta(description=A_PLAYER)] | None = None
    since: Moment | None = None
    until: Moment | None = None
    after: (
        Annotated[
            Position, Meta(description="0, or the `position` of the last line that you have.")
        ]
        | None
    ) = None
    content: (
        Annotated[Literal["every", "once"], Meta(description="How often a document is sent.")]
        | None
    ) = None


@get("/v1/matches/{match_id:str}/export", also=[304, 409], each=MatchExport)
async def export_match(
    request: ApiRequest, match_id: FromPath[str], exports: Part[Exports], pace: Part[Pace]
) -> Reply:
    """A match that is over, as one file that `podium verify` checks offline."""
    outline = await exports.of_match(match_id, turns_of(request, pace))
    caching = "no-store" if outline.lacks_proof else FOR_A_MINUTE
    return unless_held(request, pace, exports.pieces(outline), outline.text, caching)


@get("/v1/matches/{match_id:str}/audit", also=[409])
async def audit_match(
    match_id: FromPath[str], public_log: Part[PublicLog], exports: Part[Exports]
) -> Report:
    """What `podium verify` says of a match that is over. Here it is the server's own word."""

    async def file() -> bytes:
        return await exports.whole(await exports.of_match(match_id))

    return await public_log.audits.of(file)


@get("/v1/players/{player_id:str}/collection/export", each=CollectionExport)
async def export_collection(
    request: ApiRequest,
    player_id: FromPath[str],
    exports: Part[Exports],
    players: Part[Players],
    ledger: Part[Ledger],
    pace: Part[Pace],
) -> Reply:
    """A player's collected cards, as one file that `podium verify` checks offline."""
    await _check_collector(ledger, players, player_id)
    outline = await exports.of_collection(player_id, turns_of(request, pace))
    return LongReply(request, pace, exports.pieces(outline))


@get("/v1/players/{player_id:str}/collection/audit", also=[409])
async def audit_collection(
    player_id: FromPath[str],
    public_log: Part[PublicLog],
    exports: Part[Exports],
    players: Part[Players],
    ledger: Part[Ledger],
) -> Report:
    """What `podium verify` says of a player's collection. Here it is the server's own word."""
    await _check_collector(ledger, players, player_id)

    async def file() -> bytes:
        return await exports.whole(await exports.of_collection(player_id))

    return await public_log.audits.of(file)


@get("/v1/export/matches", media_type=NDJSON, each=(MatchExport, MatchLine))
async def export_matches(
    request: ApiRequest,
    params: Params[FinishedQuery],
    filters: Part[Filters],
    listeners: Part[Listeners],
    exports: Part[Exports],
    pace: Part[Pace],
) -> Reply:
    """Finished matches, one export a line, in the order that they ended.

    A match that ended at `since` is included, and one that ended at `until` is not. A reply that
    is cut short lacks HTTP's last chunk, and its last line is a problem if one could be sent.

    With `after` or `content`, each line is a `MatchLine`, in order of position.
    """
    since, until = _instant("since", params.since), _instant("until", params.until)
    after = (params.after or 0) if params.content else params.after
    game = await filters.game(params.game)
    player = await filters.player(params.player, request.user)
    wanted = FinishedFilter(game, player, since, until, after)
    lines = await exports.of_finished(wanted, params.min_position, params.content == "once")
    return JsonLines(request, pace, listeners, lines)


async def _check_collector(ledger: Ledger, players: Players, player_id: str) -> None:
    """An erased player's cards stay, so only one who has none must have an account."""
    if await ledger.last_entry(player_stream(player_id)) is None:
        await players.public(player_id)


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
