"""A player's stream: the visits that granted cards."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import msgspec

from podium.domain.ledger.entry import Entry, Head, Sealed, Stamp, next_entry, player_stream, seal
from podium.domain.matches.chance import check_entropy
from podium.domain.matches.commands import Command
from podium.domain.matches.export import CollectionExport, GrantedCard, Proof
from podium.domain.matches.game import Grant, GrantRef
from podium.domain.records import JsonObject, Record, Tagged
from podium.domain.refusals import AgainstRules, Malformed, NotFound

MAX_ACCURACY_M = 100


class Site(Protocol):
    @property
    def radius_m(self) -> int: ...
    @property
    def cards(self) -> Sequence[str]: ...


class CardMap(Protocol):
    """What collecting needs of a prepared card set."""

    @property
    def id(self) -> str: ...
    @property
    def sites(self) -> Mapping[str, Site]: ...


class CheckIn(Command, frozen=True, tag="check_in"):
    content: str
    site: str
    distance_m: int
    accuracy_m: int


class Publish(Tagged, frozen=True, tag="publish"):
    """Grants the cards of a discreet check-in, which was judged when it was made (F16)."""

    content: str
    site: str


class CardsGranted(Tagged, frozen=True, tag="cards.granted"):
    """The cards that a check-in added to a collection."""

    set: str
    content: str
    site: str
    cards: tuple[str, ...]


CollectionEntry = Entry[CheckIn | Publish, CardsGranted]
decode_entry = msgspec.json.Decoder(CollectionEntry).decode


class Collection(Record, frozen=True):
    player: str
    head: Head
    grants: tuple[Grant, ...] = ()

    def cards(self) -> tuple[GrantedCard, ...]:
        return tuple(
            GrantedCard(grant.set, card, grant.entry.seq)
            for grant in self.grants
            for card in grant.cards
        )


def empty_collection(player: str) -> Collection:
    return Collection(player, Head(player_stream(player)))


def check_in(
    collection: Collection, card_map: CardMap, command: CheckIn, stamp: Stamp
) -> tuple[CollectionEntry, Sealed] | None:
    """The entry that grants the site's cards, or None if the player has them all (F11, F13)."""
    site = site_of(card_map, command.site)
    check_entropy(command.entropy or "")
    if command.distance_m < 0 or command.accuracy_m < 0:
        raise Malformed("A distance or an accuracy cannot be negative.")
    check_fix(site, command.distance_m, command.accuracy_m)
    return _grant(collection, card_map, collection.player, command, stamp)


def publish(
    collection: Collection, card_map: CardMap, actor: str, command: Publish, stamp: Stamp
) -> tuple[CollectionEntry, Sealed] | None:
    """As `check_in`, for a discreet visit. The engine is the actor in the daily batch (F16)."""
    return _grant(collection, card_map, actor, command, stamp)


def _grant(
    collection: Collection, card_map: CardMap, actor: str, command: CheckIn | Publish, stamp: Stamp
) -> tuple[CollectionEntry, Sealed] | None:
    site = site_of(card_map, command.site)
    owned = {granted.card for granted in collection.cards() if granted.set == card_map.id}
    cards = tuple(card for card in site.cards if card not in owned)
    if not cards:
        return None
    granted = CardsGranted(card_map.id, command.content, command.site, cards)
    entry = next_entry(collection.head, actor, command, [granted], stamp)
    return entry, seal(collection.head, entry)


def site_of(card_map: CardMap, site_id: str) -> Site:
    if (site := card_map.sites.get(site_id)) is None:
        raise no_such_site(card_map, site_id)
    return site


def no_such_site(card_map: CardMap, site: str) -> NotFound:
    return NotFound(f"The set {card_map.id!r} has no site {site!r:.80}.")


def check_fix(site: Site, distance_m: float, accuracy_m: float) -> None:
    if distance_m > site.radius_m:
        metres = max(int(distance_m), site.radius_m + 1)
        far = metres >= max(10_000, 2 * site.radius_m)
        shown = f"{metres / 1000:,.0f} km" if far else f"{metres:,} m"
        detail = f"You are {shown} from the site: come within {site.radius_m} m."
        raise AgainstRules("too_far", detail, distance_m=int(distance_m))
    if accuracy_m > MAX_ACCURACY_M:
        detail = f"Your position must be accurate to {MAX_ACCURACY_M} m: wait for a better fix."
        raise AgainstRules("inaccurate", detail, distance_m=int(distance_m))


def apply(collection: Collection, entry: CollectionEntry, entry_hash: str) -> Collection:
    source = GrantRef(entry.stream, entry.seq, entry_hash)
    grants = tuple(Grant(event.set, event.cards, source) for event in entry.events)
    head = Head(entry.stream, entry.seq, entry_hash, entry.at)
    return Collection(collection.player, head, collection.grants + grants)


def replay(player: str, entries: Sequence[Sealed]) -> Collection:
    collection = empty_collection(player)
    for sealed in entries:
        collection = apply(collection, decode_entry(sealed.body), sealed.hash)
    return collection


def export_collection(
    player: str,
    entries: Sequence[Sealed],
    content: Mapping[str, JsonObject],
    proof: Proof | None = None,
) -> CollectionExport:
    cards = replay(player, entries).cards()
    shown = tuple(entry.with_hash() for entry in entries)
    if any(isinstance(decode_entry(entry.body).command, Publish) for entry in entries):
        return CollectionExport("podium-collection/2", player, cards, content, shown, proof)
    return CollectionExport("podium-collection/1", player, cards, content, shown, proof)
