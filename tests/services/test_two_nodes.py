import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import pytest
import redis

from tests.support.bursts import at_once
from tests.support.clients import BOT, ME, OPEN, ok, play, refused


def test_four_gears_chosen_at_the_same_instant_through_two_nodes_are_all_accepted(node, other_node):
    players = [each.register() for each in (node, other_node) * 2]
    for _ in range(5):
        match = players[0].create("formula-elf", [ME, *[OPEN] * 3], options={"level": "advanced"})
        joined = at_once([partial(player.do, "join", match) for player in players[1:]])
        assert sorted(view["you"] for view in joined) == [1, 2, 3]
        views = [player.match(match) for player in players]
        gears = [
            partial(
                p.act, match, {"type": "elf.gear", "gear": v["you"] + 1}, decision=v["decision"]
            )
            for p, v in zip(players, views, strict=True)
        ]
        assert sorted(reply["seq"] for reply in at_once(gears)) == [6, 7, 8, 9]
        assert [kart["gear"] for kart in players[0].match(match)["state"]["karts"]] == [1, 2, 3, 4]


def test_twenty_copies_of_one_request_make_one_entry(ada, node, other_node):
    copies = [ada.via(each) for each in (node, other_node) * 10]
    body, key = {"game": "formula-elf", "seats": [ME, BOT]}, {"Idempotency-Key": uuid.uuid4().hex}
    made = at_once([partial(copy.post, "/v1/matches", json=body, headers=key) for copy in copies])
    match = ok(made[0], 201)
    assert [ok(reply, 201) for reply in made] == [match] * 20
    assert len(ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]) == 1

    roll = {"type": "elf.roll", "dice": 6}
    rolled = at_once([partial(copy.do, "actions", match, key="k", action=roll) for copy in copies])
    assert rolled == [ada.match(match)] * 20
    assert rolled[0]["seq"] == match["seq"] + 1


@pytest.mark.parametrize("game", ["formula-elf", "cfr"])
def test_a_match_has_one_etag_on_the_node_that_made_it_and_on_any_other(ada, other_node, game):
    path = f"/v1/matches/{ada.create(game, [ME, OPEN])['id']}"
    held = {"If-None-Match": ada.get(path).headers["etag"]}
    assert ada.via(other_node).get(path, headers=held).status_code == 304


def test_a_repeated_request_for_a_championship_gets_the_same_bytes(ada):
    entrants = [
        ME,
        OPEN,
        *({"type": "historical", "driver": d} for d in ("niki-lauda", "jim-clark")),
    ]
    body, key = {"game": "cfr", "entrants": entrants, "rounds": [{}]}, {"Idempotency-Key": "cup"}
    first, again = (ada.post("/v1/championships", json=body, headers=key) for _ in range(2))
    assert (first.status_code, first.text) == (201, again.text)


def test_twenty_copies_with_a_decision_and_no_key_act_once(ada, node, other_node):
    match = ada.create("pig", [ME, BOT])
    body = {"action": {"type": "pig.roll"}, "decision": match["decision"]}
    copies = [ada.via(each) for each in (node, other_node) * 10]
    replies = at_once([partial(copy.ask, "actions", match, **body) for copy in copies])
    assert [refused(r) for r in replies if r.status_code != 200] == [(409, "stale_decision")] * 19


def test_a_node_never_refuses_from_a_stale_cache(ada, bea, other_node):
    match = ada.create("pig", [ME, OPEN])
    bea.via(other_node).do("join", match)
    assert ada.act(match, {"type": "pig.roll"})["seq"] == 4


def test_a_reply_shows_a_name_that_was_just_changed_on_another_node(ada, bea, other_node):
    match = ada.create("formula-elf", [ME, OPEN, OPEN])
    bea.do("join", match)
    ok(bea.via(other_node).patch("/v1/me", json={"name": f"{bea.name} II"}))
    assert ada.do("stir", match, entropy="x")["seats"][1]["name"] == f"{bea.name} II"


def test_a_stream_cut_again_and_again_gets_every_entry_once_from_either_node(ada, node, other_node):
    match = ada.create("formula-elf", [ME, BOT], options={"level": "advanced"})
    path, seen = f"/v1/matches/{match['id']}/stream?after=0", []
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play, match, [ada])
        while not seen or seen[-1].data["match"]["status"] != "finished":
            headers = {"Last-Event-ID": str(seen[-1].id)} if seen else {}
            with ada.via((node, other_node)[len(seen) % 2]).listen(path, headers=headers) as stream:
                seen += islice(stream, 13)
        replies = playing.result()
    last = ada.match(match)["seq"]
    assert [message.id for message in seen] == list(range(1, last + 1))
    assert {message.event for message in seen} == {"update"}
    assert all(seen[reply["seq"] - 1].data["match"] == reply for _, reply in replies)
    assert ada.get(path, headers={"Last-Event-ID": str(last)}).status_code == 204


def test_a_new_stream_opens_with_the_present_and_ends_with_the_match(ada, other_node):
    match = ada.create("pig", [ME, BOT])
    with other_node.client().listen(f"/v1/matches/{match['id']}/stream") as stream:
        opening = next(stream)
        assert (opening.id, opening.data["match"]["you"]) == (match["seq"], None)
        ada.do("resign", match)
        assert [message.data["match"]["status"] for message in stream] == ["finished"]


def test_redis_is_told_an_entrys_seq_and_none_of_its_secrets(common_service, ada, other_node):
    match = ada.create("pig", [ME, OPEN])
    with (
        redis.Redis.from_url(common_service.redis_url).pubsub() as channel,
        other_node.client().listen(f"/v1/matches/{match['id']}/stream"),
    ):
        channel.psubscribe(f"podium:*:match:{match['id']}")
        assert channel.get_message(timeout=60)["type"] == "psubscribe"
        stirred = ada.do("stir", match, entropy="snow")
        while (told := int(channel.get_message(timeout=60)["data"])) != stirred["seq"]:
            assert told == match["seq"]


@pytest.mark.parametrize("given", ["abc", "-1", "1.5", "9" * 40])
def test_a_last_event_id_that_we_never_sent_gets_400(ada, given):
    path = f"/v1/matches/{ada.create('pig', [ME, OPEN])['id']}/stream"
    assert refused(ada.get(path, headers={"Last-Event-ID": given})) == (400, "malformed")
