from functools import partial

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.accounts import (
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
from tests.support.clients import ME, OPEN, ok, refused

TOKENS = "/v1/me/tokens"


def test_tokens_are_listed_in_pages_without_their_secrets(ada):
    made = ok(ada.post(TOKENS, json={"scopes": ["play", "read", "play"], "label": "<b>"}), 201)
    first = ok(ada.get(TOKENS, params={"limit": 1}))
    second = ok(ada.get(TOKENS, params={"limit": 1, "cursor": first["next"]}))
    assert [(each["scopes"], each["current"]) for each in first["items"]] == [(SCOPES, True)]
    facts = {"id": made["id"], "created_at": made["created_at"], "current": False}
    assert second["items"] == [{**facts, "label": "<b>", "scopes": ["read", "play"]}]
    assert second["next"] is None
    assert refused(ada.get(TOKENS, params={"cursor": "Ilx1MDAwMCI"})) == (400, "malformed")


def test_a_token_passes_on_only_the_scopes_that_it_has(ada):
    narrow = with_scopes(ada, "account", "read")
    assert ok(with_scopes(narrow, "read").get("/v1/me"))["id"] == ada.id
    wider = narrow.post(TOKENS, json={"scopes": ["read", "play"]})
    assert refused(wider) == (403, "insufficient_scope")


@pytest.mark.parametrize("scopes", [[], ["admin"], ["read"] * 5, "read", None])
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
