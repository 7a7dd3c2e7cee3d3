"""Shows, lists and exports championships, and withdraws entrants from them."""

import msgspec

from podium.domain.championships.export import ChampionshipExport, export_championship
from podium.domain.championships.standings import standings
from podium.domain.championships.views import (
    ChampionshipSummary,
    ChampionshipView,
    championship_summary,
    championship_view,
)
from podium.domain.refusals import NotNow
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
from podium.services.proofs.exports import Exports
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey

# These are the verifier's limits, less some room for the championship's own entries.
MAX_EXPORTED_VALUES = 3_500_000
MAX_EXPORTED_BYTES = 60_000_000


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

    async def export(
        self, exports: Exports, championship_id: str, with_matches: bool
    ) -> ChampionshipExport:
        (championship, _), entries = await self.writer.read(championship_id)
        cited = [m.cited for m in championship.meetings if m.cited and with_matches]
        matches, values, size = {}, 0, 0
        for each in cited:
            matches[each.match] = await exports.of_match(each.match)
            text = msgspec.json.encode(matches[each.match])
            values, size = values + sum(map(text.count, b",:[{")), size + len(text)
            if values > MAX_EXPORTED_VALUES or size > MAX_EXPORTED_BYTES:
                detail = (
                    "Its matches are more than `podium verify` reads in one file: "
                    "ask with `matches=false`, and export them one by one."
                )
                raise NotNow("export_too_large", detail)
        return export_championship(championship, entries, matches)
