"""Each game's chart."""

from typing import Annotated

from msgspec import Meta

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery
from podium.api.routes.games import hosted
from podium.domain.matches.chart import Sort
from podium.domain.matches.seats import Id
from podium.domain.shapes import Page
from podium.projections.charts import ChartRow


class ChartQuery(PageQuery, frozen=True):
    sort: Sort = "points"
    around: Annotated[Id, Meta(description="A player's id, to centre the page on.")] | None = None


@route("GET", "/v1/charts/{game}")
async def get_chart(call: Call, game: str, query: ChartQuery) -> Page[ChartRow]:
    """Players ranked by their finished, rated matches among people only.

    Equal figures share a rank, in the order of player id.
    """
    node, edition = call.node, hosted(call, game)
    await node.follower.settle(query.min_position)
    return await node.charts.page(edition.id, query.sort, query.around, query.cursor, query.limit)
