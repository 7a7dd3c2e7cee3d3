"""Ends what an erased or banned player has left bots to play: nobody is there to want it."""

from contextlib import suppress

from podium.domain.championships import commands as championship_commands
from podium.domain.championships.state import Championship
from podium.domain.ledger.entry import ENGINE
from podium.domain.matches.commands import Abort
from podium.domain.matches.match import Match
from podium.domain.refusals import NotNow
from podium.projections import championships
from podium.services.accounts.players import Players
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.demo import DEMO_CREATOR
from podium.services.matches.match_writer import MatchWriter
from podium.services.runtime.database import Database
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import Ledger


class Abandoned:
    """Each unattended match asks at its turn, so none is missed, whenever its people left."""

    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        follower: Follower,
        players: Players,
        match_writer: MatchWriter,
        championship_writer: ChampionshipWriter,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._follower = follower
        self._players = players
        self._match_writer = match_writer
        self._championship_writer = championship_writer

    async def end(self, match: Match) -> bool:
        """Ends the match and its championship if they are abandoned, and says whether they were."""
        if not (match.unattended and await self._is_gone(match.creator)):
            return False
        if championship := await self._championship_of(match):
            # Its other entrants are owed the true result of every fixture.
            if _has_other_people(championship) or not await self._is_gone(championship.creator):
                return False
            with suppress(NotNow):
                await self._championship_writer.submit(
                    championship.id, ENGINE, lambda *_: championship_commands.Abort(), None
                )
        with suppress(NotNow):
            await self._match_writer.submit(match.id, ENGINE, lambda _: Abort())
        return True

    async def _is_gone(self, player: str) -> bool:
        return player != DEMO_CREATOR and bool(await self._players.gone([player]))

    async def _championship_of(self, match: Match) -> Championship | None:
        """The championship that waits for the match's result, if there is one."""
        await self._follower.settle(await self._ledger.last_position())
        async with self._database.connection() as connection:
            found = await championships.waiting_for(connection, match.id)
        return await self._championship_writer.current(found) if found else None


def _has_other_people(championship: Championship) -> bool:
    return any(
        player not in (None, championship.creator) and entrant not in championship.withdrawn
        for entrant, player in enumerate(championship.players)
    )
