import gzip
import json
import uuid

import pytest

from podium.domain.games.florence.cards import CARDS
from podium.domain.ledger.canonical import digest
from tests.support import championships
from tests.support.clients import BOT, ME, OPEN, ok
from tests.support.collecting import check_in, city, podium, saved
from tests.support.docs import run_page
from tests.support.service import ROOT

SEEDS = sorted((ROOT / "podium/seeds").glob("*/*/*.json"))
CAMPO = {"site": "campo", "lat": 43.3184, "lon": 11.3316, "accuracy_m": 5}


def checked(path, *options):
    return podium("content", "add", path, "--check", *options)


@pytest.mark.parametrize("path", {path.parent: path for path in SEEDS}.values())
def test_every_kind_is_known_by_its_shape_even_with_a_mistake(tmp_path, path):
    what = f"{path.parent.parent.name} {path.parent.name}"
    assert checked(path).output.startswith(f"Valid: {what} '{path.stem}'")
    faulty = checked(saved(tmp_path, json.loads(path.read_bytes()) | {"colour": 1}))
    assert faulty.exit_code == 1
    assert f"Read as {what}." in faulty.output
    assert "`colour`" in faulty.output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gzip"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = json.dumps(city("siena"), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    path = tmp_path / "SIENA.JSON"
    path.write_bytes(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    assert digest(city("siena")) in checked(path).output


@pytest.mark.parametrize(
    ("document", "options", "words"),
    [
        ([], [], "one JSON object"),
        ({"id": "x"}, [], "Say which: --game formula-elf --kind track;"),
        ({"id": "x"}, ["--game", "Florence"], "missing required field `cards`"),
        ({"type": "FeatureCollection"}, [], "podium track build"),
        (city("x"), ["--game", "chess"], "Choose from"),
        (city("x"), ["--game", "cfr", "--kind", "track"], "Read as cfr track"),
        (city("x") | {"\x1b[2J": 1}, [], "`\\x1b[2J`"),
        (city("x") | {"sites": []}, [], "Card 'palio'"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, document, options, words):
    result = checked(saved(tmp_path, document), *options)
    assert result.exit_code == 1
    assert words in result.output


def test_a_second_city_is_live_at_once_and_replacing_it_spares_old_matches(
    tmp_path, common_service, other_node, ada
):
    siena = city(f"siena-{uuid.uuid4().hex}")
    which = {"set": siena["id"]}

    def add(document):
        return podium("content", "add", saved(tmp_path, document), service=common_service).output

    def collected(**params):
        page = ok(ada.get(f"/v1/players/{ada.id}/collection", params=params))
        return [(item["card"], item["playable"], item["content"]) for item in page["items"][40:]]

    assert add(siena).startswith("Added florence cards")
    assert add(siena).startswith("Unchanged")
    assert [site["id"] for site in ok(ada.get("/v1/sites", params=which))["features"]] == ["campo"]
    assert ok(check_in(ada.via(other_node), CAMPO | which))["granted"] == ["palio"]
    assert collected(**which) == [("palio", True, digest(siena))]
    assert collected() == []
    old = ada.create("florence", [ME, BOT], options=which)

    smaller = siena | {"cards": siena["cards"][:40], "sites": []}
    assert f"Matches made before now keep digest {digest(siena)}" in add(smaller)
    assert collected(**which) == [("palio", False, digest(siena))]
    new = ada.via(other_node).create("florence", [ME, BOT], options=which)
    for match, document, cards in ((old, siena, 1), (new, smaller, 0)):
        assert ada.do("resign", match)["content"] == {"cards": digest(document)}
        export = ok(ada.get(f"/v1/matches/{match['id']}/export"))
        verdict = podium("verify", saved(tmp_path, export))
        assert verdict.exit_code == 0, verdict.output
        assert f"{cards} collected card" in verdict.output


def test_retired_content_is_offered_no_more_and_what_began_with_it_goes_on(
    tmp_path, common_service, ada, bea
):
    siena = city(f"siena-{uuid.uuid4().hex}")
    which = {"set": siena["id"]}

    def content(*arguments):
        return podium("content", *arguments, service=common_service).output

    def status():
        rows = json.loads(content("list", "--game", "Florence", "--json"))
        return next(row["status"] for row in rows if row["id"] == siena["id"])

    content("add", saved(tmp_path, siena))
    assert status() == "added"
    ok(check_in(ada, CAMPO | which))
    running = ada.create("florence", [ME, BOT], options=which)
    cup = championships.enter(ada, "florence", [ME, OPEN], rounds=[{"options": which}])

    assert content("retire", siena["id"]).startswith("Retired florence cards")
    assert status() == "retired"
    assert siena["id"] not in ada.get("/v1/games").text
    new = {"game": "florence", "seats": [ME, BOT], "options": which}
    for reply in (ada.post("/v1/matches", json=new), check_in(bea, CAMPO | which)):
        assert reply.json()["code"] == "unknown_content"
    assert "palio" in ada.get(f"/v1/players/{ada.id}/collection", params=which).text
    assert ada.do("resign", running)["content"] == {"cards": digest(siena)}
    ok(championships.ask(bea, "join", cup))
    assert bea.do("resign", championships.match_of(ada, cup, 0))["options"] == which

    content("retire", siena["id"], "--undo")
    assert ok(check_in(bea, CAMPO | which))["granted"] == ["palio"]
    assert "cannot be retired" in content("retire", "florence")
    assert "Choose from" in content("retire", "nowhere")


@pytest.mark.parametrize("theme", ["Dante", "dante ", "dan\u00a0te", "dante\u200b"])
def test_a_second_spelling_of_a_theme_is_refused_only_when_added(tmp_path, theme):
    document = city("siena")
    document["cards"][0]["theme"] = theme
    assert f"Card 'dante' has the theme {theme!r}" in checked(saved(tmp_path, document)).output
    assert CARDS.load(document).cards["dante"].theme == theme


def test_the_content_page_adds_a_city(common_service, node):
    output = run_page("docs/content.md", common_service, node)
    assert "Added florence cards 'siena'" in output
    assert output.endswith("Piazza del Campo\n")
