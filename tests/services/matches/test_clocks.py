import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.clients import BOT, ME, OPEN, ok, play
from tests.support.lobby import assert_verifies, enter, outcome, started
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

SECOND = {"seconds_per_decision": 1}
ADVANCED = {"game": "formula-elf", "options": {"level": "advanced"}}


def timeouts(client, match):
    """The entries in which a clock ran out."""
    return [e for e in client.events(match) if e["events"][0]["type"] == "match.timed_out"]


def moment(text):
    return datetime.fromisoformat(text)


def test_a_silent_seat_gets_two_default_actions_and_then_resigns(
    node, other_node, common_service, tmp_path
):
    """Both nodes look for due clocks."""
    player, games = node.register(), ("formula-elf", "cfr")
    matches = [player.create(game, [ME, BOT], clock=SECOND) for game in games]
    for match in matches:
        assert player.await_end(match)["resigned"] == [0]
        fired = timeouts(player, match)
        kinds = [[event["type"] for event in entry["events"]] for entry in fired]
        assert ["match.seat_resigned" in each for each in kinds] == [False, False, True]
        assert all(len(each) > 1 for each in kinds)
        for entry in fired:
            before = player.match(match, at=entry["seq"] - 1)
            assert (entry["actor"], entry["at"] >= before["deadline"]) == ("engine", True)
        assert_verifies(player, match)
    export = tmp_path / "match.json"
    export.write_bytes(player.get(f"/v1/matches/{matches[1]['id']}/export").content)
    assert export.read_text().count('"type":"timeout"') == 3
    verified = common_service.podium("verify", export)
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_acting_starts_the_count_of_timeouts_again(ada):
    match = ada.create("cfr", [ME], clock={"seconds_per_decision": 2})
    eventually(lambda: timeouts(ada, match))

    def act():
        reply = ada.ask("actions", match, action=ada.match(match)["legal_actions"][0])
        return reply.is_success and reply.json()

    acted = eventually(act)
    assert ada.await_end(match)["result"]["reason"] == "timeout"
    assert sum(entry["seq"] > acted["seq"] for entry in timeouts(ada, match)) == 3


def test_a_rated_match_always_has_a_clock(ada, bea):
    assert started(ada, bea)["deadline"] is None
    for fields in ({}, {"clock": None}):
        match = started(ada, bea, rated=True, **fields)
        began = moment(ada.events(match)[-1]["at"])
        assert moment(match["deadline"]) - began == timedelta(days=1)


def assert_the_others_play_on(match, stayers):
    assert {player.id for player, _ in play(match, stayers, actions=20)} == {p.id for p in stayers}
    for player in stayers[1:]:
        final = player.do("resign", match)
    assert (final["status"], final["resigned"]) == ("finished", [1, 2, 3])
    assert final["result"]["podium"][0]["seat"] == 0
    assert_verifies(stayers[0], match)


def test_three_play_on_when_one_resigns_in_a_simultaneous_choice(node):
    *stayers, leaver = players = [node.register() for _ in range(4)]
    match = started(*players, **ADVANCED)
    assert match["to_act"] == [0, 1, 2, 3]
    for player in stayers[:2]:
        player.act(match, player.match(match)["legal_actions"][-1])
    undecided = stayers[2].match(match)
    assert leaver.do("resign", match)["to_act"] == [2]
    stayers[2].act(match, undecided["legal_actions"][-1], decision=undecided["decision"])
    assert_the_others_play_on(match, stayers)


def test_three_play_on_when_one_times_out_in_a_simultaneous_choice(node):
    *stayers, leaver = players = [node.register() for _ in range(4)]
    match = started(*players, **ADVANCED, clock={"seconds_per_decision": 3})
    while not leaver.match(match)["resigned"]:
        play(match, stayers, actions=1)
    missed = [entry["seq"] for entry in timeouts(leaver, match) if entry["events"][0]["seat"] == 3]
    assert len(missed) == 3
    # Five entries seat the players and start the race; all four then choose a gear.
    opening, waited_for = leaver.match(match, at=5), leaver.match(match, at=missed[0] - 1)
    assert (opening["to_act"], waited_for["decision"]) == ([0, 1, 2, 3], opening["decision"])
    assert_the_others_play_on(match, stayers)


def test_after_an_outage_clocks_start_again_and_the_queue_goes_on(service):
    node = service.start_node()
    ada, bea = node.register(), node.register()
    entry = enter(ada, game="pig")
    match = ada.create("pig", [ME, OPEN], clock={"seconds_per_decision": 3})
    deadline = moment(bea.do("join", match)["deadline"])
    node.kill()
    # The outage has to outlast the clock.
    time.sleep(max(0, (deadline - datetime.now(UTC)).total_seconds()))
    restarted = datetime.now(UTC)
    node.start()
    assert moment(ada.match(match)["deadline"]) >= restarted + timedelta(seconds=3)
    first = eventually(lambda: timeouts(ada, match))[0]
    assert moment(first["at"]) >= restarted + timedelta(seconds=3)
    assert ok(ada.get("/v1/queue"))["items"][0]["status"] == "waiting"
    assert outcome(bea, enter(bea, game="pig"))["match"] == outcome(ada, entry)["match"]


def test_a_ledger_that_nobody_can_write_to_is_an_outage_too(service):
    node = service.start_node()
    ada, bea = node.register(), node.register()
    match = ada.create("pig", [ME, OPEN], clock={"seconds_per_decision": 3})
    deadline = moment(bea.do("join", match)["deadline"])
    with service.stalled_ledger():
        time.sleep(4)
        released = datetime.now(UTC)
    assert deadline < released
    first = eventually(lambda: timeouts(ada, match))[0]
    assert moment(first["at"]) >= released + timedelta(seconds=3)
