from functools import partial

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.accounts import (
    PASSWORD,
    SCOPES,
    new_key,
    set_password,
    sign_in,
    stream_of,
    tables_holding,
    ticket_of,
    with_scopes,
)
from tests.support.bursts import at_once
from tests.support.clients import ME, OPEN, invite, ok, refused
from tests.support.waiting import eventually

TOKENS = "/v1/me/tokens"


def test_tokens_are_listed_in_pages_without_their_secrets(ada):
    made = ok(ada.post(TOKENS, json={"scopes": ["play", "read", "play"], "label": "<b>"}), 201)
    first = ok(ada.get(TOKENS, params={"limit": 1}))
    second = ok(ada.get(TOKENS, params={"limit": 1, "cursor": first["next"]}))
    assert [(each["scopes"], each["current"]) for each in first["items"]] == [(SCOPES, True)]
    facts = {"id": made["id"], "created_at": made["created_at"], "current": False}
    facts |= {"expires_at": None, "last_used_at": None, "app": None}
    assert second["items"] == [{**facts, "label": "<b>", "scopes": ["read", "play"]}]
    assert second["next"] is None
    assert refused(ada.get(TOKENS, params={"cursor": "Ilx1MDAwMCI"})) == (400, "malformed")


def test_a_token_passes_on_only_the_scopes_that_it_has(ada):
    narrow = with_scopes(ada, "account", "read")
    assert ok(with_scopes(narrow, "read").get("/v1/me"))["id"] == ada.id
    wider = narrow.post(TOKENS, json={"scopes": ["read", "play"]})
    assert refused(wider) == (403, "insufficient_scope")


@pytest.mark.parametrize("scopes", [[], ["admin"], ["read"] * 6, "read", None])
def test_scopes_are_a_short_list_of_known_ones(ada, scopes):
    assert refused(ada.post(TOKENS, json={"scopes": scopes})) == (400, "malformed")


@pytest.mark.parametrize(
    ("path", "body", "secret"),
    [(TOKENS, {"scopes": ["read"]}, "token"), ("/v1/tickets", {}, "ticket")],
)
def test_a_repeat_gets_the_first_secret_though_it_is_stored_nowhere(
    common_service, node, other_node, ada, path, body, secret
):
    key = new_key()
    calls = [partial(ada.via(n).post, path, json=body, headers=key) for n in (node, other_node) * 2]
    first, *repeats = [ok(reply, 201) for reply in at_once(calls)]
    assert repeats == [first] * 3
    assert len(ok(ada.get(TOKENS))["items"]) == (2 if secret == "token" else 1)
    assert not tables_holding(common_service, first[secret][4:], ada.token[4:])
    sibling = with_scopes(ada, *SCOPES)
    assert refused(sibling.post(path, json=body, headers=key)) == (422, "idempotency_key_reused")


def test_a_player_has_at_most_100_tokens_and_can_still_sign_in(stranger, ada):
    set_password(ada)
    create = partial(ada.post, TOKENS, json={"scopes": ["account"]})
    for _ in range(96):
        ok(create(), 201)
    last = at_once([create] * 6)
    assert sorted(reply.status_code for reply in last) == [201] * 3 + [429] * 3
    assert refused(create()) == (429, "too_many_tokens")
    ada_again = {"Authorization": f"Bearer {ok(sign_in(stranger, ada.name), 201)['token']}"}
    assert len(ok(stranger.get(TOKENS, params={"limit": 200}, headers=ada_again))["items"]) == 100
    assert refused(ada.get("/v1/me")) == (401, "unauthorized")


def test_any_token_revokes_itself_and_only_its_owner_revokes_another(ada, bea):
    one, two, three = (with_scopes(ada, "collect") for _ in range(3))
    assert refused(one.delete(f"{TOKENS}/{two.token_id}")) == (403, "insufficient_scope")
    assert refused(bea.delete(f"{TOKENS}/{two.token_id}")) == (404, "not_found")
    assert one.delete(f"{TOKENS}/current").status_code == 204
    assert two.delete(f"{TOKENS}/{two.token_id}").status_code == 204
    assert ada.delete(f"{TOKENS}/{three.token_id}").status_code == 204
    assert refused(ada.delete(f"{TOKENS}/{three.token_id}")) == (404, "not_found")
    assert [gone.get("/v1/games").status_code for gone in (one, two, three)] == [401] * 3


@pytest.mark.parametrize("announced", [True, False], ids=["through Redis", "by polling"])
def test_revoking_closes_that_tokens_streams_on_another_node(
    common_service, other_node, ada, announced
):
    match, app = ada.create("pig", [ME, OPEN]), with_scopes(ada, "read")
    path, ticket = stream_of(match), {"ticket": ticket_of(app)}
    with (
        app.via(other_node).listen(path) as by_token,
        other_node.client().listen(path, params=ticket) as by_ticket,
        ada.via(other_node).listen(path) as kept,
    ):
        assert [next(stream).id for stream in (by_token, by_ticket, kept)] == [1, 1, 1]
        if announced:
            ada.delete(f"{TOKENS}/{app.token_id}")
        else:
            common_service.sql("delete from tokens where id = $1", app.token_id)
        assert list(by_token) == list(by_ticket) == []
        ada.do("stir", match, entropy="still here")
        assert next(kept).id == 2
    assert refused(app.via(other_node).get(path)) == (401, "unauthorized")
    assert refused(other_node.client().get(path, params=ticket)) == (401, "unauthorized")


def test_revoking_closes_that_tokens_socket_on_another_node(other_node, ada):
    match, app = ada.create("pig", [ME, OPEN]), with_scopes(ada, "read")
    url = f"ws://127.0.0.1:{other_node.port}/v1/matches/{match['id']}/socket"
    with connect(f"{url}?ticket={ticket_of(app)}", proxy=None) as socket:
        assert '"you":0' in socket.recv(60)
        app.delete(f"{TOKENS}/current")
        with pytest.raises(ConnectionClosed):
            socket.recv(60)


def test_a_token_expires_with_all_that_it_handed_on(node, ada):
    made = ok(ada.post(TOKENS, json={"scopes": SCOPES, "expires_in": 2}), 201)
    brief = node.client(made["token"])
    for longer in ({}, {"expires_in": 3600}):
        child = ok(brief.post(TOKENS, json={"scopes": ["read"], **longer}), 201)
        assert child["expires_at"] == made["expires_at"]
    assert ok(brief.post("/v1/tickets"), 201)["expires_at"] == made["expires_at"]
    assert refused(set_password(brief)) == (403, "insufficient_scope")
    with brief.listen("/v1/me/stream") as messages:
        assert list(messages) == []
    # The timer that ends a stream can be a millisecond early.
    eventually(lambda: brief.get("/v1/me").status_code == 401)
    assert len(ok(ada.get(TOKENS))["items"]) == 1


def test_last_use_is_shown_and_is_not_written_for_each_request(common_service, ada):
    script = with_scopes(ada, "read")

    def use_and_look():
        ok(script.get("/v1/me"))
        return ok(ada.get(TOKENS))["items"][1]["last_used_at"]

    first = use_and_look()
    assert first is not None
    assert use_and_look() == first
    aging = "update tokens set last_used_at = last_used_at - interval '5 minutes' where id = $1"
    common_service.sql(aging, script.token_id)
    assert use_and_look() > first


def test_a_new_password_can_sign_every_other_token_out(ada):
    script = with_scopes(ada, "read")
    assert set_password(ada).status_code == 204
    ok(script.get("/v1/me"))
    assert set_password(ada, old_password=PASSWORD, sign_out_others=True).status_code == 204
    assert refused(script.get("/v1/me")) == (401, "unauthorized")
    assert [each["current"] for each in ok(ada.get(TOKENS))["items"]] == [True]


def test_notify_tells_of_turns_and_shows_only_what_a_spectator_sees(ada, bea, stranger):
    match = bea.do("join", ada.create("florence", [ME, invite(bea)]))
    mover = ada if ada.match(match)["legal_actions"] else bea
    told, public = with_scopes(mover, "notify"), stranger.match(match)
    assert mover.match(match) != public
    assert told.match(match) == public
    with told.listen("/v1/me/stream") as messages:
        turn = next(messages)
    assert (turn.event, turn.data["match"]) == ("turn", public)
    for forbidden in (told.get("/v1/me"), told.post("/v1/tickets"), told.ask("resign", match)):
        assert refused(forbidden) == (403, "insufficient_scope")
