"""What the engine does in a championship by itself: starting, pairing, scoring and expiry."""

import asyncio
from contextlib import suppress
from datetime import datetime

from podium.domain.championships import commands as c
from podium.domain.championships import referee, tournament
from podium.domain.championships.matches import citation_of
from podium.domain.championships.referee import Step
from podium.domain.championships.state import KIND, Championship
from podium.domain.ledger.entry import ENGINE
from podium.projections.championships import NEEDED_PLAYERS, WITH_A_MATCH_TO_SCORE, matches_to_score
from podium.services.accounts.withdrawal import RECENTLY_GONE
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.championships.tournament_rounds import TournamentRounds
from podium.services.clock import now, stamp
from podium.services.matches.match_store import MatchStore
from podium.services.matches.match_writer import MatchWriter
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.storage.due_work import SCHEDULED, schedule
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import Conflict

_REST_SECONDS = 0.1
_QUIET_SECONDS = 2

# This query keeps no checkpoint, so neither a rebuild nor a crash can make it skip a match. Work
# that is due already is left alone: if its worker has missed the news, the next pass finds it.
_CALLED_FOR = (
    "select $1 || championship from ("
    f"  {WITH_A_MATCH_TO_SCORE}"
    f"  union select championship from ({NEEDED_PLAYERS}) needed"
    f"  join ({RECENTLY_GONE}) gone using (player)"
    ") called where not exists ("
    f"  select from ({SCHEDULED}) work where subject = $1 || championship and due_at <= $2)"
)


class ChampionshipEngine:
    def __init__(
        self,
        database: Database,
        follower: Follower,
        match_store: MatchStore,
        match_writer: MatchWriter,
        writer: ChampionshipWriter,
        rounds: TournamentRounds,
        waiting_seconds: int,
    ) -> None:
        self._database = database
        self._follower = follower
        self._match_store = match_store
        self._match_writer = match_writer
        self._writer = writer
        self._rounds = rounds
        self._waiting_seconds = waiting_seconds

    async def run(self) -> None:
        await repeat("championships", self._summon, _REST_SECONDS)

    async def resign_the_withdrawn(self, championship: Championship) -> datetime | None:
        """Says when to try again, if a match that waits for a fair deal has to start first."""
        again = None
        for meeting in (championship.meetings[fixture] for fixture in championship.in_play()):
            for entrant in meeting.entrants:
                player = championship.players[entrant]
                if meeting.match and player and championship.must_resign(entrant):
                    retry = await self._match_writer.withdraw(meeting.match, player, "withdrawn")
                    again = retry or again
        return again

    async def _summon(self) -> None:
        """Makes due the championships that have a match to score or a player who is gone."""
        follower = self._follower
        seen = follower.position
        async with self._database.connection() as connection:
            # Each row commits alone, as holding several could deadlock with a group commit.
            for row in await connection.fetch(_CALLED_FOR, f"{KIND}:", now()):
                await schedule(connection, row[0], now())
        if follower.position == seen:
            with suppress(TimeoutError):
                async with asyncio.timeout(_QUIET_SECONDS):
                    await follower.advanced.wait()

    async def work(self, championship_id: str) -> datetime | None:
        championship = await self._writer.current(championship_id)
        while not championship.over:
            again = await self.resign_the_withdrawn(championship)
            if (step := await self._due_step(championship)) is None:
                return again or self._expiry(championship)
            try:
                championship = (await self._writer.store(championship, step)).championship
            except Conflict:
                championship = await self._writer.current(championship_id)
        return None

    async def _due_step(self, championship: Championship) -> Step | None:
        if exits := await self._writer.exits_of_the_gone(championship):
            return exits[0]
        if (expiry := self._expiry(championship)) and expiry <= now():
            enough = len(championship.entered()) >= tournament.FEWEST_TO_START
            closing = c.Start() if championship.terms.starts_at and enough else c.Abort()
            return referee.execute(championship, ENGINE, closing, stamp())
        if command := await self._rounds.due_command(championship):
            # Checking a large round takes long enough to hold up play.
            return await asyncio.to_thread(referee.execute, championship, ENGINE, command, stamp())
        for fixture in await self._maybe_over(championship):
            played = await self._match_store.current(championship.meetings[fixture].match or "")
            if cited := citation_of(played.match):
                return referee.execute(championship, ENGINE, c.Score(fixture, cited), stamp())
        return None

    async def _maybe_over(self, championship: Championship) -> list[int]:
        """A tournament can have 128 matches in play, which is too many to read after each entry."""
        fixtures = championship.in_play()
        if not (fixtures and championship.terms.is_tournament):
            return fixtures
        async with self._database.connection() as connection:
            ended = await matches_to_score(connection, championship.id)
        return [fixture for fixture in fixtures if championship.meetings[fixture].match in ended]

    def _expiry(self, championship: Championship) -> datetime | None:
        if championship.status != "waiting":
            return None
        return datetime.fromisoformat(championship.entries_close(self._waiting_seconds))
