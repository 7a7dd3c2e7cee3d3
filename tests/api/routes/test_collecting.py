import hashlib
import json
from functools import partial

import pytest

from tests.support.bursts import at_once
from tests.support.clients import ME, invite, ok, play, refused
from tests.support.collecting import at, check_in, podium, saved
from tests.support.docs import run_page
from tests.support.florence import DIGEST, FLORENCE

DANTE = "casa-di-dante"
DANTES_CARDS = list(FLORENCE.sites[DANTE].cards)
FAR_APART = ("fiesole", "parco-delle-cascine")


def collection(player, **params):
    return ok(player.get(f"/v1/players/{player.id}/collection", params=params))


def entries(player):
    return ok(player.get(f"/v1/players/{player.id}/collection/export"))["entries"]


def turn_back_the_clock(service, player, seconds):
    query = "update last_visits set at = at - make_interval(secs => $2) where player = $1"
    service.sql(query, player.id, seconds)


def check_in_at_once(player, nodes, bodies, key=None):
    clients = [player.via(nodes[number % len(nodes)]) for number in range(len(bodies))]
    pairs = zip(clients, bodies, strict=True)
    return at_once(partial(check_in, client, body, key) for client, body in pairs)


def test_the_map_is_geojson_with_its_credit(stranger):
    found = ok(stranger.get("/v1/sites"))
    assert (found["type"], found["content"]) == ("FeatureCollection", DIGEST)
    assert "OpenStreetMap" in found["credit"]
    features = {feature["id"]: feature for feature in found["features"]}
    assert features.keys() == FLORENCE.sites.keys()
    assert features[DANTE] == {
        "type": "Feature",
        "id": DANTE,
        "geometry": {"type": "Point", "coordinates": [11.25699, 43.77092]},
        "properties": {"id": DANTE, "name": "Casa di Dante", "radius_m": 75, "cards": DANTES_CARDS},
    }


def test_f11_a_site_grants_its_cards_once(ada):
    first = ok(check_in(ada, at(DANTE)))
    assert first["granted"] == DANTES_CARDS
    assert ok(check_in(ada, at(DANTE))) == {"granted": [], "position": first["position"]}
    assert len(entries(ada)) == 1


def test_f11_the_phone_must_be_near_enough_and_sure_enough(ada):
    # Here a ten-thousandth of a degree of latitude is 11.11 m.
    far = check_in(ada, at(DANTE, lat=43.77160))
    assert (*refused(far), far.json()["distance_m"]) == (422, "too_far", 75)
    assert far.json()["detail"] == "You are 76 m from the site: come within 75 m."
    assert "swapped" not in far.json()["detail"]
    from_london = check_in(ada, at(DANTE, lat=51.5072, lon=-0.1276)).json()["detail"]
    assert from_london == "You are 1,210 km from the site: come within 75 m."
    assert refused(check_in(ada, at(DANTE, accuracy_m=100.5))) == (422, "inaccurate")
    assert ok(check_in(ada, at(DANTE, lat=43.77159, accuracy_m=100)))["granted"]


def test_f12_a_journey_takes_time(common_service, ada):
    ok(check_in(ada, at(DANTE)))
    hasty = check_in(ada, at("fiesole"))
    assert refused(hasty) == (422, "too_fast")
    wait = hasty.json()["retry_after_s"]
    assert 0 < wait <= 161
    assert hasty.headers["retry-after"] == str(wait)
    turn_back_the_clock(common_service, ada, wait)
    assert ok(check_in(ada, at("fiesole")))["granted"]


def test_f12_a_repeat_visit_is_the_last_visit_too(common_service, ada):
    ok(check_in(ada, at(DANTE)))
    turn_back_the_clock(common_service, ada, 3600)
    assert ok(check_in(ada, at(DANTE)))["granted"] == []
    assert refused(check_in(ada, at("fiesole"))) == (422, "too_fast")


def test_f12_two_far_apart_at_once_cannot_both_pass(node, other_node):
    for _ in range(5):
        replies = check_in_at_once(
            node.register(), [node, other_node], [at(site) for site in FAR_APART]
        )
        assert sorted(reply.json().get("code", "ok") for reply in replies) == ["ok", "too_fast"]


def test_twenty_at_once_over_two_nodes_grant_once(node, other_node, ada):
    granted = [
        ok(reply)["granted"]
        for reply in check_in_at_once(ada, [node, other_node], [at(DANTE)] * 20)
    ]
    assert sorted(granted) == [[]] * 19 + [DANTES_CARDS]
    assert len(entries(ada)) == 1


def test_a_repeated_key_gets_the_first_reply(common_service, node, other_node, ada):
    assert refused(check_in(ada, at(DANTE, accuracy_m=500), "k")) == (422, "inaccurate")
    replies = [
        ok(reply) for reply in check_in_at_once(ada, [node, other_node], [at(DANTE)] * 6, "k")
    ]
    assert replies == [replies[0] | {"granted": DANTES_CARDS}] * 6
    moved = check_in(ada, at(DANTE, lat=43.770921), "k")
    assert refused(moved) == (422, "idempotency_key_reused")
    turn_back_the_clock(common_service, ada, 3600)
    ok(check_in(ada, at("fiesole")))
    assert ok(check_in(ada, at(DANTE), "k")) == replies[0]


def test_a_key_that_made_a_match_cannot_check_in(ada):
    body = {"game": "pig", "seats": [ME, {"type": "open"}]}
    ok(ada.post("/v1/matches", json=body, headers={"Idempotency-Key": "k"}), 201)
    assert refused(check_in(ada, at(DANTE), "k")) == (422, "idempotency_key_reused")


def test_f13_coordinates_are_kept_nowhere(common_service, node, ada, bea):
    body = at(DANTE, lat=43.7711357, lon=11.2568642, accuracy_m=12.9, set="florence", entropy="hi")
    for player in (ada, bea):
        ok(check_in(player, body, "k"))
    [entry] = entries(ada)
    facts = {"content": DIGEST, "site": DANTE, "distance_m": 26, "accuracy_m": 12}
    assert entry["command"] == {"type": "check_in", "entropy": "hi", **facts}
    tables = ("entries", "last_visits", "idempotency")
    stored = [common_service.sql(f"select t::text from {table} t") for table in tables]
    for digits in ("7711357", "2568642"):
        assert digits not in f"{stored}{node.output()}"

    query = "select request_hash from idempotency where player = any ($1)"
    hashes = {row[0] for row in common_service.sql(query, [ada.id, bea.id])}
    plain = json.dumps(["/v1/check-ins", body], sort_keys=True, separators=(",", ":"))
    assert len(hashes - {hashlib.sha256(plain.encode()).digest()}) == 2


def test_f13_erasing_a_player_takes_the_last_visit_and_leaves_the_entry(
    common_service, ada, stranger
):
    ok(check_in(ada, at(DANTE)))
    visit = ("select 1 from last_visits where player = $1", ada.id)
    assert common_service.sql(*visit)
    common_service.sql("delete from players where id = $1", ada.id)
    assert not common_service.sql(*visit)
    assert len(ok(stranger.get(f"/v1/players/{ada.id}/collection"))["items"]) == 45
    assert check_in(ada, at(DANTE)).status_code == 401


def test_f14_every_card_shows_where_it_came_from(ada):
    ok(check_in(ada, at(DANTE)))
    ok(check_in(ada, at("badia-fiorentina")))
    ok(check_in(ada, at("bargello")))
    ok(check_in(ada, at("palazzo-vecchio")))
    page = collection(ada)
    base, collected = page["items"][:40], page["items"][40:]
    assert page["next"] is None
    assert [(item["card"], item["source"], item["hash"]) for item in base] == [
        (card, "base", None) for card in FLORENCE.base
    ]
    fields = ("card", "source", "site", "at", "seq", "hash")
    assert len(collected) == 19
    assert [tuple(map(item.get, fields)) for item in collected] == [
        (card, "check_in", entry["command"]["site"], entry["at"], entry["seq"], entry["hash"])
        for entry in entries(ada)
        for card in entry["events"][0]["cards"]
    ]
    first = collection(ada, limit=45)
    assert first["items"] + collection(ada, cursor=first["next"])["items"] == page["items"]


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"lat": 91}, 400, "`lat` must be from -90 to 90"),
        ({"lon": -180.5}, 400, "`lon` must be from -180 to 180"),
        ({"lat": "43.77"}, 400, "`$.lat`"),
        ({"lat": None}, 400, "`$.lat`"),
        ({"lat": float("nan")}, 400, "JSON"),
        ({"lon": 10**400}, 400, "`$.lon`"),
        ({"accuracy_m": -1}, 400, "`$.accuracy_m`"),
        ({"accuracy_m": 1e308}, 422, "accurate to 100 m"),
        ({"lat": 11.25699, "lon": 43.77092}, 422, "swapped"),
        ({"lat": 139.7, "lon": 35.7}, 400, "swapped"),
        ({"lat": -43.77092, "lon": -168.74301}, 422, "come within 75 m"),
        ({"site": "atlantis"}, 404, "no site 'atlantis'"),
        ({"set": "atlantis"}, 400, "Choose from"),
        ({"entropy": "a\nb"}, 400, "`entropy`"),
    ],
)
def test_a_bad_check_in_is_told_why_and_leaves_no_visit(ada, change, status, words):
    reply = ada.post("/v1/check-ins", content=json.dumps(at(DANTE) | change))
    assert refused(reply)[0] == status
    assert words in reply.json()["detail"]
    assert ok(check_in(ada, at("fiesole")))["granted"]


def test_strangers_cannot_check_in_and_have_no_collection(stranger):
    assert refused(check_in(stranger, at(DANTE)))[0] == 401
    assert refused(stranger.get("/v1/players/nobody/collection")) == (404, "not_found")


def test_a_match_has_only_the_cards_collected_before_it(tmp_path, ada, bea):
    ok(check_in(ada, at(DANTE)))
    match = bea.do("join", ada.create("florence", [ME, invite(bea)]))
    ok(check_in(bea, at(DANTE)))
    if match["to_act"] == [0]:
        ada.act(match, {"type": "florence.pass"})
    for card in ("beatrice", "stilicho"):
        reply = bea.ask("actions", match, action={"type": "florence.play", "card": card, "cell": 0})
        assert refused(reply) == (422, "illegal_action")
    play(match, [ada, bea])

    def exported():
        return ok(ada.get(f"/v1/matches/{match['id']}/export"))

    before = exported()
    [start] = (entry for entry in before["entries"] if entry["command"]["type"] == "start")
    pools = start["command"]["facts"]["pools"]
    assert [pool["collected"] for pool in pools] == [sorted(DANTES_CARDS), []]

    ok(check_in(ada, at("badia-fiorentina")))
    after = exported()
    assert after["entries"] == before["entries"]
    assert after["collections"][ada.id]["cards"] == before["collections"][ada.id]["cards"]
    verdict = podium("verify", saved(tmp_path, after))
    assert verdict.exit_code == 0, verdict.output
    assert "5 collected cards" in verdict.output


def test_f12_the_speed_is_a_setting(service):
    traveller = service.start_node(checkin_max_speed="1e12").register()
    assert all(ok(check_in(traveller, at(site)))["granted"] for site in FAR_APART)


def test_the_walk_through_ends_with_both_friends_on_the_chart(common_service, node):
    lines = run_page("docs/collecting.md", common_service, node).splitlines()
    assert json.dumps(DANTES_CARDS, separators=(",", ":")) in lines
    assert f"Ada's pool adds: {', '.join(sorted(FLORENCE.sites['casa-di-dante'].cards))}" in lines
    rows = [json.loads(line) for line in lines if line.startswith('{"rank"')]
    assert [(row["name"][:3], row["matches"]) for row in rows] == [("Ada", 1), ("Bea", 1)]
