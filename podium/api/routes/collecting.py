"""The map, check-ins and collections."""

from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery, Query
from podium.api.replies import Reply, encode_json, with_etag
from podium.domain.games.florence.cards import MAX_CARDS
from podium.domain.shapes import Page
from podium.services.collecting.card_sets import DEFAULT_SET, OwnedCard, SetId, SiteMap
from podium.services.collecting.check_ins import CheckedIn, NewCheckIn
from podium.services.cursors import cursor_for, position_in


class SitesQuery(Query, frozen=True):
    set: SetId = DEFAULT_SET


class CollectionQuery(PageQuery, frozen=True):
    set: SetId = DEFAULT_SET
    limit: Annotated[int, Meta(ge=1, le=MAX_CARDS)] = MAX_CARDS


@route("GET", "/v1/sites", reply=SiteMap, also=[304])
async def list_sites(call: Call, query: SitesQuery) -> Reply:
    """The places where cards are collected, as GeoJSON."""
    found = await call.node.card_sets.site_map(query.set)
    return with_etag(encode_json(found), call.headers.get("if-none-match"))


@route("POST", "/v1/check-ins", "collect", also=[404])
async def check_in(call: Call, body: NewCheckIn) -> CheckedIn:
    """Check in at a site, and get its cards.

    The site and time of a check-in that grants cards are public for ever: tell the player so
    before their first. The refusals are `too_far`, `inaccurate` and `too_fast`.
    """
    return await call.node.check_ins.check_in(call.player, body, call.idempotency_key)


@route("GET", "/v1/players/{player_id}/collection")
async def get_collection(call: Call, player_id: str, query: CollectionQuery) -> Page[OwnedCard]:
    """A player's cards of one set, each with where it came from. One page holds a whole set."""
    start = position_in(query.cursor) or 0
    end = start + query.limit
    owned = await call.node.card_sets.owned_cards(player_id, query.set)
    return Page(owned[start:end], cursor_for(end) if end < len(owned) else None)
