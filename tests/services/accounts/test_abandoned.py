import json

import pytest

from podium import audit
from podium.domain.ledger.entry import ENGINE
from podium.domain.matches import commands as c
from podium.domain.matches.seats import BotSeat, MySeat
from podium.domain.matches.table import CREATOR, Table, pack_box
from podium.domain.refusals import NotNow
from podium.system.installed import installed_games, seed_library
from tests.support.championships import ask, await_end, enter, match_of, play_out
from tests.support.clients import BOT, ME, invite, ok
from tests.support.collecting import podium
from tests.support.moderation import admin
from tests.support.waiting import eventually

STRONG = {"type": "bot", "level": "strong"}
LONG = {"laps": 5}


def table_of(game, seats):
    edition = installed_games().newest[game]
    return Table(pack_box(edition, seed_library(edition)), seats, seed=1)


@pytest.mark.parametrize("moves", [0, 3, 9])
@pytest.mark.parametrize("game", ["formula-elf", "florence", "cfr"])
def test_a_stopped_match_places_every_seat_and_verifies(game, moves):
    table = table_of(game, [BotSeat(), BotSeat()])
    for _ in range(moves):
        table.play_one()
    result = table.submit(ENGINE, c.Abort()).match.result
    assert (result.reason, sorted(each.seat for each in result.podium)) == ("limit", [0, 1])
    assert table.export().format == "podium-match/2"
    assert audit.verify(table.export()).ok


def test_only_the_engine_stops_a_match_and_only_once_its_people_have_left():
    table = table_of("formula-elf", [MySeat(), BotSeat(), BotSeat()])
    with pytest.raises(NotNow):
        table.submit(ENGINE, c.Abort())
    table.submit(CREATOR, c.Resign(0))
    with pytest.raises(NotNow):
        table.submit(CREATOR, c.Abort())
    assert table.submit(ENGINE, c.Abort()).match.over


def test_a_championship_that_others_are_in_outlives_its_creator(ada, bea):
    cup = enter(ada, "pig", [invite(bea), BOT, BOT], format="round_robin", rounds=[{}])
    ok(ask(bea, "join", cup))
    assert ada.delete("/v1/me").is_success
    ended = play_out(cup, [bea])
    assert ended["reason"] == "completed"
    reasons = {bea.match({"id": each["match"]})["result"]["reason"] for each in ended["fixtures"]}
    assert reasons == {"completed"}


@pytest.mark.slow
def test_a_ban_ends_unattended_play(common_service, ada, stranger):
    cup = enter(ada, "cfr", [STRONG] * 8, options=LONG)
    match = match_of(stranger, cup, fixture=0)
    admin(common_service, "ban", ada.id, "--reason", "cheating")
    assert await_end(stranger, cup)["reason"] == "unplayable"
    assert stranger.await_end(match)["result"]["reason"] == "limit"


def test_erasure_ends_unattended_play_and_no_verifier_cries_forgery(release, service):
    node = service.start_node()
    greedy, reader = node.register(), node.client()
    cups = [enter(greedy, "cfr", [first, *[STRONG] * 7], options=LONG) for first in (STRONG, ME)]
    matches = [greedy.create("cfr", [first, *[STRONG] * 7], options=LONG) for first in (STRONG, ME)]
    matches += [match_of(reader, cup, fixture=0) for cup in cups]
    assert greedy.delete("/v1/me").is_success

    assert [await_end(reader, cup)["reason"] for cup in cups] == ["unplayable"] * 2
    assert [reader.await_end(match)["result"]["reason"] for match in matches] == ["limit"] * 4
    eventually(lambda: not service.sql("select from due_work where subject like 'match:%'"))
    today = podium("verify", "--all", node.url, "--json")
    assert (today.exit_code, json.loads(today.stdout)["replayed"]) == (0, 4), today.stdout
    for target in (["--all", node.url], [f"{node.url}/v1/matches/{matches[0]['id']}"]):
        released = release.podium("verify", *target)
        assert released.returncode == 2, released.stdout + released.stderr
