from collections import Counter
from functools import partial

import pytest

from tests.support.bursts import at_once
from tests.support.clients import ok, refused
from tests.support.lobby import assert_verifies, enter, look, outcome, own_pool
from tests.support.waiting import eventually


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("florence", 2, {}), ("formula-elf", 4, {"level": "advanced"}), ("cfr", 3, {"laps": 1})],
)
def test_the_queue_starts_a_rated_match_of_any_game(node, other_node, game, seats, options):
    players = [node.register().via((node, other_node)[n % 2]) for n in range(seats)]
    terms = {"game": game, "seats": seats, "options": options}
    entries = [enter(player, **terms) for player in players]
    [match_id] = {outcome(*each)["match"] for each in zip(players, entries, strict=True)}
    match = players[0].match({"id": match_id})
    assert (match["status"], match["rated"]) == ("playing", True)
    assert match["clock"] == {"seconds_per_decision": 86400}
    assert match["options"] == entries[0]["options"] | options
    assert {seat["player"] for seat in match["seats"]} == {player.id for player in players}
    for player in players[1:]:
        player.do("resign", match)
    players[0].ask("resign", match)
    assert_verifies(players[0], match)


def test_only_equal_terms_meet_and_a_default_equals_its_value(node, ada, bea):
    terms = own_pool() | {"game": "formula-elf"}
    differences = [{"rated": False}, {"seats": 3}, {"options": {"laps": 2}}, own_pool()]
    others = [(p := node.register(), enter(p, **terms | each)) for each in differences]
    first, second = enter(ada, **terms), enter(bea, **terms, options={"laps": 1})
    assert outcome(ada, first)["match"] == outcome(bea, second)["match"] is not None
    assert [look(*each)["status"] for each in others] == ["waiting"] * 4


def test_a_crowd_on_two_nodes_is_seated_exactly_once(node, other_node):
    players = [node.register().via((node, other_node)[n % 2]) for n in range(12)]
    terms = own_pool()
    entries = at_once(partial(enter, player, **terms) for player in players)
    matches = [outcome(*each)["match"] for each in zip(players, entries, strict=True)]
    assert list(Counter(matches).values()) == [2] * 6
    for player, match_id in zip(players, matches, strict=True):
        listed = ok(player.get("/v1/matches", params={"player": player.id}))["items"]
        assert [match["id"] for match in listed] == [match_id]


def test_two_nodes_that_both_hold_a_pool_make_one_match(ada, bea, other_node, common_service):
    """The ledger's lock stalls one node's commit until the other has taken the pool over."""

    def both_are_committing():
        common_service.sql(
            "update due_work set claimed_until = '-infinity' where subject ^@ 'queue'"
        )
        return any("queue_entries" in query for query in common_service.stalled_queries())

    terms = own_pool()
    with common_service.stalled_ledger():
        first, second = enter(ada, **terms), enter(bea, **terms)
        eventually(both_are_committing)
    match_id = outcome(ada, first)["match"]
    eventually(lambda: not both_are_committing())
    assert look(bea, second)["match"] == match_id
    listed = ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]
    assert [match["id"] for match in listed] == [match_id]


def test_leaving(ada, bea):
    terms = own_pool()
    entry = enter(ada, **terms)
    path = f"/v1/queue/{entry['id']}"
    assert refused(ada.post("/v1/queue", json=terms)) == (409, "already_queued")
    assert refused(bea.get(path)) == refused(bea.delete(path)) == (404, "not_found")
    assert ok(ada.delete(path))["status"] == ok(ada.delete(path))["status"] == "left"
    waiting, again = enter(bea, **terms), enter(ada, **terms)
    assert outcome(ada, again)["match"] == outcome(bea, waiting)["match"]
    assert refused(ada.delete(f"/v1/queue/{again['id']}")) == (409, "already_matched")
    page = ok(ada.get("/v1/queue", params={"limit": 1}))
    rest = ok(ada.get("/v1/queue", params={"cursor": page["next"]}))
    assert [each["status"] for each in page["items"] + rest["items"]] == ["matched", "left"]


def test_an_entry_expires_and_its_player_can_enter_again(ada):
    terms = own_pool()
    lapsed = outcome(ada, enter(ada, **terms, wait_seconds=1))
    assert (lapsed["status"], lapsed["match"], lapsed["rating_gap"]) == ("expired", None, None)
    assert enter(ada, **terms)["status"] == "waiting"


def test_a_repeated_entry_gets_the_first_reply(ada, bea, other_node):
    terms, key = own_pool(), {"Idempotency-Key": "queue"}
    posts = [
        partial(c.post, "/v1/queue", json=terms, headers=key) for c in (ada, ada.via(other_node))
    ]
    first, twin = (ok(reply, 201) for reply in at_once(posts))
    outcome(bea, enter(bea, **terms))
    assert first == twin == ok(posts[0](), 201)
    assert len(ok(ada.get("/v1/queue"))["items"]) == 1


def test_distant_ratings_meet_only_after_waiting(node, ada, bea, common_service):
    def alter(entry, change):
        common_service.sql(f"update queue_entries set {change} where id = $1", entry["id"])

    terms = own_pool()
    master = enter(ada, **terms)
    alter(master, "rating = rating + 5000")
    pair = [(p := node.register(), enter(p, **terms)) for _ in range(2)]
    assert outcome(*pair[0])["match"] == outcome(*pair[1])["match"]
    novice = enter(bea, **terms)
    eventually(lambda: look(bea, novice)["rating_gap"] > novice["rating_gap"])
    assert look(ada, master)["status"] == "waiting"
    alter(master, "entered_at = entered_at - interval '5 minutes'")
    assert outcome(ada, master)["match"] == outcome(bea, novice)["match"] is not None


@pytest.mark.parametrize(
    "terms",
    [
        {"game": "chess"},
        {"game": "florence", "seats": 3},
        {"game": "cfr", "seats": 1},
        {"game": "formula-elf", "options": {"level": "expert"}},
        {"game": "formula-elf", "options": {"track": "nowhere"}},
        {"game": "pig", "options": {"colour": 1.5}},
        {"game": "pig", "clock": {"seconds_per_decision": 0}},
        {"game": "pig", "entropy": "would bind nothing"},
        {"game": "pig", "wait_seconds": 0},
    ],
)
def test_bad_terms_are_refused_on_entering(ada, terms):
    assert refused(ada.post("/v1/queue", json=terms))[0] == 400
    assert ok(ada.get("/v1/queue"))["items"] == []
