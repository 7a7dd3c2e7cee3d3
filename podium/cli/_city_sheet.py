"""Makes a Florence card set from a spreadsheet of places and cards."""

import hashlib
import re
import unicodedata

import msgspec

from podium.cli._sheets import Row, read_rows
from podium.domain.games.florence import cards as florence
from podium.domain.games.florence.cards import FlorenceCard, FlorenceSite
from podium.domain.records import JsonObject
from podium.domain.refusals import Malformed

DEFAULT_RADIUS_M = 75

_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_AN_ID = "up to 64 of A-Z, a-z, 0-9, - and _"
_REQUIRED = ("place", "lat", "lon", "card", "value", "color", "theme")
_HEADINGS = {name: name for name in (*_REQUIRED, "radius", "text", "card id", "place id")} | {
    "site": "place",
    "site id": "place id",
    "latitude": "lat",
    "longitude": "lon",
    "lng": "lon",
    "long": "lon",
    "colour": "color",
    "radius m": "radius",
}


def city_from_sheet(data: bytes, base: JsonObject, set_id: str, name: str | None) -> JsonObject:
    """Each row is one card at one place. The set takes its base cards from `base`."""
    if not _ID.fullmatch(set_id):
        raise Malformed(f"A set's id must be {_AN_ID}, not {set_id!r:.80}.")
    base_cards = {card["id"]: card for card in base["cards"] if card.get("base")}
    cards: dict[str, FlorenceCard] = {}
    sites: dict[str, FlorenceSite] = {}
    site = None
    for row in read_rows(data, _HEADINGS, _REQUIRED):
        site, card = _site(row, sites, site), _card(row)
        if card.id in base_cards:
            raise row.mistake(f"a base card has the id {card.id!r}. Give this one a `card id`")
        if cards.setdefault(card.id, card) != card:
            raise row.mistake(f"a different card above has the id {card.id!r}")
        if card.id in site.cards:
            raise row.mistake(f"{site.name!r} has the card {card.name!r} already")
        site = sites[site.id] = msgspec.structs.replace(site, cards=(*site.cards, card.id))
        if len(site.cards) > florence.MAX_CARDS:
            raise row.mistake(f"a set has at most {florence.MAX_CARDS:,} cards")
    if not cards:
        raise Malformed("The file has no cards below its header.")
    city = {
        "id": set_id,
        "name": name or set_id,
        "cards": [*base_cards.values(), *cards.values()],
        "sites": list(sites.values()),
    }
    return msgspec.json.decode(msgspec.json.encode(city), type=JsonObject)


def id_from(name: str) -> str:
    """The same name always gives the same id, because collections hold cards by id."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    slug = "-".join(words)
    if slug and slug.isascii() and len(slug) <= 64:
        return slug
    return hashlib.sha256(letters.encode(errors="replace")).hexdigest()[:12]


def _site(row: Row, sites: dict[str, FlorenceSite], above: FlorenceSite | None) -> FlorenceSite:
    """A place is described on its first row. Later rows may repeat that, or leave it blank."""
    known = above
    if row.text("place"):
        site_id = _id(row, "place")
        if (known := sites.get(site_id)) is None:
            radius = _radius(row) if row.text("radius") else DEFAULT_RADIUS_M
            lat, lon = _degrees(row, "lat", 90), _degrees(row, "lon", 180)
            return FlorenceSite(site_id, row.text("place"), lat, lon, radius, ())
    if known is None:
        raise row.wrong("place", "a name")
    if (
        (row.text("lat") and _degrees(row, "lat", 90) != known.lat_e7)
        or (row.text("lon") and _degrees(row, "lon", 180) != known.lon_e7)
        or (row.text("radius") and _radius(row) != known.radius_m)
    ):
        raise row.mistake(f"{known.name!r} has another position or radius above")
    return known


def _card(row: Row) -> FlorenceCard:
    card_id, name, text = _id(row, "card"), row.text("card"), row.text("text")
    color, theme = row.text("color").lower(), row.text("theme")
    if color in (florence.VIOLET, florence.JOLLY):
        if theme or (row.text("value") and row.whole_number("value", 0, 10)):
            raise row.mistake("a jolly has no theme, and no value but 0")
        return FlorenceCard(card_id, name, florence.JOLLY, 0, florence.VIOLET, text=text)
    if color not in florence.AGES:
        raise row.wrong("color", f"{', '.join(florence.AGES)} or {florence.VIOLET}")
    if not theme:
        raise row.wrong("theme", "given")
    value = row.whole_number("value", 1, 10)
    [category] = [kind for kind, (least, most) in florence.VALUES.items() if least <= value <= most]
    return FlorenceCard(card_id, name, category, value, color, theme, text=text)


def _id(row: Row, column: str) -> str:
    if not row.text(column):
        raise row.wrong(column, "a name")
    if (given := row.text(f"{column} id")) and not _ID.fullmatch(given):
        raise row.wrong(f"{column} id", _AN_ID)
    return given or id_from(row.text(column))


def _degrees(row: Row, column: str, most: int) -> int:
    return round(row.number(column, -most, most) * 10**7)


def _radius(row: Row) -> int:
    return row.whole_number("radius", 1, florence.MAX_RADIUS_M)
