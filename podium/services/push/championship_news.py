"""Which championships concern a player, and what their listeners are told of them."""

from collections.abc import Sequence

from podium.domain.championships.standings import standings
from podium.domain.championships.state import KIND
from podium.domain.championships.views import championship_view
from podium.domain.ledger.entry import stream_id
from podium.domain.replies.notices import ChampionshipNotice
from podium.projections import championships as projection
from podium.projections.projection import Recorded
from podium.services.accounts.players import Players
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.runtime.database import Database

# Anyone can invite a player, so a new listener hears of their newest championships only.
RECALLED_CHAMPIONSHIPS = 200
_PREFIX = f"{KIND}:"


class ChampionshipNews:
    def __init__(
        self, database: Database, championships: ChampionshipWriter, players: Players
    ) -> None:
        self._database = database
        self._championships = championships
        self._players = players

    async def open_or_changed(self, player: str, since: int) -> list[str]:
        async with self._database.connection() as connection:
            return await projection.open_or_changed(
                connection, player, since, RECALLED_CHAMPIONSHIPS
            )

    async def concerned_by(self, entries: Sequence[Recorded]) -> set[tuple[str, str]]:
        """Each championship that these entries change, with each player in it or just gone."""
        actors = {(stream_id(e.stream), e.actor) for e in entries if e.stream.startswith(_PREFIX)}
        changed = [await self._championships.current(each) for each in dict(actors)]
        return actors | {
            (championship.id, player)
            for championship in changed
            for player in (championship.creator, *championship.people())
            if player
        }

    async def notice(self, championship_id: str, player: str) -> ChampionshipNotice:
        (championship, position), _ = await self._championships.read(championship_id)
        names = await self._players.names(championship.people())
        table = standings(championship)
        return ChampionshipNotice(championship_view(championship, table, position, player, names))
