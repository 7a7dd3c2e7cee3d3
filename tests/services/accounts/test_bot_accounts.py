import uuid

import pytest

from tests.support.clients import ME, OPEN, Client, invite, ok, refused

UNRATED_ONLY = (403, "unrated_only")


@pytest.fixture
def robot(node, stranger):
    new = ok(stranger.post("/v1/players", json={"name": uuid.uuid4().hex[:20], "bot": True}), 201)
    assert new["bot"]
    return Client(node.url, new["token"], new["id"], new["name"])


def marks(items):
    return [each.get("bot", False) for each in items]


def test_a_bot_account_is_shown_as_one_and_plays_unrated(ada, robot):
    profiles = [ok(each.get("/v1/me")) for each in (ada, robot)]
    assert marks([*profiles, ok(ada.get(f"/v1/players/{robot.id}"))]) == [False, True, True]
    assert refused(robot.patch("/v1/me", json={"bot": False})) == (400, "malformed")
    match = ada.create("pig", [ME, invite(robot)])
    robot.do("join", match)
    robot.do("resign", match)
    [listed] = ok(ada.get("/v1/matches", params={"player": robot.id}))["items"]
    for shown in (match, listed, robot.do("rematch", match)):
        assert marks(shown["seats"]) == [False, True]
    cup = ok(ada.post("/v1/championships", json={"game": "pig", "entrants": [ME, OPEN]}), 201)
    cup = ok(robot.post(f"/v1/championships/{cup['id']}/join"))
    assert marks(cup["entrants"]) == marks(cup["standings"]) == [False, True]
    entry = ok(robot.post("/v1/queue", json={"game": "pig", "rated": False}), 201)
    robot.delete(f"/v1/queue/{entry['id']}").raise_for_status()


def test_a_bot_account_has_no_way_into_rated_play(ada, robot):
    rated = {"game": "pig", "rated": True}
    for path, places in (("/v1/matches", "seats"), ("/v1/championships", "entrants")):
        assert refused(robot.post(path, json=rated | {places: [ME, OPEN]})) == UNRATED_ONLY
        assert refused(ada.post(path, json=rated | {places: [ME, invite(robot)]})) == UNRATED_ONLY
        arranged = ok(robot.post(path, json=rated | {places: [OPEN, OPEN]}), 201)
        assert refused(robot.post(f"{path}/{arranged['id']}/join")) == UNRATED_ONLY
    assert refused(robot.post("/v1/queue", json=rated)) == UNRATED_ONLY


def test_a_repeated_registration_cannot_change_the_kind_of_account(stranger):
    key, new = {"Idempotency-Key": uuid.uuid4().hex}, {"name": uuid.uuid4().hex[:20]}
    ok(stranger.post("/v1/players", json=new, headers=key), 201)
    again = stranger.post("/v1/players", json=new | {"bot": True}, headers=key)
    assert refused(again) == (422, "idempotency_key_reused")
