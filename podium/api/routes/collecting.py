"""The map, check-ins and collections."""

from typing import Annotated

from litestar import Response, Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta

from podium.api.access import Needs
from podium.api.parsing import PageQuery, Query
from podium.api.replies import with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.games.florence.cards import MAX_CARDS
from podium.domain.shapes import Page
from podium.services.collecting.card_sets import DEFAULT_SET, CardSets, OwnedCard, SetId, SiteMap
from podium.services.collecting.check_ins import CheckedIn, CheckIns, NewCheckIn
from podium.services.cursors import cursor_for, position_in


class SitesQuery(Query, frozen=True):
    set: SetId = DEFAULT_SET


class CollectionQuery(PageQuery, frozen=True):
    set: SetId = DEFAULT_SET
    limit: Annotated[int, Meta(ge=1, le=MAX_CARDS)] = MAX_CARDS


@get("/v1/sites", also=[304])
async def list_sites(
    request: ApiRequest, params: Params[SitesQuery], card_sets: Part[CardSets]
) -> Response[SiteMap]:
    """The places where cards are collected, as GeoJSON."""
    found = await card_sets.site_map(params.set)
    return with_etag(request, found)


@post("/v1/check-ins", guards=[Needs("collect")], status_code=200, also=[404])
async def check_in(
    request: ApiRequest, data: JSONBody[NewCheckIn], check_ins: Part[CheckIns]
) -> CheckedIn:
    """Check in at a site, and get its cards.

    The site and time of a check-in that grants cards are public for ever: tell the player so
    before their first. The refusals are `too_far`, `inaccurate` and `too_fast`.
    """
    return await check_ins.check_in(request.player, data, request.idempotency_key)


@get("/v1/players/{player_id:str}/collection")
async def get_collection(
    player_id: FromPath[str], params: Params[CollectionQuery], card_sets: Part[CardSets]
) -> Page[OwnedCard]:
    """A player's cards of one set, each with where it came from. One page holds a whole set."""
    start = position_in(params.cursor) or 0
    end = start + params.limit
    owned = await card_sets.owned_cards(player_id, params.set)
    return Page(owned[start:end], cursor_for(end) if end < len(owned) else None)


router = Router("/", tags=["collecting"], route_handlers=[list_sites, check_in, get_collection])
