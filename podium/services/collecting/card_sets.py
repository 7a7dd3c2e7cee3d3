"""The card sets that players collect from, their maps, and what each player owns of them."""

from typing import Annotated, Literal

from msgspec import Meta

from podium.domain.collecting import collection
from podium.domain.collecting.visits import E7
from podium.domain.games.florence.cards import CARDS, CardSet, FlorenceSite
from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.ledger.entry import player_stream
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.services.core import Core
from podium.services.shapes import Instant

DEFAULT_SET = "florence"

SetId = Annotated[Id, Meta(description="The id of a card set.")]


class SitePoint(Record, frozen=True):
    """`coordinates` is the longitude, then the latitude."""

    type: Literal["Point"]
    coordinates: Annotated[list[float], Meta(min_length=2, max_length=2)]


class SiteProperties(Record, frozen=True):
    id: str
    name: str
    radius_m: int
    cards: tuple[str, ...]


class SiteFeature(Record, frozen=True):
    type: Literal["Feature"]
    id: str
    geometry: SitePoint
    properties: SiteProperties


class SiteMap(Record, frozen=True):
    """A GeoJSON FeatureCollection. Show `credit` with it; `content` is the card set's digest."""

    type: Literal["FeatureCollection"]
    set: str
    name: str
    content: str
    credit: str
    features: list[SiteFeature]


class OwnedCard(Record, frozen=True):
    """A card, and where it came from. `site`, `at`, `seq` and `hash` are null for a base card.

    `content` is the digest of a version of the set that describes the card. `playable` is false
    for a card that today's version no longer has.
    """

    card: str
    source: Literal["base", "check_in"]
    site: str | None
    at: Instant | None
    seq: int | None
    hash: str | None
    content: str
    playable: bool


async def current_set(core: Core, set_id: str) -> tuple[str, CardSet]:
    """The digest that the id means today, and that card set."""
    digest = await core.content.digest_of(FLORENCE.id, CARDS.name, set_id)
    prepared = await core.content.prepared(core.registry.newest[FLORENCE.id], {CARDS.name: digest})
    return digest, prepared[CARDS.name]


async def site_map(core: Core, set_id: str) -> SiteMap:
    digest, cards = await current_set(core, set_id)
    features = [_feature(site) for site in cards.sites.values()]
    return SiteMap("FeatureCollection", cards.id, cards.name, digest, cards.credit, features)


def _feature(site: FlorenceSite) -> SiteFeature:
    point = SitePoint("Point", [site.lon_e7 / E7, site.lat_e7 / E7])
    properties = SiteProperties(site.id, site.name, site.radius_m, site.cards)
    return SiteFeature("Feature", site.id, point, properties)


async def owned_cards(core: Core, player: str, set_id: str) -> list[OwnedCard]:
    """The base cards, then the collected ones, oldest first (F14)."""
    digest, cards = await current_set(core, set_id)
    entries = await core.ledger.read_all(player_stream(player))
    if not entries:
        # An erased player's check-ins stay, as the ledger does; only a stranger to both is unknown.
        await core.players.public(player)
    owned = {
        card: OwnedCard(card, "base", None, None, None, None, digest, True) for card in cards.base
    }
    for stored in entries:
        entry = collection.decode_entry(stored.sealed.body)
        for grant in (event for event in entry.events if event.set == set_id):
            origin = (grant.site, entry.at, entry.seq, stored.sealed.hash)
            for card in grant.cards:
                playable = card in cards.cards
                content = digest if playable else grant.content
                owned.setdefault(card, OwnedCard(card, "check_in", *origin, content, playable))
    return list(owned.values())
