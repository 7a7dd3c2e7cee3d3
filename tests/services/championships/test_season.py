"""One installation of its own: restarts, rebuilds, limits, and an operator who meddles."""

import json
from collections import Counter

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.domain.registry import BUILT_IN, Registry
from tests.support.championships import ask, await_end, enter, match_of, path_of, read
from tests.support.clients import BOT, ME, OPEN, ok, play, refused
from tests.support.pig import EDITION as PIG
from tests.support.public_log import meddle, undoing
from tests.support.service import Service

pytestmark = pytest.mark.slow

CIRCUITS = ("monaco", "monza", "hungaroring")
TABLES = ("s", "_standings", "_players", "_matches")


@pytest.fixture(scope="module")
def installation(servers, tmp_path_factory):
    service = Service(servers, tmp_path_factory.mktemp("championships"))
    try:
        service.start_node()
        yield service
    finally:
        service.close()


@pytest.fixture(scope="module")
def cup(installation):
    ada = installation.nodes[0].register()
    return await_end(ada, enter(ada, "pig", [BOT, BOT]))


def audit(service):
    done = CliRunner().invoke(main, ["verify", "--all", "--json", service.nodes[0].url])
    return done.exit_code, json.loads(done.stdout)


@pytest.fixture(autouse=True)
def pig_is_known_to_the_audit(monkeypatch):
    games = Registry([*BUILT_IN, PIG])
    monkeypatch.setattr("podium.cli._verify_all.installed_games", lambda: games)


def rehashed(seq, old, new):
    where = f"where e.stream = 'championship:{{id}}' and e.seq = {seq}"
    before = "(select hash from entries p where p.stream = e.stream and p.seq = e.seq - 1)"
    return (
        f"update entries e set body = replace(body, '{old}', '{new}') {where};"
        f" update entries e set hash = sha256({before} || convert_to(body, 'UTF8')) {where}"
    )


MEDDLING = {
    "a row's points": (
        "update championship_standings set points = points + 1 where entrant = 1",
        ".points` is",
    ),
    "a row's rank": ("update championship_standings set rank = 3 - entrant", "`standings[0]"),
    "a row deleted": ("delete from championship_standings where entrant = 0", "`standings["),
    "a row's matches": (
        "update championships set state = replace(state, '{match}', 'another')",
        '"another"',
    ),
    "a cited ending": (
        rehashed(5, "{hash}", "0" * 64) + "; update championships set state = replace(replace("
        "state, '{hash}', repeat('0', 64)), '{head}', (select encode(hash, 'hex') from entries"
        " where stream = 'championship:{id}' and seq = 5))",
        "ended otherwise: `cited.hash`",
    ),
}


@pytest.mark.parametrize(("statements", "said"), MEDDLING.values(), ids=MEDDLING)
def test_verify_all_catches_meddling(installation, cup, statements, said):
    last = cup["fixtures"][-1]
    facts = {"id": cup["id"], "head": cup["hash"], "match": last["match"], "hash": last["hash"]}
    with undoing(installation):
        meddle(installation.database_url, statements.format(**facts))
        code, verdict = audit(installation)
    [fault] = [each for each in verdict["failures"] if each["stream"].endswith(cup["id"])]
    assert (code, fault["check"]) == (1, "championships")
    assert said in fault["reason"]


def test_one_person_plays_a_cfr_season_across_a_restart(installation):
    node = installation.nodes[0]
    ada = node.register()
    field = [ME, {"type": "historical", "driver": "jim-clark"}, *[{"type": "historical"}] * 2]
    rounds = [{"options": {"track": circuit}} for circuit in CIRCUITS]
    season = enter(ada, "cfr", field, options={"laps": 1}, rounds=rounds)
    play({"id": season["current_match"]}, [ada])
    # Too soon for the next race to have begun, as a rule.
    node.kill()
    node.start()
    for race in (1, 2):
        play(match_of(ada, season, race), [ada], seed=race)
    final = await_end(ada, season)

    races = ok(ada.get("/v1/matches", params={"player": ada.id}))["items"][::-1]
    assert [(r["options"]["track"], r["options"]["laps"]) for r in races] == [
        (circuit, 1) for circuit in CIRCUITS
    ]
    points, places = Counter(), {entrant["name"]: [] for entrant in season["entrants"]}
    for race in map(ada.match, races):
        podium = race["result"]["podium"]
        for placing in podium:
            name, place = race["seats"][placing["seat"]]["name"], placing["place"]
            level = sum(other["place"] == place for other in podium)
            points[name] += sum([25, 18, 15, 12][place - 1 :][:level]) // level
            places[name].append(place)
    assert len(places) == 4
    shown = final["standings"]
    assert {row["name"]: row["points"] for row in shown} == points
    assert {row["name"]: [m["place"] for m in row["matches"]] for row in shown} == places
    order = [(-points[row["name"]], sorted(places[row["name"]])) for row in shown]
    assert order == sorted(order)
    assert (final["status"], final["current_match"], shown[0]["rank"]) == ("finished", None, 1)
    code, verdict = audit(installation)
    assert code == 0, verdict
    assert "championships" in {check["name"] for check in verdict["checks"]}


def test_a_rebuild_mends_the_table_and_disturbs_nothing(installation, cup):
    ada = installation.nodes[0].register()
    running = enter(ada, "pig", [ME, BOT])
    read(ada, running)

    def rows():
        return [sorted(installation.sql(f"table championship{name}")) for name in TABLES]

    counted = "select counted from championship_players where player = $1"
    assert installation.sql(counted, ada.id) == [(True,)]
    before = rows()
    installation.sql("update championship_standings set points = 99")
    assert installation.podium("rebuild").returncode == 0
    assert rows() == before
    for fixture in (0, 1):
        ada.do("resign", match_of(ada, running, fixture))
    assert [row["points"] for row in await_end(ada, running)["standings"]] == [4, 0]
    assert installation.sql(counted, ada.id) == [(False,)]


def test_limits_expiry_and_a_round_that_can_no_longer_be_set_up(service):
    node = service.start_node(rate_limits="on", max_open_matches=1, waiting_seconds=2)
    ada, bea, cy = (node.register() for _ in range(3))
    body = {"game": "pig", "entrants": [ME, BOT]}
    unfilled = enter(bea, "pig", [ME, OPEN])
    tour = enter(ada, "formula-elf", [ME, BOT])
    assert refused(ada.post("/v1/championships", json=body)) == (429, "too_many_matches")
    assert refused(ask(ada, "join", unfilled)) == (429, "too_many_matches")
    assert await_end(bea, unfilled)["reason"] == "expired"

    service.sql("delete from catalogue where id = 'north-pole'")
    ada.do("resign", match_of(ada, tour, 0))
    ended = await_end(ada, tour)
    assert (ended["reason"], ended["fixtures_settled"]) == ("unplayable", 1)
    assert ok(ada.get(path_of(tour, "export")))["championship"]["status"] == "aborted"

    service.sql(
        "insert into championship_players select $1, -n, 'x', true, false"
        " from generate_series(1, 20) n",
        cy.id,
    )
    assert refused(cy.post("/v1/championships", json=body)) == (429, "too_many_championships")
