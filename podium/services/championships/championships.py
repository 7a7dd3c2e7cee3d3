"""Shows, lists and names championships, and takes entrants out of them."""

from podium.domain.championships.standings import standings
from podium.domain.championships.views import (
    ChampionshipSummary,
    ChampionshipView,
    championship_summary,
)
from podium.domain.refusals import Forbidden
from podium.domain.shapes import Page
from podium.projections import championships as projection
from podium.services.accounts.players import Players
from podium.services.championships import championship_plans as plans
from podium.services.championships.championship_engine import ChampionshipEngine
from podium.services.championships.championship_labels import Labels, whole_view
from podium.services.championships.championship_names import check_championship_name, set_name
from podium.services.championships.championship_writer import (
    ChampionshipWriter,
    Written,
    no_such_championship,
)
from podium.services.cursors import cursor_for, position_in
from podium.services.lobby.join_codes import PRIVATE_IDS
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

    async def remove(
        self,
        championship_id: str,
        organiser: str,
        entrant: int | None,
        player: str | None,
        idempotency_key: IdempotencyKey | None,
    ) -> Written:
        written = await self.writer.submit(
            championship_id,
            organiser,
            lambda championship, _: plans.remove(championship, entrant, player),
            idempotency_key,
        )
        await self._engine.resign_the_withdrawn(written.championship)
        return written

    async def rename(self, championship_id: str, player: str, name: str | None) -> Written:
        written = await self.writer.latest(championship_id)
        if player != written.championship.creator:
            raise Forbidden("not_your_championship", "Only the creator can name a championship.")
        check_championship_name(name)
        async with self._database.transaction() as connection:
            await set_name(connection, championship_id, player, name)
        return written

    async def show(self, written: Written, viewer: str) -> ChampionshipView:
        table = standings(written.championship)
        return await whole_view(self._database, self._players, written, table, viewer)

    async def view(self, championship_id: str, viewer: str | None) -> ChampionshipView:
        async with self._database.connection() as connection:
            found = await projection.with_table(connection, championship_id)
        if found is None:
            raise no_such_championship()
        (championship, _, position), table = found
        written = Written(championship, position)
        return await whole_view(self._database, self._players, written, table, viewer)

    async def list(
        self,
        wanted: projection.ChampionshipFilter,
        viewer: str | None,
        cursor: str | None,
        limit: int,
    ) -> Page[ChampionshipSummary]:
        async with self._database.connection() as connection:
            before = position_in(cursor)
            found = await projection.find(
                connection, wanted, before, limit + 1, private_ids=PRIVATE_IDS, viewer=viewer
            )
        page = [listed for listed in found[:limit] if listed]
        shown = [listed.championship for listed in page]
        names = await self._players.names(p for each in shown for p in each.people())
        labels = await Labels.of(self._database, [each.id for each in shown])
        summaries = [labels.on(championship_summary(each, names)) for each in shown]
        return Page(summaries, cursor_for(page[-1].position) if len(found) > len(page) else None)
