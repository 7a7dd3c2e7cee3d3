"""Keys, signed commands and fair deals, through the API."""

import json

from tests.support.clients import BOT, ME, OPEN, invite, ok, refused
from tests.support.lobby import ROLL, enter, outcome, own_pool, socket_to, told
from tests.support.signing import Key, register_key, resign, stir
from tests.support.waiting import eventually

BAD = (422, "bad_signature")


def report_of(player, match):
    report = ok(player.get(f"/v1/matches/{match['id']}/audit"))
    assert report["ok"], report["failure"]
    return report["match"]


def export_of(player, match):
    return ok(player.get(f"/v1/matches/{match['id']}/export"))


def test_a_key_is_public_its_label_is_not_and_it_is_retired_for_good(ada, bea):
    key = register_key(ada, label="my phone")
    again = ok(ada.post("/v1/me/keys", json=key.registration(ada.id)), 201)
    assert ok(ada.get(f"/v1/players/{ada.id}/keys"))["items"] == [again]
    assert again["label"] == "my phone"
    assert "my phone" not in bea.get(f"/v1/players/{ada.id}/keys").text
    assert refused(bea.post("/v1/me/keys", json=key.registration(ada.id))) == BAD
    garbled = key.registration(ada.id) | {"label": "\x1b[2J"}
    assert refused(ada.post("/v1/me/keys", json=garbled)) == (400, "malformed")
    identity = {"public_key": "01" + "00" * 31, "proof": "01" + "00" * 63}
    assert refused(ada.post("/v1/me/keys", json=identity)) == BAD

    match = ada.create("pig", [ME, invite(bea)])
    bea.do("join", match)
    match = ada.do("actions", match, **key.body(ada.match(match), "act", action=ROLL))
    assert refused(bea.delete(f"/v1/me/keys/{key.hex}")) == (404, "not_found")
    assert [ada.delete(f"/v1/me/keys/{key.hex}").status_code for _ in "12"] == [204, 204]
    assert refused(ada.ask("resign", match, **key.body(match, "resign"))) == BAD
    assert refused(ada.post("/v1/me/keys", json=key.registration(ada.id))) == (409, "key_used")
    ada.do("resign", match)
    assert report_of(ada, match)["signed"] == [
        {"seat": 0, "commands": 2, "signed": 1},
        {"seat": 1, "commands": 1, "signed": 0},
    ]


def test_a_signature_is_used_once_survives_a_rival_and_stays_secret(ada, bea, stranger):
    keys = {player: register_key(player) for player in (ada, bea)}
    match = bea.do("join", ada.create("cfr", [ME, invite(bea)]))
    views = {player: player.match(match) for player in keys}
    sent = {
        player: key.body(views[player], "act", True, action=views[player]["legal_actions"][-1])
        for player, key in keys.items()
    }
    unregistered = Key().body(views[ada], "act", action=sent[ada]["action"])
    for wrong in (unregistered, sent[bea], sent[ada] | {"signature": "a.b.c"}):
        assert refused(ada.ask("actions", match, **wrong)) == BAD
    assert ada.match(match)["seq"] == match["seq"]

    first = ok(ada.ask("actions", match, key="k", **sent[ada]))
    assert ok(ada.ask("actions", match, key="k", **sent[ada])) == first
    path, payload = f"/v1/matches/{match['id']}", sent[ada]["signature"].split(".")[1]
    for route in (path, f"{path}/events", f"{path}/export", f"/v1/events?player={ada.id}"):
        assert all(payload not in each.get(route).text for each in (bea, stranger))
    with socket_to(bea, match, "after=0") as socket:
        assert payload not in json.dumps([socket.next() for _ in range(first["seq"])])
        assert socket.answer(**sent[bea])["event"] == "reply"
    assert refused(ada.ask("actions", match, **sent[ada])) == (409, "stale_decision")
    assert refused(ada.ask("resign", match)) == BAD

    assert bea.delete("/v1/me").status_code == 204
    if ada.await_match(match, lambda now: now["resigned"] == [1])["status"] == "playing":
        resign(ada, keys[ada], match)
    [removed] = report_of(ada, match)["removed"]
    assert (removed["seat"], removed["cause"]) == (1, "erased")
    assert payload in json.dumps(export_of(ada, match))


def test_a_fair_deal_from_the_queue_and_in_a_rematch(ada, bea):
    keys, terms = {player: register_key(player) for player in (ada, bea)}, own_pool()
    terms["game"] = "florence"
    with ada.listen("/v1/me/stream") as messages:
        entries = [enter(each, **terms, ready_seconds=n) for each, n in ((ada, 50), (bea, 60))]
        match = {"id": outcome(ada, entries[0])["match"]}
        assert told(messages) == ("deal", match["id"])
    view = ada.match(match)
    assert (view["status"], view["to_stir"], view["ready_seconds"]) == ("waiting", [0, 1], 60)
    assert refused(bea.ask("leave", match)) == (409, "dealing")
    assert [stir(*pair, match)["status"] for pair in keys.items()] == ["waiting", "playing"]
    resign(ada, keys[ada], match)
    report = report_of(ada, match)
    assert (report["fair_deal"], report["draws_before_entropy"]) == (True, 0)
    assert all(seat["signed"] == seat["commands"] > 0 for seat in report["signed"])

    route = f"/v1/matches/{match['id']}/rematch"
    assert ok(bea.get(route)) == {"match": None}
    again = ada.do("rematch", match, ready_seconds=60)
    body = keys[bea].body(ok(bea.get(route))["match"], "join", entropy="e")
    assert bea.do("rematch", match, ready_seconds=60, **body)["to_stir"] == [0, 1]
    assert [stir(*pair, again)["status"] for pair in keys.items()] == ["waiting", "playing"]


def test_a_match_starts_at_once_unless_everyone_asked(ada, bea):
    assert bea.do("join", ada.create("pig", [ME, OPEN], ready_seconds=60))["status"] == "playing"
    terms = own_pool()
    enter(ada, **terms, ready_seconds=60)
    queued = {"id": outcome(bea, enter(bea, **terms))["match"]}
    joined = bea.do("join", ada.create("pig", [ME, OPEN]), ready=True)
    for match in (queued, joined):
        ada.do("resign", match)
        export = export_of(ada, match)
        assert (export["format"], "keys" in export) == ("podium-match/1", False)
        assert export["entries"][1]["command"] == {"type": "join", "seat": 1}


def test_a_deal_that_nobody_answers_starts_when_its_time_is_up(ada):
    match = ada.create("pig", [ME, BOT], ready_seconds=1)
    assert match["to_stir"] == [0]
    ada.await_match(match, lambda now: now["status"] == "playing")
    assert ada.events(match)[1]["at"] >= match["deadline"]
    ada.do("resign", match)
    assert not report_of(ada, match)["fair_deal"]


def test_a_championship_deals_fairly_and_a_withdrawal_waits_for_the_start(ada, bea):
    keys = {player: register_key(player) for player in (ada, bea)}
    terms = {"game": "pig", "entrants": [ME, OPEN], "rounds": [{}], "ready_seconds": 60}
    cup = f"/v1/championships/{ok(ada.post('/v1/championships', json=terms), 201)['id']}"
    ok(bea.post(f"{cup}/join", json={"ready": True}))
    [match] = eventually(lambda: ok(ada.get(f"/v1/matches?player={ada.id}"))["items"])
    stir(bea, keys[bea], match, sign_all=True)
    ok(bea.post(f"{cup}/withdraw"))
    assert stir(ada, keys[ada], match)["status"] == "playing"
    ada.await_end(match)
    report = report_of(ada, match)
    assert (report["fair_deal"], report["removed"][0]["cause"]) == (True, "withdrawn")
    eventually(lambda: ok(ada.get(cup))["status"] == "finished")
    assert ok(ada.get(f"{cup}/export?matches=false"))["format"] == "podium-championship/2"
