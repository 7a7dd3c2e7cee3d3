"""Championships through the API, on two nodes."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.services.championships.championship_writer import MAX_WAITING_ENTRIES
from tests.support.championships import (
    ask,
    await_cup,
    await_end,
    enter,
    match_of,
    path_of,
    play_out,
    read,
)
from tests.support.clients import BOT, ME, OPEN, invite, ok, refused
from tests.support.docs import run_page
from tests.support.public_log import key_of

DRIVER = {"type": "historical"}


def points(cup):
    return {row["entrant"]: row["points"] for row in cup["standings"]}


def test_a_cup_tours_the_tracks_and_each_row_leads_to_its_matches(node, ada):
    cup = await_end(ada, enter(ada, "formula-elf", [BOT, BOT, BOT]))
    matches = [ada.match({"id": fixture["match"]}) for fixture in cup["fixtures"]]
    assert [m["options"]["track"] for m in matches] == ["candy-cane", "north-pole", "snowflake"]
    assert {m["options"]["grid"] for m in matches} == {"random"}
    for row in cup["standings"]:
        for finish, fixture, match in zip(row["matches"], cup["fixtures"], matches, strict=True):
            seat = fixture["entrants"].index(row["entrant"])
            [place] = [each["place"] for each in match["result"]["podium"] if each["seat"] == seat]
            assert (finish["match"], finish["place"]) == (match["id"], place)
            assert (fixture["seq"], fixture["hash"]) == (match["seq"], match["hash"])
        assert row["points"] == sum(finish["points"] for finish in row["matches"])
    for suffix, left_out in (("", False), ("/export?matches=false", True)):
        done = CliRunner().invoke(main, ["verify", "--json", node.url + path_of(cup) + suffix])
        report = json.loads(done.stdout)
        assert points(report["championship"]) == points(cup)
        assert ("matches_left_out" in {each["code"] for each in report["not_proved"]}) == left_out


def test_a_florence_round_robin_is_played_across_two_nodes(node, other_node, ada, bea):
    cup = enter(ada, "florence", [ME, invite(bea), BOT], rounds=[{}])
    assert (cup["format"], cup["status"], cup["current_match"]) == ("round_robin", "waiting", None)
    assert cup["clock"] == {"seconds_per_decision": 86400}
    bea = bea.via(other_node)
    assert ok(ask(bea, "join", cup))["current_match"]
    cup = play_out(cup, [ada, bea])
    due = dict.fromkeys(range(3), 0)
    for fixture in cup["fixtures"]:
        match = ada.match({"id": fixture["match"]})
        seated = [cup["entrants"][n]["player"] for n in fixture["entrants"]]
        assert [seat["player"] for seat in match["seats"]] == seated
        winners = [each["seat"] for each in match["result"]["podium"] if each["place"] == 1]
        for seat in winners:
            due[fixture["entrants"][seat]] += 2 // len(winners)
    assert points(cup) == points(read(bea, cup)) == due


def test_two_nodes_begin_each_match_once(node, other_node, ada):
    cup = enter(ada, "pig", [ME, BOT], rounds=[{}] * 4)
    for fixture, each in enumerate((node, other_node) * 2):
        ada.via(each).do("resign", match_of(ada, cup, fixture))
    cup = await_end(ada, cup)
    made = ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]
    assert [match["id"] for match in made][::-1] == [f["match"] for f in cup["fixtures"]]


def test_a_race_for_the_last_place_seats_one_player_in_one_match(node, other_node, ada):
    cup = enter(ada, "pig", [ME, OPEN])
    rivals = [each.register() for each in (node, other_node) * 3]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda rival: ask(rival, "join", cup), rivals))
    assert sorted(reply.status_code for reply in replies) == [200, *[409] * 5]
    assert len(ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]) == 1


def test_a_repeated_request_gets_the_first_reply(node, other_node, ada, bea):
    def create(client, entrants=(ME, OPEN)):
        body = {"game": "pig", "entrants": entrants}
        return client.post("/v1/championships", json=body, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(4) as pool:
        cup, *twins = (ok(r, 201) for r in pool.map(create, [ada, ada.via(other_node)] * 2))
    joined = ok(ask(bea, "join", cup, key="j"))
    ok(ask(bea, "withdraw", cup))
    assert [*twins, ok(create(ada), 201)] == [cup] * 4
    assert ok(ask(bea.via(other_node), "join", cup, key="j")) == joined
    assert refused(create(ada, [ME, BOT])) == (422, "idempotency_key_reused")


def test_lists_find_championships_by_player_game_and_status(ada, bea):
    declined, waiting = (enter(ada, "pig", [ME, other]) for other in (invite(bea), OPEN))
    aborted = ok(ask(ada, "abort", enter(ada, "florence", [OPEN, OPEN])))
    assert ok(ask(bea, "decline", declined))["reason"] == "declined"

    def found(player=ada, **params):
        page = ok(ada.get("/v1/championships", params={"player": player.id, **params}))
        rest = found(player, **params | {"cursor": page["next"]}) if page["next"] else []
        return [each["id"] for each in page["items"]] + rest

    assert found(limit=2) == [aborted["id"], waiting["id"], declined["id"]]
    assert found(bea) == found(game="pig", status="aborted") == [declined["id"]]
    assert found(joinable=True) == [waiting["id"]]


def test_withdrawing_resigns_the_match_in_play(ada, bea):
    cup = enter(ada, "pig", [ME, OPEN])
    match = {"id": ok(ask(bea, "join", cup))["current_match"]}
    ok(ask(bea, "withdraw", cup))
    assert ada.match(match)["result"]["reason"] == "resigned"
    cup = await_end(ada, cup)
    assert [fixture["status"] for fixture in cup["fixtures"]] == ["finished", "walkover"]
    assert points(cup) == {0: 4, 1: 0}


def test_an_erased_entrant_stalls_nothing(node, ada, bea):
    running = enter(ada, "pig", [ME, OPEN])
    ok(ask(bea, "join", running))
    invited, created = enter(ada, "pig", [ME, invite(bea)]), enter(bea, "pig", [OPEN, OPEN])
    joined = enter(ada, "pig", [ME, OPEN, OPEN])
    ok(ask(bea, "join", joined))
    assert bea.delete("/v1/me").status_code == 204
    cup = await_end(ada, running)
    assert points(cup) == {0: 4, 1: 0}
    assert (cup["entrants"][1]["name"], cup["entrants"][1]["withdrawn"]) == (None, True)
    assert await_end(ada, invited)["reason"] == "declined"
    assert await_end(ada, created)["reason"] == "called_off"
    await_cup(ada, joined, lambda now: now["entrants"][1]["type"] == "open")
    assert bea.name not in ada.get(path_of(running, "export")).text


def test_one_with_no_points_yet_verifies_under_the_servers_key(node, ada):
    waiting, running = (enter(ada, "florence", [ME, rival]) for rival in (OPEN, BOT))
    for cup in (waiting, running):
        arguments = ["verify", node.url + path_of(cup), "--key", key_of(ada).text]
        assert CliRunner().invoke(main, arguments).exit_code == 0


def test_joining_and_leaving_cannot_go_on_for_ever(ada, bea):
    cup = enter(ada, "pig", [ME, OPEN, OPEN])
    for verb in islice(cycle(("join", "withdraw")), MAX_WAITING_ENTRIES - 1):
        assert cup["status"] == "waiting"
        cup = ok(ask(bea, verb, cup))
    assert (cup["status"], cup["reason"]) == ("aborted", "expired")


@pytest.mark.slow
def test_a_silent_entrant_is_withdrawn(node, ada):
    clock = {"seconds_per_decision": 1}
    cup = enter(ada, "florence", [ME, BOT], rounds=[{}] * 3, clock=clock)
    cup = await_end(ada, cup)
    assert [fixture["status"] for fixture in cup["fixtures"]] == [*["finished"] * 2, "walkover"]
    assert cup["entrants"][0]["withdrawn"]
    assert CliRunner().invoke(main, ["verify", node.url + path_of(cup)]).exit_code == 0


@pytest.mark.slow
def test_two_silent_entrants_are_withdrawn_though_one_pass_each_ends_their_matches(node, ada, bea):
    clock = {"seconds_per_decision": 1}
    cup = enter(ada, "florence", [ME, invite(bea)], rounds=[{}] * 3, clock=clock)
    ok(bea.post(f"{path_of(cup)}/join"))
    cup = await_end(ada, cup)
    assert [fixture["status"] for fixture in cup["fixtures"]] == [*["finished"] * 2, "walkover"]
    assert [entrant["withdrawn"] for entrant in cup["entrants"]] == [True, True]
    assert CliRunner().invoke(main, ["verify", node.url + path_of(cup)]).exit_code == 0


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"game": "chess"}, "no `game`"),
        ({"entrants": [ME]}, "length >= 2"),
        ({"entrants": [BOT] * 17}, "length <= 16"),
        ({"entrants": [BOT] * 16, "rounds": [{}] * 3}, "360 matches"),
        ({"entrants": [BOT] * 3, "format": "series"}, "round_robin"),
        ({"entrants": [ME, DRIVER]}, "no `historical`"),
        ({"entrants": [ME, {"type": "invite", "player": "x"}]}, "no player"),
        ({"entrants": [ME, OPEN, {"type": "bot", "level": "strong"}]}, "no bot"),
        ({"points": [0, 1]}, "`points`"),
        ({"rounds": [{}, {"options": {"laps": 1.5}}]}, "`laps`"),
        ({"game": "cfr", "rounds": [{}, {"options": {"track": "moon"}}]}, "no track"),
        ({"game": "cfr", "entrants": [ME, DRIVER | {"driver": "x"}]}, "no driver"),
        ({"game": "cfr", "entrants": [DRIVER] * 16}, "at most"),
    ],
)
def test_bad_terms_are_refused_at_once(ada, body, said):
    reply = ada.post("/v1/championships", json={"game": "pig", "entrants": [ME, OPEN]} | body)
    assert refused(reply)[0] == 400
    assert said in reply.json()["detail"]


def test_the_manual(common_service, node):
    assert "Verified" in run_page("docs/championships.md", common_service, node)
