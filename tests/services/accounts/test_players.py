import json
from functools import partial

import pytest

from tests.support.accounts import PASSWORD, new_key, set_password, unique
from tests.support.bursts import at_once
from tests.support.clients import BOT, ME, ok, refused

REUSED = (422, "idempotency_key_reused")
BAD_NAMES = {
    "empty": "",
    "too long": "x" * 41,
    "spaces": "   ",
    "wide spaces": "\u3000\u00a0",
    "invisible": "\u200b\u3164",
    "an accent alone": "\u0301",
    "NUL": "a\0b",
    "new line": "a\nb",
    "terminal escape": "\x1b[31mred",
    "right-to-left override": "a\u202eb",
    "lone surrogate": "a\ud800",
    "a number": 7,
    "null": None,
}


def register(client, name, headers=None, **fields):
    return client.post("/v1/players", content=json.dumps({"name": name, **fields}), headers=headers)


@pytest.mark.parametrize("name", BAD_NAMES.values(), ids=BAD_NAMES)
def test_a_bad_name_is_refused_wherever_a_name_is_taken(ada, name):
    assert refused(register(ada, name)) == (400, "malformed")
    assert refused(ada.patch("/v1/me", content=json.dumps({"name": name}))) == (400, "malformed")
    assert ok(ada.get("/v1/me"))["name"] == ada.name
    if name is not None:
        labelled = json.dumps({"scopes": ["read"], "label": name})
        assert refused(ada.post("/v1/me/tokens", content=labelled)) == (400, "malformed")


@pytest.mark.parametrize(
    "stem", ["<script>alert(1)</script>", "'; drop table players;--", "%_\\", "=1+1", "🛷" * 27]
)
def test_a_name_stays_the_text_that_it_was(node, stranger, stem):
    name = unique(stem)
    player = node.register(name)
    assert ok(stranger.get(f"/v1/players/{player.id}"))["name"] == name
    found = ok(stranger.get("/v1/players", params={"name": name}))["items"]
    assert [each["id"] for each in found] == [player.id]
    assert player.create("pig", [ME, BOT])["seats"][0]["name"] == name


def test_names_that_look_alike_are_one_name(node, stranger, bea):
    name = unique("Zoë Straße")
    owner = node.register(name)
    for twin in (name.upper(), name.replace("ë", "e\u0308"), f" {name}\u200b"):
        assert refused(register(stranger, twin)) == (409, "name_taken")
        assert refused(bea.patch("/v1/me", json={"name": twin})) == (409, "name_taken")
        assert ok(stranger.get("/v1/players", params={"name": twin}))["items"][0]["id"] == owner.id
    assert ok(owner.patch("/v1/me", json={"name": name.upper()}))["name"] == name.upper()
    assert ok(stranger.get("/v1/players", params={"name": "%"}))["items"] == []


def test_a_birth_date_is_private(ada, bea):
    assert ok(ada.patch("/v1/me", json={"birth_date": "1987-06-05"}))["birth_date"] == "1987-06-05"
    assert ok(ada.patch("/v1/me", json={"name": ada.name}))["birth_date"] == "1987-06-05"
    match = ada.create("formula-elf", [ME, BOT])
    ada.do("resign", match)
    seen = [f"/v1/matches/{match['id']}{part}" for part in ("", "/events", "/export")]
    for path in (f"/v1/players/{ada.id}", f"/v1/players?name={ada.name}", *seen):
        assert "1987-06" not in json.dumps(ok(bea.get(path)))
    assert ok(ada.patch("/v1/me", json={"birth_date": None}))["birth_date"] is None


@pytest.mark.parametrize("born", ["1899-12-31", "9999-01-01", "2001-02-29", "5 June", 1987])
def test_an_impossible_birth_date_is_refused(ada, born):
    assert refused(ada.patch("/v1/me", json={"birth_date": born})) == (400, "malformed")


def test_a_registration_repeated_at_once_on_two_nodes_makes_one_player(node, other_node):
    name, key = unique(), new_key()
    calls = [partial(register, each.client(), name, key) for each in (node, other_node) * 2]
    replies = [ok(reply, 201) for reply in at_once(calls)]
    assert len({reply["token"] for reply in replies}) == 4
    ids = {ok(node.client(reply["token"]).get("/v1/me"))["id"] for reply in replies}
    assert ids == {replies[0]["id"]}
    assert refused(register(node.client(), unique(), key)) == REUSED


def test_a_short_or_old_key_opens_no_account(common_service, stranger):
    name, short = unique(), {"Idempotency-Key": "k" * 31}
    ok(register(stranger, name, short), 201)
    assert refused(register(stranger, name, short)) == (409, "name_taken")

    name, key = unique(), new_key()
    player = ok(register(stranger, name, key), 201)
    common_service.sql(
        "update registrations set created_at = now() - interval '11 minutes' where player = $1",
        player["id"],
    )
    assert refused(register(stranger, name, key)) == (409, "name_taken")


def test_a_repeated_registration_needs_the_same_password(stranger):
    name, key = unique(), new_key()
    first = ok(register(stranger, name, key, password=PASSWORD), 201)
    assert refused(register(stranger, name, key)) == REUSED
    assert refused(register(stranger, name, key, password="another guess")) == REUSED
    assert ok(register(stranger, name, key, password=PASSWORD), 201)["id"] == first["id"]


def test_a_password_set_later_shuts_out_the_registrations_key(node, stranger):
    name, key = unique(), new_key()
    player = node.client(ok(register(stranger, name, key), 201)["token"])
    assert refused(register(stranger, name, key, password=PASSWORD)) == REUSED
    assert set_password(player).status_code == 204
    assert refused(register(stranger, name, key)) == REUSED
