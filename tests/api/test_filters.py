"""What ordinary clients put in a query string."""

import pytest

from tests.support.accounts import stream_of, with_scopes
from tests.support.championships import enter
from tests.support.clients import BOT, ME, OPEN, ok, refused
from tests.support.lobby import started


def test_each_list_understands_a_game_and_a_player_or_refuses_them(ada, bea, stranger):
    match = ada.create("florence", [ME, BOT])
    ada.do("resign", match)
    cup = enter(ada, "florence", [ME, OPEN])
    podiums = f"/v1/players/{ada.id}/podiums"
    lists = {"/v1/matches": match, "/v1/championships": cup, "/v1/export/matches": match}

    def has(path, reader=ada, **query):
        return (
            lists.get(path, match)["id"] in reader.get(path, params=query).raise_for_status().text
        )

    for path in lists:
        for player in ("me", ada.name.upper(), ada.id.upper()):
            assert has(path, player=player, game="Florence")
        assert not has(path, player="me", game="Formula Elf")
        assert not has(path, bea, player="me")
        assert refused(stranger.get(path, params={"player": "me"})) == (401, "unauthorized")
        assert refused(ada.get(path, params={"player": "no one"})) == (400, "unknown_player")
    assert has(podiums, game="Florence")
    assert has("/v1/matches", creator="me")
    assert refused(with_scopes(ada, "play").get("/v1/matches?player=me"))[0] == 403
    figures = [f"/v1/players/{ada.id}/{end}" for end in ("ratings", f"versus/{bea.id}")]
    for path in figures:
        ok(ada.get(path, params={"game": "Formula Elf"}))
    for path in (*lists, *figures, podiums):
        reply = ada.get(path, params={"game": "chess"})
        assert refused(reply) == (400, "unknown_game")
        assert "formula-elf, florence, cfr" in reply.json()["detail"]

    ok(bea.patch("/v1/me", json={"name": ada.id}))
    assert ada.delete("/v1/me").is_success
    assert has("/v1/matches", stranger, player=ada.id)


def test_a_chart_is_centred_on_the_caller(ada, bea):
    bea.do("resign", started(ada, bea, rated=True))
    page = ok(bea.get("/v1/charts/pig?around=me&limit=1"))
    assert [row["player"] for row in page["items"]] == [bea.id]


@pytest.mark.parametrize(
    ("query", "headers", "first"),
    [
        ("lastEventId=1", {}, 2),
        ("after=0&lastEventId=1", {}, 2),
        ("after=0&lastEventId=", {}, 1),
        ("lastEventId=1", {"Last-Event-ID": "0"}, 1),
    ],
)
def test_a_stream_resumes_as_a_polyfill_asks(ada, query, headers, first):
    match = ada.create("pig", [ME, BOT])
    with ada.listen(f"{stream_of(match)}?{query}", headers=headers) as messages:
        assert next(messages).id == first


def test_the_other_streams_take_the_id_too(ada):
    match = ada.create("pig", [ME, BOT])
    before = ada.do("resign", match)["position"] - 1
    with ada.listen(f"/v1/results/stream?game=PIG&lastEventId={before}") as messages:
        assert next(messages).data["match"]["id"] == match["id"]
    assert refused(ada.get("/v1/me/stream?lastEventId=x")) == (400, "malformed")
