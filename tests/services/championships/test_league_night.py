"""Three tournaments of people on one node, with all that can go wrong on the night."""

import json
import random
import time
from collections import Counter, defaultdict

import pytest
from click.testing import CliRunner

from podium.cli import main
from tests.support.championships import ask, await_cup, enter, path_of, read
from tests.support.clients import ME, OPEN, invite, ok, play
from tests.support.moderation import admin

pytestmark = pytest.mark.slow

# A longer visit to one match would let the clocks of the others run out.
MOVES_AT_A_VISIT = 4
RACE = {"level": "introductory", "laps": 1}
EVENTS = {
    "swiss": ("florence", 16, {"rounds": [{}] * 5}),
    "knockout": ("florence", 13, {}),
    "heats": ("formula-elf", 16, {"rounds": [{}] * 3, "table_size": 4, "options": RACE}),
}


def haste(action):
    return action.get("dice") == 3, len(action.get("path", ()))


def move_in(fixture, people, luck):
    """Returns whether anybody could move. To save time, people soon resign in most matches."""
    match = {"id": fixture["match"]}
    seated = {seat: people[n] for seat, n in enumerate(fixture["entrants"]) if n in people}
    view, moves = next(iter(seated.values())).match(match), 0
    while moves < MOVES_AT_A_VISIT and (due := seated.keys() & view["to_act"]):
        person = seated[min(due)]
        view = view if view["you"] == min(due) else person.match(match)
        if not (actions := view["legal_actions"]):
            break
        silent = set(range(len(fixture["entrants"]))) - seated.keys() - set(view["resigned"])
        if view["seq"] > 6 and not (fixture.get("final") or silent) and luck.random() < 0.5:
            reply = person.ask("resign", match)
        else:
            action = max(luck.sample(actions, len(actions)), key=haste)
            reply = person.ask("actions", match, action=action, decision=view["decision"])
        if reply.status_code == 409:
            break
        view, moves = ok(reply), moves + 1
    return moves > 0


def table_from_the_matches(client, cup):
    """Each entrant's merit, worked out from the results that the matches themselves show."""
    points, rivals, firsts, final = Counter(), defaultdict(list), defaultdict(Counter), {}
    for fixture in cup["fixtures"]:
        seated = fixture["entrants"]
        if fixture["match"]:
            podium = client.match({"id": fixture["match"]})["result"]["podium"]
            places = {seated[each["seat"]]: each["place"] for each in podium}
        else:
            places = {n: 1 for n in seated if len(seated) == 1 or n == fixture.get("through")}
        for entrant, place in places.items():
            ahead = sum(other < place for other in places.values())
            level = sum(other == place for other in places.values())
            points[entrant] += sum(cup["points"][ahead : ahead + level]) // level
            rivals[entrant] += [n for n in seated if n != entrant] or [entrant]
            firsts[entrant][ahead + 1] += 1
            if fixture.get("final"):
                final[entrant] = 99 - place
    merits = {
        "swiss": lambda n: (points[n], sum(points[rival] for rival in rivals[n]), firsts[n][1]),
        "knockout": lambda n: sum(each.get("through") == n for each in cup["fixtures"]),
        "heats": lambda n: (final.get(n, 0), points[n], [firsts[n][p] for p in (1, 2, 3, 4)]),
    }
    merit = [("removed" not in e, merits[cup["format"]](e["entrant"])) for e in cup["entrants"]]
    return sorted((1 + sum(other > own for other in merit), n) for n, own in enumerate(merit))


def rated_match(first, second, seed):
    match = first.create("florence", [ME, invite(second)], rated=True)
    second.do("join", match)
    play(match, [first, second], seed=seed)
    return match


def verify(*arguments):
    done = CliRunner().invoke(main, ["verify", "--json", *arguments])
    return done.exit_code, json.loads(done.stdout)


def test_a_league_night(service, release, tmp_path):
    node = service.start_node()
    organiser, club = node.register(), [node.register() for _ in range(16)]
    voided_before, voided_after = (rated_match(*club[n : n + 2], seed=n) for n in (3, 4))
    admin(service, "void", voided_before["id"], "--reason", "fault")
    # Entrant 0 never moves, 1 withdraws and 2 is removed.
    people = dict(enumerate(club[1:], start=1))
    cups = []
    for form, (game, count, terms) in EVENTS.items():
        clock = {"seconds_per_decision": 3}
        cups.append(enter(organiser, game, [OPEN] * count, format=form, clock=clock, **terms))
        for person in club[: count - 1]:
            ok(ask(person, "join", cups[-1]))

    for cup in cups:
        ok(ask(club[len(cup["entrants"]) - 1], "join", cup))
        await_cup(organiser, cup, lambda now: now["fixtures"])
        ok(ask(club[1], "withdraw", cup))

    luck = random.Random(0)
    while not all(cup["reason"] for cup in cups):
        cups = [cup if cup["reason"] else read(organiser, cup) for cup in cups]
        for cup in cups:
            if cup["fixtures"][-1]["round"] > 0 and not cup["acts"]:
                ok(organiser.post(path_of(cup, "remove"), json={"player": club[2].id}))
                if cup["format"] == "swiss":
                    node.kill()
                    node.start()
        in_play = [each for cup in cups for each in cup["fixtures"] if each["status"] == "playing"]
        if not sum(move_in(fixture, people, luck) for fixture in in_play):
            time.sleep(0.2)

    league, knockout, heats = cups
    admin(service, "void", voided_after["id"], "--reason", "fault")
    assert [cup["fixtures"][-1]["round"] + 1 for cup in cups] == [5, 4, 3]
    assert [league["entrants"][0]["withdrawn"], heats["entrants"][0]["withdrawn"]] == [True, True]
    assert sum(len(each["entrants"]) == 1 for each in knockout["fixtures"]) == 3
    assert {each["rating"] for each in league["entrants"]} != {1000}
    for cup in cups:
        assert cup["reason"] == "completed"
        shown = [(row["rank"], row["entrant"]) for row in cup["standings"]]
        assert shown == table_from_the_matches(organiser, cup)
        assert shown[-1][1] == 2
        file = tmp_path / f"{cup['format']}.json"
        file.write_bytes(organiser.get(path_of(cup, "export")).content)
        assert verify(str(file))[0] == 0
    assert release.podium("verify", file).returncode == 2
    code, verdict = verify("--all", node.url)
    assert (code, verdict["failures"]) == (0, [])


def test_a_released_auditor_is_told_that_it_is_too_old_and_false_ratings_are_found(
    service, release
):
    node = service.start_node()
    ada, bea = node.register(), node.register()
    cup = enter(ada, "florence", [ME, OPEN], format="knockout")
    assert release.podium("verify", "--all", node.url).returncode == 2

    rated_match(ada, bea, seed=3)
    ok(ada.get("/v1/charts/florence"))
    service.sql("update chart_rows set skill = skill + 500000 where player = $1", bea.id)
    ok(ask(bea, "join", cup))
    await_cup(ada, cup, lambda now: now["fixtures"])
    code, verdict = verify("--all", node.url)
    assert code == 1
    assert any(f"It seeds {bea.id} by a rating" in each["reason"] for each in verdict["failures"])
