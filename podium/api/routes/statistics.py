"""Figures about players and cards."""

from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.filters import Filters, GameFilter
from podium.api.parsing import PageQuery, Query
from podium.api.requests import Params, Part
from podium.domain.replies.results import RatingChange
from podium.domain.replies.statistics import CardStatistics, Versus
from podium.domain.shapes import Page
from podium.services.collecting.card_sets import DEFAULT_SET, SetId
from podium.services.statistics import Statistics
from podium.services.storage.follower import Follower


class RatingsQuery(PageQuery, frozen=True):
    game: GameFilter | None = None


class VersusQuery(Query, frozen=True):
    game: GameFilter | None = None
    charted: Annotated[bool, Meta(description="Only rated matches among people.")] | None = None


class CardQuery(Query, frozen=True):
    set: SetId = DEFAULT_SET


@get("/v1/players/{player_id:str}/ratings")
async def list_ratings(
    player_id: FromPath[str],
    params: Params[RatingsQuery],
    filters: Part[Filters],
    follower: Part[Follower],
    statistics: Part[Statistics],
) -> Page[RatingChange]:
    """What each charted match did to a player's rating, newest first."""
    game = await filters.game(params.game)
    await follower.settle_with_rulings(params.min_position)
    return await statistics.ratings(player_id, game, params.cursor, params.limit)


@get("/v1/players/{player_id:str}/versus/{other_id:str}")
async def get_versus(
    player_id: FromPath[str],
    other_id: FromPath[str],
    params: Params[VersusQuery],
    filters: Part[Filters],
    follower: Part[Follower],
    statistics: Part[Statistics],
) -> Versus:
    """How one player has done against another."""
    game = await filters.game(params.game)
    await follower.settle(params.min_position)
    return await statistics.versus(player_id, other_id, game, params.charted)


@get("/v1/cards/{card:str}")
async def get_card(
    card: FromPath[str],
    params: Params[CardQuery],
    follower: Part[Follower],
    statistics: Part[Statistics],
) -> CardStatistics:
    """A card, and how many players hold it."""
    await follower.settle_with_rulings(params.min_position)
    return await statistics.card(card, params.set)


router = Router("/", tags=["statistics"], route_handlers=[list_ratings, get_versus, get_card])
