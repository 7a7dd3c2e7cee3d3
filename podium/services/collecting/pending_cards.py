"""Moves the cards of discreet check-ins into the ledger: each day, or when the owner asks (F16)."""

from collections.abc import Sequence

from podium.domain.collecting import collection
from podium.domain.ledger.entry import ENGINE, player_stream
from podium.domain.replies.collecting import PendingCard, PublishedCards
from podium.services.accounts.players import lock_player
from podium.services.clock import now, stamp
from podium.services.collecting import pending_store
from podium.services.collecting.card_sets import CardSets
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey, at_most_once, stored_reply
from podium.services.storage.ledger import Ledger, Pending, Write, read_entries

_POLL_SECONDS = 5


class PendingCards:
    def __init__(self, database: Database, ledger: Ledger, card_sets: CardSets) -> None:
        self._database = database
        self._ledger = ledger
        self._card_sets = card_sets

    async def run(self) -> None:
        # Due work would not do: its public backlog would rise at the moment of a visit.
        await repeat("pending cards", self._publish_batch, _POLL_SECONDS)

    async def of_player(self, player: str) -> list[PendingCard]:
        return await pending_store.of_player(self._database, player)

    async def publish(self, player: str, idempotency_key: IdempotencyKey | None) -> PublishedCards:
        return await self._publish(player, player, await self.of_player(player), idempotency_key)

    async def _publish_batch(self) -> None:
        """Any node may do this. Players go in order of id, so that none is seen to be first."""
        moment = now()
        for player in await pending_store.players_due(self._database, moment):
            due = await pending_store.of_player(self._database, player, due_by=moment)
            await self._publish(player, ENGINE, due, None)

    async def _publish(
        self,
        player: str,
        actor: str,
        cards: Sequence[PendingCard],
        idempotency_key: IdempotencyKey | None,
    ) -> PublishedCards:
        commands = dict.fromkeys(collection.Publish(card.content, card.site) for card in cards)
        maps = {each.content: await self._card_sets.version(each.content) for each in commands}
        async with self._ledger.transaction() as transaction:
            connection = transaction.connection
            if not await lock_player(connection, player):
                # The account was erased a moment ago, and its pending cards with it.
                return PublishedCards((), 0)
            if idempotency_key and (
                first := await stored_reply(connection, idempotency_key, PublishedCards)
            ):
                return first
            await pending_store.remove(connection, player, [(c.set, c.card) for c in cards])
            stored = await read_entries(connection, player_stream(player))
            owned = before = collection.replay(player, [each.sealed for each in stored])
            entries = []
            for command in commands:
                # Nothing is left to grant if another request has published the site meanwhile.
                if decided := collection.publish(
                    owned, maps[command.content], actor, command, stamp()
                ):
                    entry, sealed = decided
                    entries.append(Pending(sealed, owned.head.hash))
                    owned = collection.apply(owned, entry, sealed.hash)
            position = stored[-1].position if stored else 0
            if entries:
                position = (await transaction.append(Write(entries)))[-1]

            async def published() -> PublishedCards:
                return PublishedCards(owned.cards()[len(before.cards()) :], position)

            # The key is stored after the entries, as a group commit takes its locks in that order.
            return await at_most_once(connection, idempotency_key, PublishedCards, published)
