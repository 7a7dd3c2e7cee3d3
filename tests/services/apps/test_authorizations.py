from functools import partial

import pytest

from podium.client import Client, Refused
from tests.support.accounts import SCOPES, new_key, tables_holding, unique, with_scopes
from tests.support.apps import BACK, acting_for, asking, code_for, exchange, query_of, register_app
from tests.support.bursts import at_once
from tests.support.clients import ok, refused
from tests.support.moderation import admin

SIGNED_OUT = (401, "unauthorized")


@pytest.fixture
def app(bea):
    return register_app(bea)


def error_of(response):
    return ok(response, 400)["error"]


def test_the_python_client_gets_a_token_with_only_what_was_allowed(common_service, node, ada, bea):
    with Client(node.url, bea.token) as club:
        app = club.apps.register("Chess Club", [BACK])
        assert list(club.apps.list()) == [app]
        asked = club.apps.ask(app.id, BACK, ["read"])
        question = ok(ada.get("/v1/consent", params=query_of(asked.url)))
        assert (question["name"], question["owner_name"]) == ("Chess Club", bea.name)
        with pytest.raises(Refused, match="did not allow"):
            club.apps.finish(asked, question["if_denied"])
        back = ok(ada.post("/v1/consent", json=query_of(asked.url)), 201)["redirect_to"]
        with pytest.raises(ValueError, match="not the answer"):
            club.apps.finish(club.apps.ask(app.id, BACK, ["read"]), back)
        token = club.apps.finish(asked, back)
        acting = node.client(token.access_token)
        assert (token.player, token.scope) == (ada.id, "read")
        assert ok(acting.get("/v1/me"))["id"] == ada.id
        assert refused(acting.post("/v1/consent", json=asking(app.id)))[0] == 403
        listed = ok(ada.get("/v1/me/tokens"))["items"][1]
        assert (listed["label"], listed["app"]) == ("Chess Club", app.id)
        assert not tables_holding(common_service, query_of(back)["code"], token.access_token)
        club.apps.delete(app.id)
        assert refused(acting.get("/v1/me")) == SIGNED_OUT
        with pytest.raises(Refused) as refusal:
            club.apps.finish(asked, back)
        assert refusal.value.code == "invalid_client"


def test_a_faulty_request_is_neither_shown_nor_allowed(ada, app):
    for fault in (
        {"client_id": "nobody"},
        {"redirect_uri": BACK + "/elsewhere"},
        {"scope": "read account"},
        {"response_type": "token"},
        {"code_challenge": "", "code_challenge_method": ""},
        {"code_challenge_method": "plain"},
        {"code_challenge_method": ""},
    ):
        assert refused(ada.get("/v1/consent", params=asking(app, **fault))) == (400, "malformed")
        assert refused(ada.post("/v1/consent", json=asking(app, **fault))) == (400, "malformed")
    wider = with_scopes(ada, "account").post("/v1/consent", json=asking(app, scope="play"))
    assert refused(wider) == (403, "insufficient_scope")


def test_a_code_is_of_use_only_to_the_app_that_asked(ada, bea, app, stranger):
    code = code_for(ada, app)
    assert error_of(exchange(stranger, app, code, code_verifier="x" * 43)) == "invalid_grant"
    assert error_of(exchange(stranger, app, code, code_verifier="")) == "invalid_request"
    assert error_of(exchange(stranger, app, code, redirect_uri=BACK + "2")) == "invalid_grant"
    assert error_of(exchange(stranger, register_app(bea), code)) == "invalid_grant"
    assert error_of(exchange(stranger, "\0", code)) == "invalid_request"
    assert error_of(exchange(stranger, app, code, grant_type='"é')) == "unsupported_grant_type"
    stranger.auth = (app, "")
    assert ok(exchange(stranger, "", code))["scope"] == "notify"


def test_a_second_use_of_a_code_revokes_the_first(node, other_node, ada, app, stranger):
    code = code_for(ada, app, scope="read")
    acting = node.client(ok(exchange(stranger, app, code))["access_token"])
    assert error_of(exchange(stranger, app, code, code_verifier="x" * 43)) == "invalid_grant"
    ok(acting.get("/v1/me"))
    assert error_of(exchange(stranger, app, code)) == "invalid_grant"
    assert refused(acting.get("/v1/me")) == SIGNED_OUT
    code = code_for(ada, app)
    racing = at_once([partial(exchange, n.client(), app, code) for n in (node, other_node) * 2])
    assert sorted(reply.status_code for reply in racing) == [200, 400, 400, 400]
    assert len(ok(ada.get("/v1/me/tokens"))["items"]) == 1


def test_a_code_ends_with_time_or_with_the_device_that_allowed_it(common_service, ada, app):
    device = with_scopes(ada, *SCOPES)
    code = code_for(device, app)
    device.delete("/v1/me/tokens/current")
    assert error_of(exchange(ada, app, code)) == "invalid_grant"
    code = code_for(ada, app)
    aging = "update authorization_codes set expires_at = expires_at - interval '5m' where app = $1"
    common_service.sql(aging, app)
    assert error_of(exchange(ada, app, code)) == "invalid_grant"


def test_an_app_displaces_only_its_own_tokens(ada, app):
    first, *_, last = (acting_for(ada, app, scope="read") for _ in range(6))
    assert [each["app"] for each in ok(ada.get("/v1/me/tokens"))["items"]] == [None, *[app] * 5]
    assert refused(first.get("/v1/me")) == SIGNED_OUT
    for _ in range(2):
        ok(ada.post("/oauth/revoke", data={"token": last.token}))
    assert refused(last.get("/v1/me")) == SIGNED_OUT


def test_registering_is_bounded_and_repeatable(ada):
    def register(name, **options):
        return ada.post("/v1/me/apps", json={"name": name, "redirect_uris": [BACK]}, **options)

    assert refused(register("P0dium Support")) == (409, "name_taken")
    assert refused(register("club\u202e")) == (400, "malformed")
    key = new_key()
    assert ok(register("Club", headers=key), 201) == ok(register("Club", headers=key), 201)
    assert [register("Club").status_code for _ in range(10)] == [*[201] * 9, 429]


def test_erasing_its_owner_takes_an_app_and_its_tokens(common_service, ada, bea):
    name = unique("club")
    acting = acting_for(ada, register_app(bea, name), scope="read")
    assert bea.delete("/v1/me").status_code == 204
    assert refused(acting.get("/v1/me")) == SIGNED_OUT
    assert not tables_holding(common_service, name)


@pytest.mark.slow
def test_a_ban_stops_the_owners_apps_and_the_players_consent(common_service, ada, bea):
    app, adas_app = register_app(bea), register_app(ada)
    acting, code = acting_for(ada, app, scope="read"), code_for(ada, app)
    admin(common_service, "ban", bea.id, "--reason", "cheating")
    assert refused(acting.get("/v1/me")) == SIGNED_OUT
    assert error_of(exchange(ada, app, code)) == "invalid_client"
    assert refused(ada.get("/v1/consent", params=asking(app))) == (400, "malformed")
    assert refused(bea.post("/v1/consent", json=asking(adas_app))) == (403, "banned")
