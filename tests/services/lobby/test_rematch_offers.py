from functools import partial

from tests.support.bursts import at_once
from tests.support.clients import ME, OPEN, invite, ok, refused
from tests.support.lobby import assert_verifies, started


def finished(host, guest):
    return guest.do("resign", started(host, guest))


def test_a_rematch_keeps_the_terms_and_invites_the_other_people(ada, bea):
    terms = {
        "options": {"level": "advanced"},
        "clock": {"seconds_per_decision": 500},
        "rated": True,
    }
    first = ada.create("formula-elf", [ME, {"type": "bot", "level": "random"}, OPEN], **terms)
    bea.do("join", first)
    for player in (ada, bea):
        player.do("resign", first)
    first = ada.await_end(first)
    offer = bea.do("rematch", first)
    assert (offer["status"], offer["you"], offer["creator"]) == ("waiting", 2, bea.id)
    assert (offer["seats"][0]["type"], offer["seats"][0]["player"]) == ("invite", ada.id)
    assert bea.do("rematch", first) == offer
    second = ada.do("rematch", first, entropy="again")
    assert (second["id"], second["status"]) == (offer["id"], "playing")
    for kept in ("game", "options", "clock", "rated", "seats"):
        assert second[kept] == first[kept]
    for player in (ada, bea):
        player.do("resign", second)
    assert_verifies(ada, ada.await_end(second))


def test_the_offer_decides_whether_the_seats_rotate(ada, bea):
    first = ada.create("formula-elf", [ME, OPEN, {"type": "bot", "level": "random"}])
    bea.do("join", first)
    for player in (ada, bea):
        player.do("resign", first)
    first = ada.await_end(first)
    assert ada.do("rematch", first, rotate=True)["you"] == 2
    second = bea.do("rematch", first, rotate=False)
    assert (second["status"], second["you"]) == ("playing", 0)
    assert [seat["type"] for seat in second["seats"]] == ["player", "bot", "player"]
    for player in (ada, bea):
        player.do("resign", second)
    assert_verifies(ada, ada.await_end(second))


def test_players_who_ask_at_once_on_two_nodes_land_in_one_match(ada, bea, other_node):
    match, askers = finished(ada, bea), [ada, bea.via(other_node), ada.via(other_node), bea]
    for _ in range(5):
        replies = at_once(partial(player.do, "rematch", match) for player in askers)
        assert len({reply["id"] for reply in replies}) == 1
        match = bea.do("resign", replies[0])
    assert len(ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]) == 6


def test_a_declined_rematch_can_be_offered_again_but_not_by_a_repeat(ada, bea):
    match = finished(ada, bea)
    offer = ok(ada.ask("rematch", match, key="offer"))
    assert ok(ada.ask("rematch", match, key="impatient")) == offer
    bea.do("decline", offer)
    for key in ("offer", "impatient"):
        assert ok(ada.ask("rematch", match, key=key)) == offer
    second = bea.do("rematch", match)
    assert second["id"] != offer["id"]
    assert ada.do("rematch", match)["id"] == second["id"]


def test_a_rematch_that_is_over_is_replaced_even_if_the_asker_had_left_it(node, ada, bea):
    match = finished(ada, bea)
    offer = ada.do("rematch", match)
    ada.do("leave", offer)
    for player in (node.register(), bea):
        player.do("join", offer)
    bea.do("resign", offer)
    second = ada.do("rematch", match)
    assert (second["status"], second["id"] == offer["id"]) == ("waiting", False)
    assert bea.do("rematch", match)["id"] == second["id"]


def test_an_offer_that_its_maker_left_never_seats_the_rival_against_a_stranger(node, ada, bea):
    match = finished(ada, bea)
    left = ada.do("leave", ada.do("rematch", match))
    node.register().do("join", left)
    offer = bea.do("rematch", match)
    assert [seat["player"] for seat in offer["seats"]] == [ada.id, bea.id]
    accepted = ada.do("rematch", match)
    assert (accepted["id"], accepted["status"]) == (offer["id"], "playing")


def test_a_rematch_is_for_the_players_of_a_match_that_is_over(node, ada, bea):
    match = started(ada, bea)
    assert refused(ada.ask("rematch", match)) == (409, "match_not_over")
    ada.do("resign", match)
    assert refused(node.register().ask("rematch", match)) == (403, "not_your_seat")
    assert refused(ada.ask("rematch", {"id": "nothing"})) == (404, "not_found")


def test_a_rematch_of_a_challenge_that_was_declined_is_the_same_challenge(ada, bea):
    match = bea.do("decline", ada.create("pig", [ME, invite(bea)]))
    assert ada.do("rematch", match)["seats"] == match["seats"]


def test_the_seat_of_an_erased_player_is_open(ada, bea):
    match = finished(ada, bea)
    assert bea.delete("/v1/me").is_success
    assert [seat["type"] for seat in ada.do("rematch", match)["seats"]] == ["player", "open"]
