"""The map, check-ins and collections."""

from typing import Annotated, TypeVar

from litestar import Response, Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta

from podium.api.access import Needs
from podium.api.parsing import PageQuery, Query
from podium.api.replies import with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.games.florence.cards import MAX_CARDS
from podium.domain.records import Record
from podium.domain.replies.collecting import (
    CheckedIn,
    OwnedCard,
    PendingCard,
    PublishedCards,
    SiteMap,
)
from podium.domain.shapes import Page
from podium.services.collecting.card_sets import DEFAULT_SET, CardSets, SetId
from podium.services.collecting.check_ins import CheckIns, NewCheckIn
from podium.services.collecting.pending_cards import PendingCards
from podium.services.cursors import cursor_for, position_in

Card = TypeVar("Card")


class SitesQuery(Query, frozen=True):
    set: SetId = DEFAULT_SET


class CardsQuery(PageQuery, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=MAX_CARDS)] = MAX_CARDS


class CollectionQuery(CardsQuery, frozen=True):
    set: SetId = DEFAULT_SET


class NoChoices(Record, frozen=True):
    """An empty body. Any field is refused, lest a caller think that it publishes only some."""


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

    The site of a check-in that grants cards becomes public for ever, and so do its time and
    distance unless it is `discreet`: tell the player so before their first. The refusals are
    `too_far`, `inaccurate` and `too_fast`.
    """
    return await check_ins.check_in(request.player, data, request.idempotency_key)


@get("/v1/me/pending-cards", guards=[Needs("read")])
async def list_pending_cards(
    request: ApiRequest, params: Params[CardsQuery], pending_cards: Part[PendingCards]
) -> Page[PendingCard]:
    """The cards of your discreet check-ins, of every set. They are not public or playable yet."""
    return _page(await pending_cards.of_player(request.player), params)


@post("/v1/me/pending-cards/publish", guards=[Needs("collect")], status_code=200)
async def publish_pending_cards(
    request: ApiRequest, data: JSONBody[NoChoices], pending_cards: Part[PendingCards]
) -> PublishedCards:
    """Put all your pending cards in the ledger now, so that your next match can deal them.

    Their sites become public for ever, and anyone can tell that you were there before now.
    """
    return await pending_cards.publish(request.player, request.idempotency_key)


@get("/v1/players/{player_id:str}/collection")
async def get_collection(
    player_id: FromPath[str], params: Params[CollectionQuery], card_sets: Part[CardSets]
) -> Page[OwnedCard]:
    """A player's cards of one set, each with where it came from. One page holds a whole set."""
    return _page(await card_sets.owned_cards(player_id, params.set), params)


def _page(cards: list[Card], params: CardsQuery) -> Page[Card]:
    start = position_in(params.cursor) or 0
    end = start + params.limit
    return Page(cards[start:end], cursor_for(end) if end < len(cards) else None)


router = Router(
    "/",
    tags=["collecting"],
    route_handlers=[
        list_sites,
        check_in,
        list_pending_cards,
        publish_pending_cards,
        get_collection,
    ],
)
