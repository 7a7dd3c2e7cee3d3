"""Eight clients queue, play and are rated, while one stops answering and a node is killed."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import httpx
import pytest

from tests.support.clients import ok
from tests.support.lobby import assert_verifies, enter, outcome, socket_to, started
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

# Unlike Florence, a race is not ended by one late move of a client that still answers.
TERMS = {"game": "formula-elf", "clock": {"seconds_per_decision": 3}}


def take_part(routes, seed, played_once, node_killed, falls_silent):
    """Plays by its own stream. `routes` is the same player through each node, in order of use."""
    luck, last_id, moves = random.Random(seed), "0", 0
    entry = enter(routes[0], **TERMS)
    for client in routes:
        with (
            suppress(httpx.TransportError),
            client.listen("/v1/me/stream", headers={"Last-Event-ID": last_id}) as messages,
        ):
            for message in messages:
                last_id, match = str(message.id), message.data["match"]
                if match["status"] == "finished":
                    assert outcome(routes[-1], entry)["match"] == match["id"]
                    return match
                if message.event == "turn" and not (moves and falls_silent):
                    if moves:
                        node_killed.wait(60)
                    action = luck.choice(match["legal_actions"])
                    reply = client.ask("actions", match, action=action, decision=match["decision"])
                    assert reply.status_code in (200, 409), reply.text
                    moves += 1
                    played_once.set()
    raise AssertionError("the stream ended before the match did")


def test_every_match_ends_verifies_and_is_rated(service):
    doomed, survivor = service.start_node(), service.start_node()
    players = [survivor.register() for _ in range(8)]
    bystander, opponent = doomed.register(), survivor.register()
    idle = started(bystander, opponent)
    played, killed = [Event() for _ in players], Event()
    with ThreadPoolExecutor(8) as threads, socket_to(bystander, idle) as socket:
        socket.next()
        assert opponent.match(idle)["connected"] == [0]
        running = []
        for n, player in enumerate(players):
            routes = [player.via(doomed), player] if n % 2 else [player]
            running.append(threads.submit(take_part, routes, n, played[n], killed, n == 0))
        eventually(lambda: all(each.is_set() for each in played))
        doomed.kill()
        killed.set()
        finals = [each.result() for each in running]

    matches = {match["id"]: match for match in finals}
    assert len(matches) == 4
    for match in matches.values():
        assert_verifies(opponent, match)
    silent = finals[0]
    assert (silent["result"]["reason"], silent["resigned"]) == ("timeout", [silent["you"]])
    assert [each["result"]["reason"] for each in matches.values()].count("completed") == 3
    rows = {row["player"]: row for row in ok(opponent.get("/v1/charts/formula-elf"))["items"]}
    assert {player: row["matches"] for player, row in rows.items()} == {p.id: 1 for p in players}
    winner = silent["seats"][1 - silent["you"]]["player"]
    # On a busy machine the winner can time out too, and then leaving costs nothing.
    events = (event for entry in opponent.events(silent, limit=1000) for event in entry["events"])
    late = {event["seat"] for event in events if event["type"] == "match.timed_out"}
    assert rows[winner]["rating"] > rows[players[0].id]["rating"] or late == {0, 1}
    opponent.await_match(idle, lambda now: "connected" not in now)
