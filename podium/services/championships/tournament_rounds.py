"""The engine's commands that move a tournament on: seeding it, and pairing each round."""

from podium.domain.championships import commands as c
from podium.domain.championships import swiss, tournament
from podium.domain.championships.state import Championship
from podium.domain.matches.chart import NEWCOMER
from podium.domain.rulings.rulings import RULINGS
from podium.projections import chart_history, charts
from podium.projections.chart_keeping import CHARTS
from podium.services.championships.swiss_pairing import pair_aside
from podium.services.runtime.database import Database
from podium.services.storage import checkpoints
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import Ledger


class TournamentRounds:
    def __init__(self, database: Database, ledger: Ledger, follower: Follower) -> None:
        self._database = database
        self._ledger = ledger
        self._follower = follower

    async def due_command(self, now: Championship) -> c.Command | None:
        if tournament.awaits_seeding(now):
            return c.Seed(await self._ratings(now) if now.terms.seeding == "rating" else None)
        if not tournament.awaits_pairing(now):
            return None
        if now.terms.format == "swiss":
            return c.Pair(await pair_aside(swiss.Field.of(now)))
        return c.Pair(tournament.fixed_tables(now))

    async def _ratings(self, now: Championship) -> c.Ratings:
        """One snapshot gives the ratings and what they rest on, so an audit gets the same."""
        await self._follower.settle(await self._ledger.last_position())
        game = now.terms.game
        async with self._database.connection() as connection, charts.snapshot(connection):
            tallies = await charts.tallies_of(connection, game, filter(None, now.players))
            after = await chart_history.latest_match(connection, game)
            reached = (await checkpoints.progress(connection, [CHARTS.name])).checkpoint
        figures = (tallies.get(each, NEWCOMER).rating if each else None for each in now.players)
        return c.Ratings(tuple(figures), after, await self._ledger.seq_at(RULINGS, reached) or 0)
