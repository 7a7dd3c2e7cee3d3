"""Which championships concern a player, and what their listeners are told of them."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from podium.domain.championships.audience import audience_of
from podium.domain.championships.standings import standings
from podium.domain.championships.state import KIND
from podium.domain.ledger.entry import stream_id
from podium.domain.replies.notices import ChampionshipNotice
from podium.projections import championships as projection
from podium.projections.projection import Recorded
from podium.services.accounts.players import Players
from podium.services.championships.championship_labels import whole_view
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
        """Each championship that these entries change, with each player who is to hear of it."""
        own = [entry for entry in entries if entry.stream.startswith(_PREFIX)]
        ids = {stream_id(entry.stream) for entry in own}
        changed = {each: await self._championships.current(each) for each in ids}
        return {
            (stream_id(entry.stream), player)
            for entry in own
            for player in audience_of(changed[stream_id(entry.stream)], entry.actor, entry.events)
        }

    async def notice(self, championship_id: str, player: str) -> ChampionshipNotice:
        """It has no join code, since a token that may only be notified gets it too."""
        written = await self._championships.latest(championship_id)
        table = standings(written.championship)
        view = await whole_view(self._database, self._players, written, table, player)
        return ChampionshipNotice(replace(view, join_code=UNSET))
