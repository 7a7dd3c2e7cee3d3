"""Sites, check-ins and cards."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from podium.domain.matches.export import GrantedCard
from podium.domain.records import Record
from podium.domain.shapes import Instant


class SitePoint(Record, frozen=True):
    """`coordinates` is the longitude, then the latitude."""

    type: Literal["Point"]
    coordinates: Annotated[list[float], Meta(min_length=2, max_length=2)]


class SiteProperties(Record, frozen=True):
    """How near to come to a site, and the cards that it grants."""

    id: str
    name: str
    radius_m: int
    cards: tuple[str, ...]


class SiteFeature(Record, frozen=True):
    """A place to check in at, as a GeoJSON feature."""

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
    for a card that today's version no longer has, and for one that a ruling has `revoked`. After a
    discreet check-in, `at` is when the card was published.
    """

    card: str
    source: Literal["base", "check_in"]
    site: str | None
    at: Instant | None
    seq: int | None
    hash: str | None
    content: str
    playable: bool
    revoked: bool = False


class CheckedIn(Record, frozen=True):
    """`granted` has the ids of the new cards: none on a repeat visit.

    `publish_at` is there if those cards are pending, and says when they enter the ledger.
    """

    granted: tuple[str, ...]
    position: int
    publish_at: Instant | UnsetType = UNSET


class PendingCard(Record, frozen=True):
    """A card that only its owner can see. It enters the ledger in the batch at `publish_at`.

    `content` is the digest of a version of the set that describes the card.
    """

    set: str
    card: str
    site: str
    content: str
    publish_at: Instant


class PublishedCards(Record, frozen=True):
    """The cards that entered the ledger: none if nothing was waiting."""

    granted: tuple[GrantedCard, ...]
    position: int
