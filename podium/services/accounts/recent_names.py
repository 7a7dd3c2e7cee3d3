"""Names for the replies and pushes of play, which would otherwise cost each action two queries."""

from collections.abc import Iterable, Mapping

from podium.services.accounts.players import Players
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database

# The token lookup embeds this query, which saves each request a round trip.
COUNT_NAME_CHANGES = "select total from name_changes"

_CAPACITY = 20_000
_CHECK_SECONDS = 0.5


class RecentNames:
    """Forgets everything when any name changes.

    Each token lookup brings the count of changes, so a player's reply never shows a name that was
    changed before their request. A push can, for a second.
    """

    def __init__(self, database: Database, players: Players) -> None:
        self._database = database
        self._players = players
        self.changes = -1
        self._known: dict[str, str | None] = {}

    async def run(self) -> None:
        await repeat("names", self._check, _CHECK_SECONDS)

    def forget(self) -> None:
        self.changes, self._known = -1, {}

    def note_changes(self, total: int) -> None:
        if total != self.changes:
            # The cache is replaced, so that a read that is still on its way fills the old one.
            self.changes, self._known = total, {}

    async def of(self, players: Iterable[str]) -> Mapping[str, str]:
        known, wanted = self._known, list(players)
        try:
            return {player: name for player in wanted if (name := known[player]) is not None}
        except KeyError:
            names = await self._players.names(wanted)
            if len(known) >= _CAPACITY:
                known.clear()
            known.update({player: names.get(player) for player in wanted})
            return names

    async def _check(self) -> None:
        if self._known:
            self.note_changes(await self._database.value(COUNT_NAME_CHANGES))
