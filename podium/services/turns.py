"""What waits for a player: moves to make, and invitations to answer."""

from collections.abc import Iterator

from podium.domain.ledger.instants import later
from podium.domain.matches.match import Match
from podium.domain.replies.webhooks import WaitingTurn
from podium.projections import championships, match_list
from podium.services.matches.match_store import MatchStore
from podium.services.matches.uptime import Uptime, deadline
from podium.services.push.championship_news import RECALLED_CHAMPIONSHIPS
from podium.services.runtime.database import Database
from podium.services.storage.follower import Follower


class Turns:
    def __init__(
        self,
        database: Database,
        follower: Follower,
        store: MatchStore,
        uptime: Uptime,
        waiting_seconds: int,
    ) -> None:
        self._database = database
        self._follower = follower
        self._store = store
        self._uptime = uptime
        self._waiting_seconds = waiting_seconds

    async def of_player(self, player: str) -> list[WaitingTurn]:
        """The soonest deadline comes first, and then whatever has waited longest."""
        end = await self._follower.settle()
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, player)
            ids = await championships.open_or_changed(
                connection, player, end, RECALLED_CHAMPIONSHIPS
            )
            cups = await championships.by_id(connection, ids)
        found = [
            WaitingTurn("championship", cup.terms.game, None, cup.id, cup.created_at, closes)
            for cup in cups.values()
            if cup.status == "waiting" and cup.invitation_of(player) is not None
            for closes in [cup.entries_close(self._waiting_seconds)]
        ]
        for listing in listings:
            match listing.status, listing.people().get(player):
                case "waiting", False:
                    times = self._open(listing.created_at)
                    game = listing.created.game
                    found.append(WaitingTurn("challenge", game, listing.id, None, *times))
                case "playing", True:
                    found += self._turn_in((await self._store.current(listing.id)).match, player)
        return sorted(found, key=lambda each: (not each.deadline, each.deadline, each.since))

    def _open(self, created_at: str) -> tuple[str, str]:
        return created_at, later(created_at, self._waiting_seconds)

    def _turn_in(self, match: Match, player: str) -> Iterator[WaitingTurn]:
        if (seat := match.seat_of(player)) is not None and seat in match.decisions:
            since, due = match.decisions[seat].at, deadline(match, seat, self._uptime.resumed_at)
            yield WaitingTurn("turn", match.created.game, match.id, None, since, due)
