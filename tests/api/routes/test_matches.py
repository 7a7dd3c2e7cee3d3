import hashlib
import uuid

import pytest

from tests.support.clients import BOT, ME, OPEN, invite, ok, play, refused

ROLL = {"type": "pig.roll"}
ADVANCED = {"level": "advanced"}


def test_a_race_from_the_first_command_to_the_podium(ada, stranger):
    match = ada.create("formula-elf", [ME, BOT, {"type": "bot", "level": "strong"}])
    assert match["options"] == {
        "level": "introductory",
        "track": "north-pole",
        "laps": 1,
        "grid": "youngest_first",
    }
    play(match, [ada])
    ended = stranger.await_end(match)
    assert (ended["result"]["reason"], ended["to_act"], ended["you"]) == ("completed", [], None)
    [place] = ok(stranger.get(f"/v1/players/{ada.id}/podiums"))["items"]
    [mine] = [placing for placing in ended["result"]["podium"] if placing["seat"] == 0]
    assert (place["match"], place["hash"]) == (match["id"], ended["hash"])
    assert (place["place"], place["score"]) == (mine["place"], 3 - mine["place"])


def test_content_is_served_as_the_bytes_that_its_digest_names(stranger):
    for game in ok(stranger.get("/v1/games"))["items"]:
        assert ok(stranger.get(f"/v1/games/{game['id']}")) == game
        for content in game["content"]:
            reply = stranger.get(f"/v1/content/{content['digest']}")
            assert hashlib.sha256(reply.content).hexdigest() == content["digest"]
            assert reply.json()["id"] == content["id"]


def test_joining_takes_the_invitation_or_else_the_lowest_open_seat(node, ada, bea):
    match = ada.create("formula-elf", [OPEN, ME, OPEN, invite(bea)])
    assert (match["status"], match["state"], match["you"]) == ("waiting", None, 1)
    assert bea.do("join", match)["you"] == 3
    assert node.register().do("join", match)["you"] == 0
    started = node.register().do("join", match, entropy="snow")
    assert (started["you"], started["status"]) == (2, "playing")
    assert refused(node.register().ask("join", match)) == (409, "match_full")


def test_a_seat_that_is_left_can_be_taken_again(node, ada, bea):
    match = ada.create("formula-elf", [ME, OPEN, invite(bea)])
    guest = node.register()
    guest.do("join", match)
    assert refused(node.register().ask("join", match)) == (403, "not_invited")
    assert guest.do("leave", match)["seats"][1]["type"] == "open"
    assert ok(guest.get("/v1/matches", params={"player": guest.id}))["items"] == []
    assert node.register().do("join", match)["you"] == 1


def test_only_the_invited_decline_and_only_the_creator_aborts(ada, bea):
    match = ada.create("pig", [ME, invite(bea)])
    assert refused(ada.ask("decline", match)) == (403, "not_invited")
    assert refused(bea.ask("abort", match)) == (403, "not_your_match")
    assert bea.do("decline", match)["status"] == "aborted"
    assert refused(ada.ask("abort", match)) == (409, "match_over")
    assert ada.do("abort", ada.create("pig", [ME, OPEN]))["result"] is None


def test_the_others_play_on_after_a_resignation(ada):
    match = ada.create("formula-elf", [ME, BOT, BOT])
    assert ada.do("resign", match)["resigned"] == [0]
    assert ada.await_end(match)["result"]["podium"][-1] == {"seat": 0, "place": 3, "score": 0}


def test_each_kind_of_wrong_action_has_its_own_answer(node, ada, bea, stranger):
    match = ada.create("pig", [ME, OPEN])
    bea.do("join", match)
    for player, body, answer in [
        (stranger, {"action": ROLL}, (401, "unauthorized")),
        (node.client("pod_wrong"), {"action": ROLL}, (401, "unauthorized")),
        (node.register(), {"action": ROLL}, (403, "not_your_seat")),
        (bea, {"action": ROLL}, (409, "not_your_turn")),
        (ada, {"action": ROLL, "decision": "old"}, (409, "stale_decision")),
        (ada, {"action": {"type": "pig.bank"}}, (422, "illegal_action")),
        (ada, {"action": {"type": "elf.roll", "dice": 1}}, (400, "malformed")),
        (ada, {"action": {**ROLL, "twice": True}}, (400, "malformed")),
    ]:
        assert refused(player.ask("actions", match, **body)) == answer
    assert ada.match(match)["seq"] == 3
    assert refused(ada.ask("actions", {"id": "missing"}, action=ROLL)) == (404, "not_found")
    assert refused(ada.get(f"/v1/matches/{match['id']}/export")) == (409, "match_not_over")
    assert bea.do("resign", match)["result"]["reason"] == "resigned"
    assert refused(ada.ask("actions", match, action=ROLL)) == (409, "match_over")


def test_a_decision_outlasts_others_choices_but_not_its_own(ada, bea):
    match = ada.create("formula-elf", [ME, OPEN], options=ADVANCED)
    bea.do("join", match)
    decision = ada.match(match)["decision"]
    bea.act(match, {"type": "elf.gear", "gear": 2})
    assert ada.match(match)["decision"] == decision
    after = ada.act(match, {"type": "elf.gear", "gear": 3}, decision=decision)
    again = ada.ask("actions", match, action=after["legal_actions"][0], decision=decision)
    assert refused(again) == (409, "stale_decision")


def test_a_repeated_key_gets_the_first_reply_even_after_the_match_has_moved_on(ada):
    key = uuid.uuid4().hex
    match = ada.create("pig", [ME, BOT])
    first = ok(ada.ask("actions", match, key, action=ROLL))
    ada.do("resign", match)
    assert ok(ada.ask("actions", match, key, action=ROLL)) == first
    other_body = ada.ask("actions", match, key, action=ROLL, entropy="x")
    assert refused(other_body) == (422, "idempotency_key_reused")


def test_a_refusal_is_not_remembered_and_keys_are_each_players_own(ada, bea):
    match = ada.create("pig", [ME, OPEN])
    assert refused(ada.ask("actions", match, "k", action=ROLL)) == (409, "not_your_turn")
    ok(bea.ask("join", match, "k"))
    assert ok(ada.ask("actions", match, "k", action=ROLL))["seq"] == 4


def test_a_secret_gear_leaks_nowhere(ada, bea, stranger):
    def seen_by_others(gear):
        match = ada.create("formula-elf", [ME, OPEN], options=ADVANCED)
        bea.do("join", match)
        chosen = ada.act(match, {"type": "elf.gear", "gear": gear}, entropy=f"secret {gear}")
        assert chosen["state"]["karts"][0]["gear"] == gear
        assert ada.events(match)[-1]["entropy"] == f"secret {gear}"
        path, seen = f"/v1/matches/{match['id']}", []
        for other in (bea, stranger):
            with other.listen(f"{path}/stream?after=3") as messages:
                update = next(messages).data
            [entry] = other.events(match, after=3)
            assert entry.keys() == {"seq", "at", "actor", "events", "hash"}
            views = [other.match(match), other.match(match, at=4), update["match"]]
            seen += [[view["state"], view["legal_actions"], view["to_act"]] for view in views]
            seen += [update["events"], entry["events"]]
            for asked in (f"{path}?seat=0", f"{path}/stream?seat=0", f"{path}/export"):
                assert refused(other.get(asked)) == (409, "match_not_over")
        bea.do("resign", match)
        assert stranger.match(match, at=4, seat=0)["state"]["karts"][0]["gear"] == gear
        assert stranger.events(match, after=3)[0]["events"][0]["gear"] == gear
        return seen

    assert seen_by_others(2) == seen_by_others(5)


def test_the_younger_player_starts_in_front_and_only_the_order_is_recorded(ada, bea):
    ok(ada.patch("/v1/me", json={"birth_date": "1990-05-17"}))
    ok(bea.patch("/v1/me", json={"birth_date": "2001-02-03"}))
    match = ada.create("formula-elf", [ME, OPEN])
    assert bea.do("join", match)["to_act"] == [1]
    ada.do("resign", match)
    export = ada.get(f"/v1/matches/{match['id']}/export")
    assert export.json()["entries"][2]["command"] == {
        "type": "start",
        "facts": {"age_order": [1, 0]},
    }
    assert not any(private in export.text for private in ("1990-05", "2001-02", ada.name))


def test_the_past_is_shown_with_todays_names_and_an_etag(ada):
    match = ada.create("pig", [ME, BOT])
    path = f"/v1/matches/{match['id']}?at=1"
    held = {"If-None-Match": ada.get(path).headers["etag"]}
    assert ada.get(path, headers=held).status_code == 304
    ok(ada.patch("/v1/me", json={"name": f"{ada.name} II"}))
    assert ok(ada.get(path, headers=held))["seats"][0]["name"] == f"{ada.name} II"


def pages(client, path, **params):
    items, cursor = [], {}
    while True:
        page = ok(client.get(path, params={**params, **cursor, "limit": 2}))
        items += page["items"]
        if page["next"] is None:
            return items
        cursor = {"cursor": page["next"]}


def test_lists_are_paged_newest_first_and_show_a_write_at_once(ada, other_node):
    made = [ada.create(game, [ME, OPEN]) for game in ["pig", "formula-elf"] * 2 + ["pig"]]
    last = ada.do("abort", made[0])
    reader, ids = other_node.client(), [match["id"] for match in reversed(made)]

    def listed(**filters):
        found = pages(
            reader, "/v1/matches", player=ada.id, min_position=last["position"], **filters
        )
        return [match["id"] for match in found]

    assert listed() == ids
    assert listed(game="pig") == ids[::2]
    assert listed(status="aborted") == ids[-1:]
    assert listed(joinable=True) == ids[:-1]


def test_a_creator_finds_the_matches_that_they_have_no_seat_in(ada, bea):
    hosted = ada.create("pig", [OPEN, OPEN])
    ada.do("join", bea.create("pig", [ME, OPEN]))
    assert [match["id"] for match in pages(ada, "/v1/matches", creator=ada.id)] == [hosted["id"]]


def test_events_are_paged_one_for_each_entry(ada):
    ended = ada.await_end(ada.create("pig", [BOT, BOT]))
    entries = pages(ada, f"/v1/matches/{ended['id']}/events", after=3)
    assert [entry["seq"] for entry in entries] == list(range(4, ended["seq"] + 1))
    assert entries[-1]["hash"] == ended["hash"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"game": "chess"}, "formula-elf"),
        ({"colour": "red"}, "colour"),
        ({"options": {"speed": 1}}, "speed"),
        ({"options": {"laps": 6}}, "laps"),
        ({"options": {"laps": "2"}}, "laps"),
        ({"options": {"laps": 2.0}}, "laps"),
        ({"options": {"track": "moon"}}, "north-pole"),
        ({"seats": [ME]}, "2 to 4"),
        ({"seats": [ME, {"type": "historical"}]}, "historical"),
        ({"seats": [ME, {"type": "invite", "player": "nobody"}]}, "nobody"),
        ({"clock": {"seconds_per_decision": 0}}, "seconds_per_decision"),
    ],
)
def test_a_match_that_cannot_be_made_is_refused_by_name(ada, change, named):
    reply = ada.post("/v1/matches", json={"game": "formula-elf", "seats": [ME, BOT], **change})
    assert refused(reply)[0] == 400
    assert named in reply.json()["detail"]
