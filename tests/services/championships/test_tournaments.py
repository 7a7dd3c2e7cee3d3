"""A tournament through the API: its name, its code, its time and its organiser."""

from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from podium.cli import main
from tests.support.championships import ask, await_cup, await_end, enter, match_of, path_of, read
from tests.support.clients import BOT, ME, OPEN, invite, ok, refused
from tests.support.docs import run_page
from tests.support.moderation import admin


def remove(organiser, cup, **whom):
    return organiser.post(path_of(cup, "remove"), json=whom)


def is_listed(viewer, cup, **query):
    listed = ok(viewer.get("/v1/championships", params=query))["items"]
    return cup["id"] in [each["id"] for each in listed]


def soon(**wait):
    return (datetime.now(UTC) + timedelta(**wait)).isoformat()


def test_an_organiser_runs_a_private_swiss_without_playing(node, other_node, ada, bea):
    cy, di, eve = (other_node.register() for _ in range(3))
    places = [invite(bea), *[OPEN] * 7]
    cup = enter(ada, "pig", places, format="swiss", name="<b>Club</b> night", private=True)
    code = {"code": cup["join_code"].upper()}
    seen = read(cy, cup)
    assert (seen["name"], seen["private"], "join_code" in seen) == (
        "<b>Club</b> night",
        True,
        False,
    )
    assert [is_listed(each, cup) for each in (ada, bea, cy, node.client())] == [1, 1, 0, 0]
    assert not is_listed(cy, cup, player=ada.id)
    assert not is_listed(ada, cup, joinable=True)
    assert refused(ask(cy, "join", cup)) == (403, "wrong_join_code")
    assert ok(ask(bea, "decline", cup))["status"] == "waiting"
    assert refused(ask(ada, "start", cup)) == (409, "too_few_entrants")
    for player in (cy, di, eve):
        ok(player.post(path_of(cup, "join"), json=code))

    assert refused(remove(cy, cup, player=di.id)) == (403, "not_your_championship")
    assert refused(remove(ada, cup))[0] == 400
    ok(remove(ada, cup, player=eve.id))
    assert refused(remove(ada, cup, player=eve.id)) == (409, "nobody_to_remove")
    assert refused(eve.post(path_of(cup, "join"), json=code)) == (403, "not_invited")

    ok(ask(ada, "start", cup))
    assert is_listed(node.client(), cup)
    assert refused(ask(cy, "leave", cup)) == (409, "championship_started")
    assert refused(bea.post(path_of(cup, "join"), json=code)) == (409, "championship_started")
    match = match_of(ada, cup, 0)
    ok(remove(ada, cup, player=di.id))
    assert cy.match(match)["result"]["reason"] == "resigned"
    cup = await_end(ada, cup)
    assert [(row["player"], row["points"]) for row in cup["standings"]] == [(cy.id, 2), (di.id, 0)]
    acts = [(act["act"], act["name"]) for act in cup["acts"]]
    assert acts == [("removed", eve.name), ("started", None), ("removed", di.name)]
    feed = ok(cy.get("/v1/events", params={"championship": cup["id"], "after": seen["position"]}))
    assert [item["seq"] for item in feed["items"]] == list(range(2, cup["seq"] + 1))
    assert "Club" not in ada.get(path_of(cup, "export")).text
    assert (
        CliRunner()
        .invoke(main, ["verify", node.url + path_of(cup, "export?matches=false")])
        .exit_code
        == 0
    )


def test_a_rated_match_outlasts_a_removal_and_the_tournament_goes_on(node, ada, bea):
    organiser = node.register()
    cup = enter(organiser, "pig", [OPEN] * 2, format="knockout", rated=True, ready_seconds=60)
    assert cup["ready_seconds"] == 60
    for player in (ada, bea):
        ok(ask(player, "join", cup))
    match = match_of(ada, cup, 0)
    ok(remove(organiser, cup, player=bea.id))
    assert ada.do("resign", match)["resigned"] == [ada.match(match)["you"]]
    table = await_end(ada, cup)["standings"]
    assert [(row["player"], row["points"]) for row in table] == [(ada.id, 0), (bea.id, 2)]


def test_it_starts_at_its_time_with_whoever_has_entered_or_else_expires(ada):
    cup, empty = (
        enter(ada, "pig", [ME, other, OPEN], format="knockout", starts_at=soon(seconds=1.5))
        for other in (BOT, OPEN)
    )
    started = await_cup(ada, cup, lambda now: now["current_match"])
    assert ([f["final"] for f in started["fixtures"]], started["acts"]) == ([True], [])
    assert [act["act"] for act in ok(ask(ada, "abort", cup))["acts"]] == ["called_off"]
    assert await_end(ada, empty)["reason"] == "expired"


@pytest.mark.slow
def test_a_name_can_be_changed_moderated_and_erased(common_service, ada, bea):
    cup = enter(ada, "pig", [BOT, BOT])
    assert ok(ada.patch(path_of(cup), json={"name": "Rude"}))["name"] == "Rude"
    assert refused(bea.patch(path_of(cup), json={"name": "Mine"}))[0] == 403
    assert refused(ada.patch(path_of(cup), json={"name": "Podium staff"})) == (409, "name_taken")
    admin(common_service, "rename-championship", cup["id"])
    assert "name" not in read(bea, cup)
    ok(ada.patch(path_of(cup), json={"name": "Ada's cup"}))
    assert ada.delete("/v1/me").status_code == 204
    assert "name" not in read(bea, cup)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"entrants": [OPEN] * 257}, "length <= 256"),
        ({"rounds": [{}] * 3}, "2 `rounds` at most"),
        ({"entrants": [OPEN] * 256, "rounds": [{}] * 13}, "1536"),
        ({"game": "florence", "format": "heats"}, "seats two"),
        ({"game": "formula-elf", "format": "heats", "table_size": 16}, "largest `table_size`"),
        ({"game": "formula-elf", "format": "heats", "rounds": [{}]}, "the final"),
        ({"table_size": 3}, "Heats have"),
        ({"format": "round_robin", "seeding": "lot"}, "need the `format`"),
        ({"starts_at": "2020-01-01T00:00:00Z"}, "next 90 days"),
        ({"starts_at": "9999-12-31T23:59:59-12:00"}, "starts_at"),
        ({"starts_at": "2030-01-01T00:00:00"}, "timezone"),
        ({"name": " "}, "blank"),
        ({"name": "a\nb"}, "control"),
        ({"entrants": [ME, OPEN, {"type": "bot", "level": "strong"}]}, "no bot"),
    ],
)
def test_bad_terms_are_refused_at_once(ada, body, said):
    usual = {"game": "pig", "format": "swiss", "entrants": [OPEN] * 4}
    reply = ada.post("/v1/championships", json=usual | body)
    assert refused(reply)[0] == 400
    assert said in reply.json()["detail"]


@pytest.mark.slow
def test_the_manual(common_service, node):
    assert "Verified" in run_page("docs/tournaments.md", common_service, node)


@pytest.mark.slow
def test_a_swiss_of_256_is_paired_and_begins_all_its_matches(service):
    node = service.start_node()
    ada = node.register()
    cup = enter(ada, "pig", [ME, *[BOT] * 255], format="swiss")
    cup = await_cup(ada, cup, lambda now: now["fixtures_settled"])
    assert len({fixture["match"] for fixture in cup["fixtures"]}) == 128
    assert sorted(n for fixture in cup["fixtures"] for n in fixture["entrants"]) == [*range(256)]
    assert "Traceback" not in node.output()
