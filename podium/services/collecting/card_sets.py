"""The card sets that players collect from, their maps, and what each player owns of them."""

from typing import Annotated

from msgspec import Meta

from podium.domain.collecting import collection
from podium.domain.collecting.visits import E7
from podium.domain.games.florence.cards import CARDS, CardSet, FlorenceSite
from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.ledger.entry import player_stream
from podium.domain.matches.seats import Id
from podium.domain.registry import Registry
from podium.domain.replies.collecting import (
    OwnedCard,
    SiteFeature,
    SiteMap,
    SitePoint,
    SiteProperties,
)
from podium.services.accounts.players import Players
from podium.services.moderation.ruling_reader import RulingReader
from podium.services.storage.content_store import ContentStore
from podium.services.storage.damage import noticing_damage
from podium.services.storage.ledger import Ledger

DEFAULT_SET = "florence"

SetId = Annotated[Id, Meta(description="The id of a card set.")]


class CardSets:
    def __init__(
        self,
        content: ContentStore,
        registry: Registry,
        ledger: Ledger,
        players: Players,
        rulings: RulingReader,
    ) -> None:
        self._content = content
        self._registry = registry
        self._ledger = ledger
        self._players = players
        self._rulings = rulings

    async def current(self, set_id: str, even_retired: bool = False) -> tuple[str, CardSet]:
        """The digest that the id means today, and that card set."""
        digest = await self._content.digest_of(FLORENCE.id, CARDS.name, set_id, even_retired)
        return digest, await self.version(digest)

    async def version(self, digest: str) -> CardSet:
        prepared = await self._content.prepared(
            self._registry.newest[FLORENCE.id], {CARDS.name: digest}
        )
        cards: CardSet = prepared[CARDS.name]
        return cards

    async def site_map(self, set_id: str) -> SiteMap:
        digest, cards = await self.current(set_id)
        features = [_feature(site) for site in cards.sites.values()]
        return SiteMap("FeatureCollection", cards.id, cards.name, digest, cards.credit, features)

    async def owned_cards(self, player: str, set_id: str) -> list[OwnedCard]:
        """The base cards, then the collected ones, oldest first (F14)."""
        digest, cards = await self.current(set_id, even_retired=True)
        entries = await self._ledger.read_all(player_stream(player))
        if not entries:
            # An erased player's check-ins stay, so only an id with none can be unknown.
            await self._players.public(player)
        owned = {
            card: OwnedCard(card, "base", None, None, None, None, digest, True)
            for card in cards.base
        }
        revoked = (await self._rulings.in_force()).revoked.get(player, 0) if entries else 0
        for stored in entries:
            with noticing_damage(stored.sealed.stream):
                entry = collection.decode_entry(stored.sealed.body)
            for grant in (event for event in entry.events if event.set == set_id):
                for card in grant.cards:
                    playable = card in cards.cards
                    content = digest if playable else grant.content
                    collected = OwnedCard(
                        card=card,
                        source="check_in",
                        site=grant.site,
                        at=entry.at,
                        seq=entry.seq,
                        hash=stored.sealed.hash,
                        content=content,
                        playable=playable and entry.seq > revoked,
                        revoked=entry.seq <= revoked,
                    )
                    owned.setdefault(card, collected)
        return list(owned.values())


def _feature(site: FlorenceSite) -> SiteFeature:
    point = SitePoint("Point", [site.lon_e7 / E7, site.lat_e7 / E7])
    properties = SiteProperties(site.id, site.name, site.radius_m, site.cards)
    return SiteFeature("Feature", site.id, point, properties)
