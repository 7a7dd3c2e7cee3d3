"""Blocking a player, so that neither can ask the other to play."""

from contextlib import suppress

from podium.domain.matches.seats import Id
from podium.domain.refusals import Forbidden, Malformed, NotFound, NotNow
from podium.domain.replies.lobby import BlockedPlayer
from podium.domain.shapes import Page
from podium.services.accounts.players import Players, keep_player, lock_player
from podium.services.championships import championship_plans
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.cursors import key_in, page_of
from podium.services.lobby import block_store
from podium.services.lobby.invitations import Invitations
from podium.services.matches import match_plans
from podium.services.matches.match_writer import MatchWriter
from podium.services.refusals import TooMany, account_erased
from podium.services.runtime.database import Database
from podium.services.storage.follower import Follower

MAX_BLOCKS = 1000


class Blocks:
    def __init__(
        self,
        database: Database,
        follower: Follower,
        players: Players,
        invitations: Invitations,
        match_writer: MatchWriter,
        championship_writer: ChampionshipWriter,
    ) -> None:
        self._database = database
        self._follower = follower
        self._players = players
        self._invitations = invitations
        self._match_writer = match_writer
        self._championship_writer = championship_writer

    async def block(self, player: str, other: str) -> None:
        if other == player:
            raise Malformed("You cannot block yourself.")
        async with self._database.transaction() as connection:
            if not await lock_player(connection, player):
                raise account_erased()
            if not await keep_player(connection, other):
                raise NotFound("There is no such player, or the account has been erased.")
            if await block_store.add(connection, player, other) > MAX_BLOCKS:
                detail = f"You may block {MAX_BLOCKS:,} players: unblock one first."
                raise TooMany("too_many_blocks", detail, retry_after_s=60)
        await self._decline_all(player, sender=other)

    async def unblock(self, player: str, other: str) -> None:
        await block_store.remove(self._database, player, other)

    async def of_player(self, player: str, cursor: str | None, limit: int) -> Page[BlockedPlayer]:
        after = key_in(cursor, Id) if cursor else ""
        found = await block_store.blocked_by(self._database, player, after, limit + 1)
        names = await self._players.names(found)
        blocked = [BlockedPlayer(other, names.get(other)) for other in found]
        return page_of(blocked, limit, lambda each: each.player)

    async def _decline_all(self, player: str, sender: str) -> None:
        """An invitation that has been answered or called off meanwhile refuses the decline."""
        await self._follower.settle()
        sent = (await self._invitations.unanswered(sender, [player]))[player]
        for match_id in sent.matches:
            with suppress(Forbidden, NotNow):
                await self._match_writer.submit(
                    match_id, player, lambda match: match_plans.decline(match, player, None)
                )
        for championship_id in sent.championships:
            with suppress(Forbidden, NotNow):
                await self._championship_writer.submit(
                    championship_id, player, championship_plans.decline, None
                )
