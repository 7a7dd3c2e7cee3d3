import csv
import json
from collections import Counter, defaultdict
from decimal import Decimal
from statistics import fmean

import pytest
from msgspec.structs import replace

from podium.domain.games.florence.cards import AGES, CARDS, MAX_CARDS
from podium.domain.refusals import BadContent
from tests.support.florence import COLLECTIBLE, FLORENCE, florence_document
from tests.support.public_data import public_file

BASE = [FLORENCE.cards[card] for card in FLORENCE.base]
EXTRA = [FLORENCE.cards[card] for card in COLLECTIBLE]


def edited(part, item_id, **fields):
    document = florence_document()
    next(item for item in document[part] if item["id"] == item_id).update(fields)
    return document


def refusal(document):
    with pytest.raises(BadContent) as raised:
        CARDS.load(document)
    return raised.value.detail


@pytest.mark.parametrize(
    ("card", "fields"),
    [
        ("dante", {"value": 6}),
        ("dante", {"value": 11}),
        ("casa-di-dante", {"value": 3}),
        ("casa-di-dante", {"value": 7}),
        ("giglio", {"value": 0}),
        ("giglio", {"value": 4}),
        ("dante", {"category": "poet"}),
        ("dante", {"color": "violet"}),
        ("beatrice", {"color": "pink"}),
        ("dante", {"theme": None}),
        ("jolly-sole", {"color": "red"}),
        ("jolly-sole", {"value": 1}),
        ("jolly-sole", {"theme": "dante"}),
    ],
)
def test_f1_a_card_that_breaks_it_is_refused_by_name(card, fields):
    detail = refusal(edited("cards", card, **fields))
    assert repr(card) in detail
    assert "F1" in detail


def test_f2_the_base_cards_are_three_themes_to_an_age_and_four_jollies():
    themes = defaultdict(list)
    for card in BASE:
        themes[card.color, card.theme].append(card.category)
    assert themes.pop(("violet", None)) == ["jolly"] * 4
    assert list(themes.values()) == [["character", "place", "symbol"]] * 12
    assert Counter(color for color, _ in themes) == dict.fromkeys(AGES, 3)
    assert [card.name for card in BASE if card.theme == "dante"] == [
        "Dante Alighieri",
        "Casa di Dante",
        "Divina Commedia",
    ]


def test_f2_the_map_holds_better_cards_of_old_and_new_themes():
    assert len(FLORENCE.sites) >= 20
    assert len(EXTRA) >= 48
    assert fmean(c.value for c in EXTRA if c.theme) > fmean(c.value for c in BASE if c.theme)
    old, new = ({card.theme for card in cards if card.theme} for cards in (BASE, EXTRA))
    assert new & old
    assert new - old


def test_f2_the_best_cards_lie_away_from_the_crowds():
    with_a_ten = {
        site.id
        for site in FLORENCE.sites.values()
        if any(FLORENCE.cards[card].value == 10 for card in site.cards)
    }
    assert {"fiesole", "parco-delle-cascine", "san-miniato-al-monte"} <= with_a_ten
    assert not with_a_ten & {"baptistery", "uffizi", "ponte-vecchio", "palazzo-vecchio"}


def test_every_theme_can_make_a_trio_and_every_site_mixes_ages():
    assert min(Counter(card.theme for card in BASE + EXTRA).values()) >= 3
    for site in FLORENCE.sites.values():
        assert len({FLORENCE.cards[card].color for card in site.cards} & set(AGES)) > 1, site.id


def test_every_released_card_is_still_at_its_site_with_its_value_and_color(release):
    [seed] = release.folder.glob("venv/lib/*/site-packages/podium/seeds/florence/cards/*.json")
    released = CARDS.load(json.loads(seed.read_bytes()))
    assert len(released.cards) == 121
    for card in released.cards.values():
        today = FLORENCE.cards[card.id]
        assert replace(today, theme=card.theme, text=card.text) == card
    for site in released.sites.values():
        assert set(site.cards) < set(FLORENCE.sites[site.id].cards)


def test_every_card_has_its_own_sentence():
    texts = {card.text for card in BASE + EXTRA if card.text.endswith(".")}
    assert len(texts) == len(FLORENCE.cards)


def test_the_sites_are_at_the_published_coordinates_and_credit_them():
    with public_file("data/florence-places.csv").open(encoding="utf-8") as file:
        published = {
            (Decimal(row["lat"]) * 10**7, Decimal(row["lon"]) * 10**7)
            for row in csv.DictReader(file)
        }
    assert {(site.lat_e7, site.lon_e7) for site in FLORENCE.sites.values()} <= published
    assert "OpenStreetMap contributors" in FLORENCE.credit


@pytest.mark.parametrize(
    ("part", "item", "fields", "message"),
    [
        ("cards", "giotto", {"id": "dante"}, "card 'dante' more than once"),
        ("cards", "giotto", {"base": False}, "40 base cards, not 39"),
        ("cards", "beatrice", {"base": True}, "40 base cards, not 41"),
        ("cards", "dante", {"name": "\x1b[2J"}, "'dante' has a control character"),
        ("cards", "dante", {"value": "9"}, "$.cards[0].value"),
        ("cards", "dante", {"colour": "red"}, "unknown field `colour`"),
        ("sites", "uffizi", {"id": "bargello"}, "site 'bargello' more than once"),
        ("sites", "uffizi", {"cards": ["nobody"]}, "'uffizi' holds the card 'nobody'"),
        ("sites", "uffizi", {"cards": ["dante"]}, "'uffizi' holds the base card 'dante'"),
        ("sites", "uffizi", {"cards": ["florin"] * 2}, "card 'florin' more than once"),
        ("sites", "casa-di-dante", {"cards": []}, "'beatrice' is not a base card, and no site"),
        ("sites", "uffizi", {"lat_e7": 900_000_001}, "'uffizi': `lat_e7`"),
        ("sites", "uffizi", {"lon_e7": -1_800_000_001}, "'uffizi': `lon_e7`"),
        ("sites", "uffizi", {"lat_e7": 43.768}, "lat_e7"),
        ("sites", "uffizi", {"radius_m": 0}, "'uffizi': `radius_m`"),
        ("sites", "uffizi", {"radius_m": 10_001}, "'uffizi': `radius_m`"),
    ],
)
def test_an_unplayable_set_is_refused_with_its_mistake(part, item, fields, message):
    assert message in refusal(edited(part, item, **fields))


def test_a_set_has_a_limited_number_of_cards():
    document = florence_document()
    document["cards"] *= 9
    assert f"length <= {MAX_CARDS}" in refusal(document)


def test_another_city_needs_only_the_essentials():
    jollies = [
        {"id": f"j{n}", "name": "Jolly", "category": "jolly", "value": 0, "color": "violet"}
        for n in range(41, 0, -1)
    ]
    site = {"name": "Opera", "lat_e7": -338567844, "lon_e7": 1512152967, "radius_m": 200}
    sydney = CARDS.load(
        {
            "id": "sydney",
            "cards": [jollies[0], *({**jolly, "base": True} for jolly in jollies[1:])],
            "sites": [{"id": name, "cards": ["j41"], **site} for name in ("opera", "quay")],
        }
    )
    assert sydney.name == "sydney"
    assert list(sydney.cards) == [jolly["id"] for jolly in jollies]
    assert sydney.sites["quay"].cards == ("j41",)
