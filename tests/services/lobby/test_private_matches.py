from tests.support.clients import ME, OPEN, invite, ok, refused
from tests.support.lobby import assert_verifies

WRONG_CODE = (403, "wrong_join_code")


def listed(client, creator, **filters):
    return ok(client.get("/v1/matches", params={"creator": creator.id, **filters}))["items"]


def test_an_open_seat_needs_the_code_that_only_the_creator_is_shown(node, ada, bea, stranger):
    cleo, request = node.register(), {"game": "formula-elf", "private": True}
    request["seats"] = [ME, invite(cleo), OPEN]
    match, again = (
        ok(ada.post("/v1/matches", json=request, headers={"Idempotency-Key": "once"}), 201)
        for _ in range(2)
    )
    code = match["join_code"]
    assert again == match
    assert ada.match(match)["join_code"] == code
    public = ada.create("pig", [ME, OPEN], private=False)
    assert not {"join_code", "private"} & public.keys()
    assert [each["id"] for each in listed(bea, ada, joinable=True)] == [public["id"]]
    [row] = listed(bea, ada, joinable=False)
    assert (row["id"], row["private"], bea.match(match)["private"]) == (match["id"], True, True)

    for guess in ({}, {"code": None}, {"code": ""}, {"code": code[:-1]}, {"code": "é"}):
        assert refused(bea.ask("join", match, **guess)) == WRONG_CODE
    ada.do("leave", match)
    assert ada.do("join", match)["you"] == 0
    shown = [row, stranger.match(match), bea.match(match, at=1), cleo.do("join", match)]
    assert bea.do("join", match, code=f" {code.upper()} ")["status"] == "playing"
    ada.do("resign", match)
    bea.do("resign", match)
    shown += [bea.events(match), ok(bea.get(f"/v1/matches/{match['id']}/export"))]
    assert code not in str(shown)
    assert_verifies(bea, match)


def test_the_rematch_of_a_private_match_has_a_code_of_its_own(ada, bea):
    first = ada.create("pig", [ME, OPEN], private=True)
    ada.do("abort", first)
    second = ada.do("rematch", first)
    assert refused(bea.ask("join", second, code=first["join_code"])) == WRONG_CODE
    assert bea.do("join", second, code=second["join_code"])["status"] == "playing"
