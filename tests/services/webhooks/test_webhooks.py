"""Webhooks, delivered to receivers on loopback. No node here may call any other address."""

import shutil
import ssl
import subprocess

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from podium.services.webhooks.calling import Courier
from podium.services.webhooks.networks import Networks
from podium.services.webhooks.sender import RETRY_SECONDS
from podium.services.webhooks.webhooks import MAX_WEBHOOKS
from tests.support.accounts import SCOPES, with_scopes
from tests.support.apps import acting_for, register_app
from tests.support.clients import ME, invite, ok, refused
from tests.support.collecting import podium
from tests.support.moderation import admin
from tests.support.receivers import LOOPBACK, receiving
from tests.support.waiting import eventually

HOOKS = "/v1/me/webhooks"


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def second():
    with receiving() as receiver:
        yield receiver


def attempts(player, hook, count):
    def made():
        items = ok(player.get(f"{HOOKS}/{hook['id']}/attempts"))["items"]
        return len(items) >= count and items

    return eventually(made)


def turns(player):
    return ok(player.get("/v1/me/turns"))["items"]


def test_a_player_is_told_of_each_thing_once_and_can_check_who_says_so(ada, bea, receiver, second):
    ada.do("abort", ada.create("pig", [ME, invite(bea)]))
    hook = receiver.subscribe(bea)
    second.subscribe(ada, events=["result"])
    match = ada.create("pig", [invite(bea), ME], clock={"seconds_per_decision": 600})
    about = {"player": bea.id, "game": "pig", "match": match["id"], "seat": 0}
    assert receiver.call(1).body == {
        "type": "challenge",
        "timestamp": match["created_at"],
        "data": about | {"seq": 1, "position": match["position"], "challenger": ada.id},
    }
    assert [(each["type"], each["match"]) for each in turns(bea)] == [("challenge", match["id"])]

    view = bea.do("join", match)
    turn = {"seq": view["seq"], "position": view["position"], "deadline": view["deadline"]}
    assert receiver.call(2).body["data"] == about | turn
    cup = ok(
        ada.post("/v1/championships", json={"game": "pig", "entrants": [ME, invite(bea)]}), 201
    )
    assert receiver.call(3).body["data"]["championship"] == cup["id"]
    first, last = turns(bea)
    assert (first["type"], first["deadline"]) == ("turn", view["deadline"])
    assert (last["type"], last["championship"], turns(ada)) == ("championship", cup["id"], [])

    result = ada.do("resign", match)["result"]
    assert receiver.call(4).body["data"]["result"] == result
    assert second.call(1).body["data"]["player"] == ada.id
    ok(bea.post(f"{HOOKS}/{hook['id']}/test"))
    assert {(each["status"], each["error"]) for each in attempts(bea, hook, 5)} == {(204, None)}
    assert receiver.types() == ["challenge", "turn", "championship", "result", "test"]
    assert second.types() == ["result"]
    for call in receiver.calls:
        assert Webhook(hook["secret"]).verify(call.raw, call.headers) == call.body
    with pytest.raises(WebhookVerificationError):
        Webhook(hook["secret"]).verify(second.calls[0].raw, second.calls[0].headers)


def test_a_failure_is_tried_again_for_a_day_and_a_redirect_is_one(site, ada, bea, receiver, second):
    receiver.status, receiver.location = 307, second.url
    hook = receiver.subscribe(bea)
    ada.create("pig", [ME, invite(bea)])
    [failed] = attempts(bea, hook, 1)
    assert (failed["status"], bool(failed["retry_at"])) == (307, True)
    site.sql("update webhook_messages set due_at = now(), failures = $1", len(RETRY_SECONDS))
    assert attempts(bea, hook, 2)[0]["retry_at"] is None
    assert {call.headers["webhook-id"] for call in receiver.calls} == {failed["message"]}
    assert (site.sql("select id from webhook_messages"), second.calls) == ([], [])
    assert sum(RETRY_SECONDS) >= 24 * 60 * 60


def test_a_receiver_that_hangs_holds_up_nobody(ada, bea, receiver, second):
    receiver.open.clear()
    hanging = receiver.subscribe(bea)
    second.subscribe(bea)
    match = ada.create("pig", [ME, invite(bea)])
    receiver.call(1)
    second.call(1)
    bea.do("join", match)
    bea.do("resign", match)
    assert second.call(2).body["type"] == "result"
    assert ok(bea.get(f"{HOOKS}/{hanging['id']}/attempts"))["items"] == []


def test_the_banned_the_erased_and_the_signed_out_are_told_nothing(site, node, receiver, second):
    ada, banned, erased, gone, witness = (node.register() for _ in range(5))
    receiver.status = 500
    events = ["challenge", "result"]
    hooks = {each: receiver.subscribe(each, events=events) for each in (banned, erased, gone)}
    second.subscribe(witness, events=["result"])
    match = ada.create("formula-elf", [invite(each) for each in (*hooks, witness)])
    for player, hook in hooks.items():
        attempts(player, hook, 1)
    site.sql("update webhook_messages set due_at = 'infinity'")
    for player in (*hooks, witness):
        player.do("join", match)
    assert gone.delete("/v1/me/tokens/current").status_code == 204
    assert erased.delete("/v1/me").status_code == 204
    admin(site, "ban", banned.id, "--reason", "spam")
    before = len(receiver.calls)
    site.sql("update webhook_messages set due_at = now()")
    witness.await_match(match, lambda now: len(now["resigned"]) == 2)
    witness.do("resign", match)
    second.call(1)
    assert len(receiver.calls) == before
    assert refused(banned.post(HOOKS, json={"url": receiver.url})) == (403, "banned")


def test_an_owner_manages_a_limited_number(ada, receiver):
    app = with_scopes(ada, "read")
    again = {"json": {"url": receiver.url}, "headers": {"Idempotency-Key": "once"}}
    made = ok(app.post(HOOKS, **again), 201)
    assert ok(app.post(HOOKS, **again), 201) == made
    own = [receiver.subscribe(ada) for _ in range(MAX_WEBHOOKS - 1)]
    assert refused(ada.post(HOOKS, json={"url": receiver.url})) == (429, "too_many_webhooks")
    del made["secret"]
    assert ok(app.get(HOOKS))["items"] == [made]
    assert refused(app.delete(f"{HOOKS}/{own[0]['id']}")) == (404, "not_found")
    assert ada.delete(f"{HOOKS}/{made['id']}").status_code == 204
    assert len(ok(ada.get(HOOKS))["items"]) == len(own)


async def test_the_address_that_a_name_leads_to_is_what_is_checked(receiver):
    named = receiver.url.replace(LOOPBACK, "localhost")
    stopped = await Courier(Networks.parse("127.0.0.2"), 1).post(named, {}, b"{}")
    assert ("does not call" in stopped.error, receiver.calls) == (True, [])
    assert await Courier(Networks.parse(LOOPBACK), 1).post(named, {}, b"{}") == (204, None)
    assert receiver.calls[0].headers["host"] == f"localhost:{receiver.server_port}"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
async def test_a_certificate_must_be_for_the_name_in_the_url(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=localhost"
    make += " -addext subjectAltName=DNS:localhost"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    courier = Courier(Networks.parse(LOOPBACK), 1)
    with receiving(tls) as receiver:
        port = receiver.server_port
        assert await courier.post(f"https://localhost:{port}/", {}, b"{}") == (204, None)
        assert "certificate" in (await courier.post(f"https://{LOOPBACK}:{port}/", {}, b"{}")).error


@pytest.mark.slow
def test_messages_outlive_a_crash_and_a_rebuild_sends_none_again(service, receiver):
    node = service.start_node(webhook_networks=LOOPBACK)
    ada, bea = node.register(), node.register()
    hook = receiver.subscribe(bea)
    receiver.open.clear()
    match = ada.create("pig", [invite(bea), ME])
    unanswered = receiver.call(1)
    with service.locking("select from checkpoints where projection = 'webhooks' for update"):
        bea.do("join", match)
        node.kill()
    receiver.open.set()
    service.sql("update webhook_messages set due_at = now()")
    # This node lacks the game, so it has to leave the turn to one that has it.
    lacking = service.start_node(webhook_networks=LOOPBACK, games="")
    assert receiver.call(2).headers["webhook-id"] == unanswered.headers["webhook-id"]
    eventually(lambda: service.sql("select from due_work where subject like 'turns:%'"))
    eventually(lambda: not service.sql("select from webhook_messages"))
    # It would go on putting the turn off, for longer each time.
    lacking.stop()
    service.sql(
        "update due_work set due_at = now(), claimed_until = '-infinity' where subject ^@ 'turns:'"
    )
    node.start()
    attempts(bea, hook, 2)
    assert podium("rebuild", service=service).exit_code == 0
    ada.do("resign", match)
    attempts(bea, hook, 3)
    assert receiver.types() == ["challenge", "challenge", "turn", "result"]


def test_an_app_has_one_webhook_for_all_who_allow_it(node, ada, bea, receiver):
    owner, cy = node.register(), node.register()
    app, device = register_app(owner), with_scopes(owner, *SCOPES)
    body = {"url": receiver.url, "events": ["result"], "app": app}
    assert refused(ada.post(HOOKS, json=body)) == (404, "not_found")
    assert refused(with_scopes(owner, "read").post(HOOKS, json=body))[0] == 403
    hook = ok(device.post(HOOKS, json=body), 201)
    assert refused(owner.post(HOOKS, json=body)) == (409, "webhook_exists")
    device.delete("/v1/me/tokens/current")
    ok(owner.post(f"{HOOKS}/{hook['id']}/test"))
    assert receiver.call(1).body["type"] == "test"

    for_ada, _, for_bea = (acting_for(player, app) for player in (ada, ada, bea))
    acting_for(cy, app, scope="play")
    assert refused(for_ada.post(HOOKS, json={"url": receiver.url}))[0] == 403
    assert (turns(for_ada), ok(for_ada.get(HOOKS))["items"]) == ([], [])

    def finish(host, guest):
        return host.do("resign", guest.do("join", host.create("pig", [ME, invite(guest)])))["id"]

    first = finish(ada, bea)
    receiver.call(3)
    for_bea.delete("/v1/me/tokens/current")
    finish(owner, cy)
    last = finish(ada, bea)
    attempts(owner, hook, 4)
    told = [
        Webhook(hook["secret"]).verify(each.raw, each.headers)["data"] for each in receiver.calls
    ]
    expected = [(first, ada.id), (first, bea.id), (last, ada.id)]
    assert sorted((each["match"], each["player"]) for each in told[1:]) == sorted(expected)


def test_erasing_takes_what_waits_for_an_app(site, node, ada, bea, receiver):
    app, receiver.status = register_app(ada), 500
    hook = ok(ada.post(HOOKS, json={"url": receiver.url, "app": app}), 201)
    acting_for(bea, app)
    ada.create("pig", [ME, invite(bea)])
    attempts(ada, hook, 1)
    assert site.sql("update webhook_messages set due_at = 'infinity' returning id")
    assert bea.delete("/v1/me").status_code == 204
    assert not site.sql("select id from webhook_messages")
