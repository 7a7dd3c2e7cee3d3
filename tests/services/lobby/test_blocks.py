import random
from collections import Counter
from functools import partial
from itertools import combinations
from types import SimpleNamespace

from podium.domain.matches.pairing import tables
from podium.services.lobby.invitations import MAX_OPEN_INVITATIONS
from tests.support.bursts import at_once
from tests.support.clients import ME, OPEN, invite, ok, refused
from tests.support.lobby import enter, look, outcome, own_pool, started

BLOCKED = (403, "blocked")


def block(player, other):
    assert player.put(f"/v1/me/blocks/{other.id}").status_code == 204


def new_match(creator, seat):
    return creator.post("/v1/matches", json={"game": "pig", "seats": [ME, seat]})


def new_cup(creator, entrant):
    return creator.post("/v1/championships", json={"game": "pig", "entrants": [ME, entrant]})


def test_a_block_closes_every_way_to_ask_until_it_is_lifted(ada, bea):
    played, running = started(ada, bea), started(bea, ada)
    bea.do("resign", played)
    offer, cup = bea.do("rematch", played), ok(new_cup(bea, invite(ada)), 201)
    block(ada, bea)
    block(ada, bea)
    assert ok(ada.get("/v1/me/blocks"))["items"] == [{"player": bea.id, "name": bea.name}]
    assert ok(bea.get("/v1/me/blocks"))["items"] == []
    assert (bea.match(offer)["status"], bea.match(running)["status"]) == ("aborted", "playing")
    assert ok(bea.get(f"/v1/championships/{cup['id']}"))["status"] == "aborted"

    assert bea.delete(f"/v1/me/blocks/{ada.id}").status_code == 204
    for one, other in ((ada, bea), (bea, ada)):
        open_cup = ok(new_cup(other, OPEN), 201)
        assert refused(new_match(one, invite(other))) == BLOCKED
        assert refused(new_cup(one, invite(other))) == BLOCKED
        assert refused(one.ask("rematch", played)) == BLOCKED
        assert refused(one.ask("join", other.create("pig", [ME, OPEN]))) == BLOCKED
        assert refused(one.post(f"/v1/championships/{open_cup['id']}/join")) == BLOCKED

    assert ada.delete(f"/v1/me/blocks/{bea.id}").status_code == 204
    assert started(bea, ada)["status"] == "playing"


def test_only_another_player_can_be_blocked_and_an_erasure_forgets_it(ada, bea):
    assert refused(ada.put(f"/v1/me/blocks/{ada.id}")) == (400, "malformed")
    assert refused(ada.put("/v1/me/blocks/nobody")) == (404, "not_found")
    block(ada, bea)
    bea.delete("/v1/me").raise_for_status()
    assert ok(ada.get("/v1/me/blocks"))["items"] == []


def test_the_queue_passes_over_a_blocked_player(node, ada, bea):
    block(bea, ada)
    terms, cleo = own_pool(), node.register()
    entries = [enter(player, **terms) for player in (ada, bea, cleo)]
    assert outcome(ada, entries[0])["match"] == outcome(cleo, entries[2])["match"]
    assert look(bea, entries[1])["status"] == "waiting"


def test_no_table_has_a_clash_and_no_two_who_could_play_are_left():
    for seed in range(200):
        luck = random.Random(seed)
        seats = luck.randint(2, 4)
        waiters = [
            SimpleNamespace(id=n, rating=luck.randrange(900, 1100), seconds_waited=60 + n)
            for n in range(9)
        ]
        pairs = set(map(frozenset, combinations(range(9), 2)))
        blocks = set(luck.sample(sorted(pairs, key=sorted), luck.randrange(30)))
        found = tables(waiters, seats, lambda a, b, blocks=blocks: {a.id, b.id} in blocks)
        seated = [{waiter.id for waiter in table} for table in found]
        everyone = set().union(*seated)
        assert len(everyone) == seats * len(seated)
        assert not any(pair <= table for pair in blocks for table in seated)
        assert seats > 2 or all(pair & everyone for pair in pairs - blocks)


def test_open_invitations_to_one_player_are_limited_across_all_kinds(service):
    node = service.start_node(rate_limits="on")
    ada, bea, cleo = (node.register() for _ in range(3))
    played = started(ada, bea)
    bea.do("resign", played)
    ok(new_cup(ada, invite(bea)), 201)
    burst = at_once(partial(new_match, ada.via(node), invite(bea)) for _ in range(14))
    room = MAX_OPEN_INVITATIONS - 1
    assert Counter(reply.status_code for reply in burst) == {201: room, 429: 14 - room}
    assert refused(new_cup(ada, invite(bea))) == (429, "too_many_invitations")
    assert refused(ada.ask("rematch", played)) == (429, "too_many_invitations")
    ok(new_match(ada, invite(cleo)), 201)
    ok(new_match(bea, invite(ada)), 201)
    bea.do("join", next(reply.json() for reply in burst if reply.status_code == 201))
    assert ada.do("rematch", played)["status"] == "waiting"
