"""Each game's chart."""

from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.filters import Filters
from podium.api.old_auditors import auditor_too_old, is_old_auditor
from podium.api.parsing import PageQuery
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.games import hosted
from podium.domain.matches.chart import Sort
from podium.domain.matches.seats import Id
from podium.domain.registry import Registry
from podium.domain.replies.results import ChartRow
from podium.domain.shapes import Page
from podium.services.charts import Charts
from podium.services.storage.follower import Follower


class ChartQuery(PageQuery, frozen=True):
    sort: Sort = "points"
    around: Annotated[Id, Meta(description="The id to centre the page on, or `me`.")] | None = None
    provisional: Annotated[
        bool, Meta(description="False leaves out provisional rows, and ranks the rest alone.")
    ] = True


@get("/v1/charts/{game:str}")
async def get_chart(
    request: ApiRequest,
    game: FromPath[str],
    params: Params[ChartQuery],
    registry: Part[Registry],
    filters: Part[Filters],
    follower: Part[Follower],
    charts: Part[Charts],
) -> Page[ChartRow]:
    """Players ranked by their finished, rated matches among people only.

    Equal figures share a rank, in the order of player id.
    """
    edition = hosted(registry, game)
    around = await filters.player("me", request.user) if params.around == "me" else params.around
    await follower.settle_with_rulings(params.min_position)
    page = await charts.page(
        edition.id, params.sort, around, params.cursor, params.limit, params.provisional
    )
    # This is asked after the read, so that a change between the two cannot slip through.
    if is_old_auditor(request) and not await charts.as_by_rules_1():
        raise auditor_too_old()
    return page


router = Router("/", tags=["charts"], route_handlers=[get_chart])
