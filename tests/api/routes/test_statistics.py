import uuid

from podium.domain.rulings.rulings import CardsRevoked, MatchVoided
from tests.support.charts import beaten, make_ruling
from tests.support.clients import ok, refused
from tests.support.collecting import podium
from tests.support.docs import run_page
from tests.support.public_log import finished


def test_ratings_and_records_follow_the_matches_and_forget_a_void_one(common_service, ada, bea):
    def ratings(**params):
        page = ok(ada.get(f"/v1/players/{ada.id}/ratings", params=params))
        return [(each["match"], each["place"], each["change"]) for each in page["items"]], page

    def record(one, other, **params):
        found = ok(ada.get(f"/v1/players/{one.id}/versus/{other.id}", params=params))
        return [found[name] for name in ("matches", "wins", "losses", "draws")]

    assert (ratings()[0], record(ada, bea)) == ([], [0, 0, 0, 0])
    won, lost = beaten(ada, bea), beaten(bea, ada)
    finished(ada, bea, "florence")
    [(newest, place, change)], page = ratings(game="pig", limit=1)
    assert (newest, place, page["items"][0]["rating"]) == (lost["id"], 2, 1083 + change)
    assert ratings(cursor=page["next"])[0] == [(won["id"], 1, 83)]
    assert ratings(game="florence")[0] == []
    assert (record(ada, bea), record(bea, ada)) == ([3, 2, 1, 0], [3, 1, 2, 0])
    assert record(ada, bea, game="pig") == record(ada, bea, charted=True) == [2, 1, 1, 0]

    make_ruling(common_service, MatchVoided(won["id"], "fault"))
    assert (ratings()[0], record(ada, bea)) == ([(lost["id"], 2, -44)], [2, 1, 1, 0])
    [row] = ok(ada.get("/v1/charts/pig", params={"around": ada.id, "limit": 1}))["items"]
    assert [place["match"] for place in ok(ada.get(row["podiums"]))["items"]] == [lost["id"]]
    places = ok(ada.get(f"/v1/players/{ada.id}/podiums"))["items"]
    assert [place["match"] for place in places if place.get("void")] == [won["id"]]


def test_a_card_counts_from_its_publication_to_its_revocation(common_service, ada):
    site = ok(ada.get("/v1/sites"))["features"][-1]
    lon, lat = site["geometry"]["coordinates"]

    def holders():
        return ok(ada.get(f"/v1/cards/{site['properties']['cards'][0]}"))["holders"]

    others = holders()
    fix = {"site": site["id"], "lat": lat, "lon": lon, "accuracy_m": 5, "discreet": True}
    ok(ada.post("/v1/check-ins", json=fix))
    assert holders() == others
    ok(ada.post("/v1/me/pending-cards/publish"))
    assert holders() == others + 1
    common_service.sql("delete from card_holders where player = $1", ada.id)
    assert holders() == others
    assert podium("rebuild", service=common_service).exit_code == 0
    assert holders() == others + 1
    make_ruling(common_service, CardsRevoked(ada.id, 1, "cheating"))
    assert holders() == others
    assert podium("rebuild", service=common_service).exit_code == 0
    assert holders() == others


def test_a_prefix_finds_names_as_they_can_be_typed(node, stranger):
    def found(prefix, **params):
        page = ok(stranger.get("/v1/players", params={"prefix": tag + prefix, **params}))
        return [player["name"].removeprefix(tag) for player in page["items"]], page["next"]

    tag = f"{uuid.uuid4().hex[:8]} "
    players = [node.register(tag + name) for name in ("O'Brien", "İnek", "100%", "10 a", "😀")]
    assert found("o\u2019b")[0] == ["O'Brien"]
    assert (found("in")[0], found("10%")[0], found("1_")[0]) == (["İnek"], [], [])
    first, cursor = found("", limit=3)
    assert (first, found("", cursor=cursor)) == (
        ["10 a", "100%", "İnek"],
        (["O'Brien", "😀"], None),
    )
    ok(players[0].patch("/v1/me", json={"name": f"{tag}Inca"}))
    assert (found("o")[0], found("IN")[0]) == ([], ["Inca", "İnek"])


def test_what_is_not_there_or_makes_no_sense_is_refused(ada):
    me = f"/v1/players/{ada.id}"
    missing = ("/v1/players/x/ratings", f"{me}/versus/x", "/v1/cards/x")
    assert {refused(ada.get(path)) for path in missing} == {(404, "not_found")}
    queries = ("", "prefix=%20", "prefix=a&name=a", "prefix=a&cursor=x")
    senseless = (f"{me}/versus/{ada.id}", *(f"/v1/players?{query}" for query in queries))
    assert {refused(ada.get(path)) for path in senseless} == {(400, "malformed")}


def test_the_statistics_page_runs(common_service, node):
    assert '"holders"' in run_page("docs/statistics.md", common_service, node)
