"""Two nodes of which one lacks a game or its newest rules, as during an upgrade."""

import pytest

from tests.support import championships as cups
from tests.support.clients import BOT, ME, invite, ok, refused
from tests.support.lobby import enter, outcome, started, told
from tests.support.public_log import finished
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

BOTH_PIGS = "tests.support.pig:EDITION,tests.support.newer_pig:EDITION"


@pytest.fixture
def knowing(service):
    return service.start_node()


@pytest.fixture
def ignorant(service):
    return service.start_node(games="")


def test_a_node_that_lacks_a_game_answers_503_and_spoils_nothing(knowing, ignorant):
    ada = knowing.register()
    match = ada.create("pig", [ME, BOT])
    reply = ada.via(ignorant).ask("resign", match)
    assert (refused(reply), reply.headers["retry-after"]) == ((503, "unknown_rules"), "5")
    listed = ok(ada.via(ignorant).get("/v1/matches"))["items"]
    assert [each["id"] for each in listed] == [match["id"]]

    with ada.via(ignorant).listen("/v1/me/stream") as messages:
        challenge = knowing.register().create("florence", [ME, invite(ada)])
        assert told(messages) == ("challenge", challenge["id"])
        assert ada.do("resign", match)["status"] == "finished"
        ada.do("decline", challenge)
        last = next(messages)
    with ada.listen("/v1/me/stream", params={"after": last.id}) as messages:
        assert told(messages) == ("closed", match["id"])


def test_a_match_is_exported_without_its_rules(knowing, ignorant):
    ada, bea = knowing.register(), knowing.register()
    path = f"/v1/matches/{finished(ada, bea)['id']}/export"
    export = ok(ada.get(path))
    assert ok(ada.via(ignorant).get(path)) == export
    assert ok(ada.via(ignorant).get("/v1/export/matches")) == export


def test_terms_with_a_newer_rules_option_are_left_to_a_newer_node(service, knowing):
    newer = service.start_node(games=BOTH_PIGS)
    ada, bea = newer.register(), newer.register()
    cup = cups.enter(ada, "pig", [ME, invite(bea)])
    assert refused(cups.ask(bea.via(knowing), "join", cup)) == (503, "unknown_rules")
    assert ok(cups.ask(bea, "join", cup))["status"] == "playing"

    entry = enter(ada, game="pig")
    newer.stop()
    service.sql(
        "insert into queue_entries (id, player, game, terms, pool, rating, entered_at, expires_at)"
        " select 'twin', $1, game, terms, pool, rating, entered_at, expires_at from queue_entries",
        bea.id,
    )
    service.sql("update due_work set due_at = now(), version = -1 where subject ^@ 'queue'")
    eventually(
        lambda: any(
            "queue:" in line for line in knowing.output().splitlines() if "due_work.failed" in line
        )
    )
    newer.start()
    assert outcome(ada, entry)["status"] == "matched"


def test_it_leaves_the_games_clocks_to_other_nodes_with_no_delay(service, knowing, ignorant):
    ada, bea = knowing.register(), knowing.register()
    match = started(ada, bea, clock={"seconds_per_decision": 600})
    knowing.stop()
    service.sql("update due_work set due_at = now()")
    eventually(lambda: "due_work.failed" in ignorant.output())
    free = "select subject, failures from due_work where claimed_until < now()"
    assert eventually(lambda: service.sql(free)) == [(f"match:{match['id']}", 0)]


def test_terms_that_only_older_rules_accept_end_a_championship(service):
    older = service.start_node(games=BOTH_PIGS)
    ada, bea = older.register(), older.register()
    cup = cups.enter(ada, "pig", [ME, invite(bea)])
    newest = service.start_node(games=f"{BOTH_PIGS},tests.support.newer_pig:NEWEST")
    assert ok(cups.ask(bea.via(newest), "join", cup))["reason"] == "unplayable"
