import json

import pytest
from websockets.sync.client import connect

from tests.support.accounts import PASSWORD, set_password, sign_in, ticket_of, unique
from tests.support.apps import acting_for, register_app
from tests.support.championships import await_cup, enter
from tests.support.clients import BOT, ME, OPEN, ok, refused
from tests.support.moderation import admin, try_admin
from tests.support.public_log import finished, started
from tests.support.signing import register_key

BANNED = (403, "banned")
CHEATING = ("--reason", "cheating")


def rulings_about(client, subject):
    entries = ok(client.get("/v1/rulings?limit=1000"))["items"]
    events = [event for entry in entries for event in entry["events"]]
    return [(each["type"], each["reason"]) for each in events if subject in each.values()]


def test_a_ban_ends_all_play_on_every_node_until_it_is_lifted(common_service, other_node, ada, bea):
    running, waiting = started(ada, bea), ada.create("pig", [ME, OPEN])
    cup = enter(ada, "pig", [ME, OPEN])
    terms = {"game": "pig", "clock": {"seconds_per_decision": 555_001}}
    queued = ok(ada.post("/v1/queue", json=terms), 201)
    assert "has left their matches" in admin(common_service, "ban", ada.name.upper(), *CHEATING)

    assert bea.match(running)["resigned"] == [0]
    assert bea.match(waiting)["status"] == "aborted"
    assert ok(ada.get(f"/v1/queue/{queued['id']}"))["status"] == "left"
    await_cup(bea, cup, lambda now: now["status"] == "aborted")
    for cheat in (ada, ada.via(other_node)):
        assert refused(cheat.post("/v1/queue", json=terms)) == BANNED
        assert refused(cheat.patch("/v1/me", json={"name": unique()})) == BANNED
        assert ok(cheat.get("/v1/me"))["banned"]
    assert ok(ada.get("/v1/me/tokens"))["items"]
    assert ticket_of(ada)
    seats = [ME, {"type": "invite", "player": ada.id}]
    for invitation in (
        bea.post("/v1/matches", json={"game": "pig", "seats": seats}),
        bea.post("/v1/championships", json={"game": "pig", "entrants": seats}),
        bea.post(f"/v1/matches/{running['id']}/rematch"),
    ):
        assert refused(invitation) == (403, "invitee_banned")
    url = f"ws://127.0.0.1:{other_node.port}/v1/matches/{bea.create('pig', [ME, OPEN])['id']}"
    with connect(f"{url}/socket", proxy=None) as socket:
        socket.recv(60)
        socket.send(json.dumps({"action": {"type": "pig.roll"}, "token": ada.token}))
        assert json.loads(socket.recv(60))["code"] == "banned"

    assert "banned already" in admin(common_service, "ban", ada.id, *CHEATING)
    assert "banned: cheating" in admin(common_service, "show", ada.id)
    admin(common_service, "unban", ada.id, "--reason", "appeal")
    assert ada.create("pig", [ME, BOT])["status"] == "playing"
    assert rulings_about(bea, ada.id) == [
        ("ruling.taken_off_charts", "cheating"),
        ("ruling.put_back_on_charts", "appeal"),
    ]


@pytest.mark.slow
def test_erasing_neither_waits_for_a_ban_nor_escapes_one(common_service, ada, bea):
    finished(ada, bea)
    admin(common_service, "ban", ada.id, *CHEATING)
    for player in (ada, bea):
        assert player.delete("/v1/me").status_code == 204
    assert "off the charts" in admin(common_service, "ban", bea.id, *CHEATING)
    assert "erased" in admin(common_service, "show", ada.id)
    assert try_admin(common_service, "rename", ada.id).exit_code == 1


def test_a_void_match_says_so_and_keeps_its_export(common_service, ada, bea):
    match, other = finished(ada, bea), finished(ada, bea)
    before = ok(ada.get(f"/v1/matches/{match['id']}/export"))
    assert try_admin(common_service, "void", match["id"], "--reason", "He smells").exit_code == 2
    assert try_admin(common_service, "void", started(ada, bea)["id"], *CHEATING).exit_code == 1
    admin(common_service, "void", match["id"], *CHEATING)
    assert "void already" in admin(common_service, "void", match["id"], *CHEATING)
    assert ada.match(match)["void"] is True
    assert "void" not in ada.match(other)
    for path in (f"/v1/matches/{match['id']}/stream", "/v1/me/stream?after=0"):
        with ada.stream("GET", path) as reply:
            told = next(line for line in reply.iter_lines() if f'"id":"{match["id"]}"' in line)
        assert json.loads(told.removeprefix("data: "))["match"]["void"] is True
    caveats = ok(ada.get(f"/v1/matches/{match['id']}/audit"))["not_proved"]
    assert any("voided" in caveat["detail"] for caveat in caveats)
    listed = ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]
    assert [each["id"] for each in listed if each.get("void")] == [match["id"]]
    after = ok(ada.get(f"/v1/matches/{match['id']}/export"))
    assert after | {"proof": None} == before | {"proof": None}
    assert rulings_about(ada, match["id"]) == [("ruling.match_voided", "cheating")]


def test_a_rename_gives_a_neutral_name_or_a_free_one(common_service, ada, bea):
    admin(common_service, "rename", ada.name, "--reason", "an insult")
    assert ok(bea.get(f"/v1/players/{ada.id}"))["name"].startswith("Player ")
    assert "Another player" in try_admin(common_service, "rename", ada.id, bea.name).output
    assert "No player" in try_admin(common_service, "rename", ada.name).output


def test_a_reset_code_sets_a_password_once_and_puts_others_out(common_service, node, ada, bea):
    stranger = node.client()
    set_password(ada)
    allowed, keys = acting_for(bea, register_app(ada)), [register_key(ada) for _ in range(2)]
    running = started(ada, bea)
    code = admin(common_service, "reset-password", ada.name).strip()
    new, wrong = "a new password", (401, "wrong_credentials")
    assert refused(sign_in(stranger, bea.name, new, code=code)) == wrong
    assert refused(sign_in(stranger, ada.name, "short", code=code)) == (400, "malformed")
    key, typed = {"Idempotency-Key": unique()}, code.lower().replace("-", " ")
    first, repeat = (sign_in(stranger, ada.name, new, key, code=typed) for _ in range(2))
    assert ok(first, 201) == ok(repeat, 201)
    assert refused(ada.get("/v1/me"))[0] == 401
    assert refused(sign_in(stranger, ada.name, PASSWORD, code=code)) == wrong
    assert sign_in(stranger, ada.name, new).is_success

    owner = node.client(ok(first, 201)["token"])
    assert ok(owner.get("/v1/me/apps"))["items"] == []
    assert refused(allowed.get("/v1/me/turns"))[0] == 401
    shown = ok(owner.get(f"/v1/players/{ada.id}/keys"))["items"]
    assert [bool(key["retired_at"]) for key in shown] == [True, True]
    forged = keys[0].body(owner.match(running), "resign")
    assert refused(owner.ask("resign", running, **forged))[1] == "bad_signature"
