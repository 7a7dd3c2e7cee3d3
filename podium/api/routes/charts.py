"""Each game's chart."""

from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath
from msgspec import Meta

from podium.api.parsing import PageQuery
from podium.api.requests import Params, Part
from podium.api.routes.games import hosted
from podium.domain.matches.chart import Sort
from podium.domain.matches.seats import Id
from podium.domain.registry import Registry
from podium.domain.shapes import Page
from podium.projections.charts import ChartRow
from podium.services.charts import Charts
from podium.services.storage.follower import Follower


class ChartQuery(PageQuery, frozen=True):
    sort: Sort = "points"
    around: Annotated[Id, Meta(description="A player's id, to centre the page on.")] | None = None


@get("/v1/charts/{game:str}")
async def get_chart(
    game: FromPath[str],
    params: Params[ChartQuery],
    registry: Part[Registry],
    follower: Part[Follower],
    charts: Part[Charts],
) -> Page[ChartRow]:
    """Players ranked by their finished, rated matches among people only.

    Equal figures share a rank, in the order of player id.
    """
    edition = hosted(registry, game)
    await follower.settle(params.min_position)
    return await charts.page(edition.id, params.sort, params.around, params.cursor, params.limit)


router = Router("/", tags=["charts"], route_handlers=[get_chart])
