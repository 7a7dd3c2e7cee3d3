"""However a match ends, its streams end with it."""

from contextlib import contextmanager
from functools import partial

import pytest

from podium.services.matches.match_writer import MAX_WAITING_ENTRIES_IF_RATED
from tests.support.bursts import at_once
from tests.support.clients import ME, OPEN, invite, ok, play, refused
from tests.support.lobby import assert_verifies, enter, socket_to, started, told


@contextmanager
def ending_as(viewer, match, status, reason=None):
    path = f"/v1/matches/{match['id']}/stream"
    with viewer.listen(path) as messages, socket_to(viewer, match) as socket:
        yield
        streamed, (heard, code) = list(messages), socket.rest()
    assert code == 1000
    for last in (streamed[-1].data["match"], heard[-1]["match"]):
        assert (last["status"], last["result"] and last["result"]["reason"]) == (status, reason)
    assert_verifies(viewer, match)


def test_completed(ada, bea, other_node):
    match = started(ada, bea, game="florence")
    with ending_as(ada.via(other_node), match, "finished", "completed"):
        play(match, [ada, bea])


def test_resigned(ada, bea, other_node):
    match = started(ada, bea)
    with ending_as(ada.via(other_node), match, "finished", "resigned"):
        bea.do("resign", match)


@pytest.mark.slow
def test_timed_out(ada, bea, other_node):
    match = ada.create("pig", [ME, invite(bea)], clock={"seconds_per_decision": 1})
    with ending_as(ada.via(other_node), match, "finished", "timeout"):
        bea.do("join", match)


def test_declined(ada, bea, other_node):
    match = ada.create("pig", [ME, invite(bea)])
    with ending_as(ada.via(other_node), match, "aborted"):
        bea.do("decline", match)
    assert refused(bea.ask("join", match)) == (409, "match_over")


def test_aborted(ada, other_node):
    match = ada.create("pig", [ME, OPEN])
    with ending_as(other_node.client(), match, "aborted"):
        ada.do("abort", match)


@pytest.mark.slow
def test_challenges_open_matches_and_queue_entries_expire(service):
    node = service.start_node(waiting_seconds=2)
    ada, bea = node.register(), node.register()
    entry = enter(ada, game="pig")
    with bea.listen("/v1/me/stream") as messages:
        open_match, challenge = ada.create("pig", [ME, OPEN]), ada.create("pig", [ME, invite(bea)])
        with ending_as(ada, open_match, "aborted"), ending_as(bea, challenge, "aborted"):
            while told(messages) != ("closed", challenge["id"]):
                pass
    assert ada.events(challenge)[-1]["actor"] == "engine"
    assert refused(bea.ask("join", open_match)) == (409, "match_over")
    assert ok(ada.get("/v1/matches", params={"joinable": "true"}))["items"] == []
    assert ok(ada.get(f"/v1/queue/{entry['id']}"))["status"] == "expired"


def test_a_race_for_the_last_seat_over_two_nodes_has_one_winner(node, other_node, ada):
    rivals = [node.register().via((node, other_node)[n % 2]) for n in range(6)]
    for _ in range(3):
        match = ada.create("pig", [ME, OPEN])
        replies = at_once(partial(rival.ask, "join", match) for rival in rivals)
        [winner] = [r for r, reply in zip(rivals, replies, strict=True) if reply.is_success]
        assert {refused(r) for r in replies if not r.is_success} == {(409, "match_full")}
        assert ada.match(match)["seats"][1]["player"] == winner.id


def test_a_rated_match_cannot_have_its_entries_used_up_before_it_starts(ada):
    match = ada.create("pig", [ME, OPEN], rated=True)
    while match["seq"] < MAX_WAITING_ENTRIES_IF_RATED - 1:
        match = ada.do("stir", match, entropy="again")
    assert match["status"] == "waiting"
    with ending_as(ada, match, "aborted"):
        ada.do("stir", match, entropy="once too often")
