"""Pages of a game's chart."""

from typing import Annotated, Literal

import msgspec

from podium.domain.matches.chart import Sort
from podium.domain.matches.seats import Id
from podium.domain.refusals import NotFound
from podium.domain.replies.results import ChartRow
from podium.domain.shapes import Page
from podium.projections import chart_keeping, charts
from podium.services.accounts.players import names_of
from podium.services.cursors import key_in, page_of
from podium.services.runtime.database import Database

_Figure = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]
# A cursor names its order, so that one from the other order is refused.
_CURSORS = {
    "points": tuple[Literal["points"], _Figure, Id],
    "rating": tuple[Literal["rating"], _Figure, Id],
}


class Charts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(
        self,
        game: str,
        sort: Sort,
        around: str | None,
        cursor: str | None,
        limit: int,
        provisional: bool = True,
    ) -> Page[ChartRow]:
        """A cursor wins over `around`, so that a client can page on without changing its query."""
        after = key_in(cursor, _CURSORS[sort])[1:] if cursor else None
        async with self._database.connection() as connection, charts.snapshot(connection):
            if around and not cursor:
                own = await charts.rows_of(connection, game, [around], names_of, sort, provisional)
                if not own:
                    raise NotFound(
                        "That player is not on this chart: a row comes with the first finished, "
                        "rated match against people, and may be provisional or have been taken off "
                        "by a ruling. Leave out `around` to see the top."
                    )
                after = await charts.key_above(
                    connection, game, sort, own[0].key(sort), limit // 2, provisional
                )
            found = await charts.rows_after(
                connection, game, sort, after, limit + 1, names_of, provisional
            )
        return page_of(found, limit, lambda row: (sort, *row.key(sort)))

    async def as_by_rules_1(self) -> bool:
        async with self._database.connection() as connection:
            return (await chart_keeping.state_of(connection)).as_by_rules_1
