"""Shows, lists and exports championships, and withdraws entrants from them."""

from podium.domain.championships.standings import standings
from podium.domain.championships.views import (
    ChampionshipSummary,
    ChampionshipView,
    championship_summary,
    championship_view,
)
from podium.domain.shapes import Page
from podium.projections import championships as projection
from podium.services.accounts.players import Players
from podium.services.championships import championship_plans as plans
from podium.services.championships.championship_engine import ChampionshipEngine
from podium.services.championships.championship_writer import (
    ChampionshipWriter,
    Written,
    no_such_championship,
)
from podium.services.cursors import page_of, position_in
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey


class Championships:
    def __init__(
        self,
        database: Database,
        players: Players,
        writer: ChampionshipWriter,
        engine: ChampionshipEngine,
    ) -> None:
        self._database = database
        self._players = players
        self._engine = engine
        self.writer = writer

    async def withdraw(
        self, championship_id: str, player: str, idempotency_key: IdempotencyKey | None
    ) -> Written:
        written = await self.writer.submit(championship_id, player, plans.withdraw, idempotency_key)
        # The due work would do this too, but only after the caller had been answered.
        await self._engine.resign_the_withdrawn(written.championship)
        return written

    async def show(self, written: Written, viewer: str) -> ChampionshipView:
        championship, position = written
        names = await self._players.names(championship.people())
        return championship_view(championship, standings(championship), position, viewer, names)

    async def view(self, championship_id: str, viewer: str | None) -> ChampionshipView:
        async with self._database.connection() as connection:
            found = await projection.with_table(connection, championship_id)
        if found is None:
            raise no_such_championship()
        (championship, _, position), table = found
        names = await self._players.names(championship.people())
        return championship_view(championship, table, position, viewer, names)

    async def list(
        self, wanted: projection.ChampionshipFilter, cursor: str | None, limit: int
    ) -> Page[ChampionshipSummary]:
        async with self._database.connection() as connection:
            found = await projection.find(connection, wanted, position_in(cursor), limit + 1)
        page = page_of(found, limit, lambda listed: listed.position)
        shown = [listed.championship for listed in page.items]
        names = await self._players.names(p for each in shown for p in each.people())
        return Page([championship_summary(each, names) for each in shown], page.next)
