"""Figures about players and cards, from the projections."""

from podium.domain.refusals import Malformed, NotFound
from podium.domain.replies.results import RatingChange
from podium.domain.replies.statistics import CardStatistics, Versus
from podium.domain.shapes import Page
from podium.projections import card_holders, chart_history, match_list
from podium.services.accounts.players import Players
from podium.services.collecting.card_sets import CardSets
from podium.services.cursors import page_of, position_in
from podium.services.moderation.ruling_reader import RulingReader
from podium.services.runtime.database import Database


class Statistics:
    def __init__(
        self, database: Database, players: Players, card_sets: CardSets, rulings: RulingReader
    ) -> None:
        self._database = database
        self._players = players
        self._card_sets = card_sets
        self._rulings = rulings

    async def ratings(
        self, player: str, game: str | None, cursor: str | None, limit: int
    ) -> Page[RatingChange]:
        before = position_in(cursor)
        async with self._database.connection() as connection:
            found = await chart_history.changes_of(connection, player, game, before, limit + 1)
        if not found:
            await self._require_known(player)
        return page_of(found, limit, lambda change: change.position)

    async def versus(
        self, player: str, other: str, game: str | None, charted: bool | None
    ) -> Versus:
        if player == other:
            raise Malformed("Give the ids of two different players.")
        voided = (await self._rulings.in_force()).voided
        async with self._database.connection() as connection:
            outcomes = await match_list.versus(connection, player, other, game, charted, voided)
        if not any(outcomes):
            await self._require_known(player)
            await self._require_known(other)
        return Versus(player, other, sum(outcomes), *outcomes)

    async def card(self, card: str, set_id: str) -> CardStatistics:
        _, card_set = await self._card_sets.current(set_id)
        async with self._database.connection() as connection:
            holders = await card_holders.count(connection, set_id, card)
        face = card_set.cards.get(card)
        if face is None and not holders:
            raise NotFound(f"The set {set_id!r} has no such card: `GET /v1/sites` has cards' ids.")
        return CardStatistics(
            card, set_id, holders, card in card_set.base, face.name if face else None
        )

    async def _require_known(self, player: str) -> None:
        """An erased player's matches stay, so only an id with none can be unknown."""
        async with self._database.connection() as connection:
            played = await match_list.newest_of(connection, player, 1)
        if not played:
            await self._players.public(player)
