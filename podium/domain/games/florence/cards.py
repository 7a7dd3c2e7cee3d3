"""A city's card set: its document, the checks on it (F1), and the form that the rules use."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from podium.domain.ledger.content import ContentKind
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.refusals import BadContent

BASE_CARDS = 40
MAX_CARDS = 1_000
MAX_SITES = 1_000
MAX_RADIUS_M = 10_000

JOLLY = "jolly"
VIOLET = "violet"
AGES = ("yellow", "red", "green", "blue")
VALUES = {"character": (7, 10), "place": (4, 6), "symbol": (1, 3)}

_E7 = 10**7

Name = Annotated[str, Meta(min_length=1, max_length=120)]
Word = Annotated[str, Meta(max_length=64)]
Prose = Annotated[str, Meta(max_length=2_000)]


class FlorenceCard(Record, frozen=True):
    """A character, place, symbol or jolly. Every player owns the `base` cards."""

    id: Id
    name: Name
    # The types are plain and checked later, so that a mistake is reported with its card's id.
    category: Word
    value: int
    color: Word
    theme: Word | None = None
    base: bool = False
    text: Prose = ""


class FlorenceSite(Record, frozen=True):
    """A place where cards are collected. Coordinates are degrees times 10,000,000."""

    id: Id
    name: Name
    lat_e7: int
    lon_e7: int
    radius_m: int
    cards: Annotated[tuple[Id, ...], Meta(max_length=MAX_CARDS)]


class FlorenceCardsDocument(Record, frozen=True):
    """A city's cards, and the places that hold them."""

    id: Id
    cards: Annotated[tuple[FlorenceCard, ...], Meta(max_length=MAX_CARDS)]
    sites: Annotated[tuple[FlorenceSite, ...], Meta(max_length=MAX_SITES)] = ()
    name: Name | None = None
    credit: Prose = ""


@dataclass(frozen=True, slots=True)
class CardSet:
    id: str
    name: str
    credit: str
    cards: Mapping[str, FlorenceCard]
    sites: Mapping[str, FlorenceSite]
    base: tuple[str, ...]

    def is_collectible(self, card: str) -> bool:
        return card in self.cards and not self.cards[card].base

    def pool(self, collected: Iterable[str]) -> tuple[str, ...]:
        """The cards that a deck is drawn from, in the order that draws index (F3)."""
        return tuple(sorted((*self.base, *collected)))


def prepare(document: FlorenceCardsDocument) -> CardSet:
    _check_once_each("The set has the card", (card.id for card in document.cards))
    _check_once_each("The set has the site", (site.id for site in document.sites))
    card_set = CardSet(
        id=document.id,
        name=document.name or document.id,
        credit=document.credit,
        cards={card.id: card for card in document.cards},
        sites={site.id: site for site in document.sites},
        base=tuple(card.id for card in document.cards if card.base),
    )
    _check_name("The set", card_set.name)
    for card in document.cards:
        _check_card(card)
    if len(card_set.base) != BASE_CARDS:
        raise BadContent(f"A set needs {BASE_CARDS} base cards, not {len(card_set.base)} (F2).")
    for site in document.sites:
        _check_site(site, card_set)
    held = {card for site in document.sites for card in site.cards}
    for card in document.cards:
        if not card.base and card.id not in held:
            raise BadContent(f"Card {card.id!r} is not a base card, and no site holds it.")
    return card_set


def _check_card(card: FlorenceCard) -> None:
    _check_name(f"Card {card.id!r}", card.name)
    if mistake := _breach_of_f1(card):
        raise BadContent(f"Card {card.id!r}: {mistake} (F1).")


def _breach_of_f1(card: FlorenceCard) -> str | None:
    if card.category == JOLLY:
        proper = card.color == VIOLET and card.value == 0 and not card.theme
        return None if proper else "a jolly must be violet, with value 0 and no theme"
    if card.category not in VALUES:
        return f"the category is {', '.join(VALUES)} or {JOLLY}, not {card.category!r}"
    least, most = VALUES[card.category]
    if not least <= card.value <= most:
        return f"a {card.category} has a value from {least} to {most}, not {card.value}"
    if card.color not in AGES:
        return f"the color of a {card.category} is one of {', '.join(AGES)}, not {card.color!r}"
    return None if card.theme else f"a {card.category} needs a theme"


def _check_site(site: FlorenceSite, card_set: CardSet) -> None:
    where = f"Site {site.id!r}"
    _check_name(where, site.name)
    for field, value, least, most in (
        ("lat_e7", site.lat_e7, -90 * _E7, 90 * _E7),
        ("lon_e7", site.lon_e7, -180 * _E7, 180 * _E7),
        ("radius_m", site.radius_m, 1, MAX_RADIUS_M),
    ):
        if not least <= value <= most:
            raise BadContent(f"{where}: `{field}` is from {least} to {most}, not {value}.")
    _check_once_each(f"{where} holds the card", site.cards)
    for card in site.cards:
        if card not in card_set.cards:
            raise BadContent(f"{where} holds the card {card!r}, which the set does not have.")
        if card_set.cards[card].base:
            raise BadContent(f"{where} holds the base card {card!r}, which everyone has already.")


def _check_once_each(what: str, ids: Iterable[str]) -> None:
    for repeated, count in Counter(ids).items():
        if count > 1:
            raise BadContent(f"{what} {repeated!r} more than once.")


def _check_name(whose: str, name: str) -> None:
    # Names are printed in terminals and logs.
    if any(unicodedata.category(character) == "Cc" for character in name):
        raise BadContent(f"{whose} has a control character in its `name`.")


CARDS = ContentKind("cards", FlorenceCardsDocument, prepare)
