"""The statistics example follows the feed, and the page's queries agree with the service."""

import subprocess
import sys
from collections import Counter, defaultdict
from statistics import mean

import duckdb
import pytest

from tests.support.clients import BOT, ME, ok
from tests.support.docs import blocks
from tests.support.service import ROOT, environment

pytestmark = pytest.mark.slow
PAGE = "docs/statistics.md"
LAPS = 2


def python(*arguments, folder):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def races_until_a_spin(player):
    """The player throws four dice, spins out at the first chance, and then resigns."""
    while True:
        match = player.create("formula-elf", [ME, BOT], options={"level": "intermediate"})
        spun = False
        while not player.await_match(match, lambda m: m["legal_actions"] or m["result"])["result"]:
            if spun:
                player.do("resign", match)
                continue
            choices = ok(player.get(f"/v1/matches/{match['id']}/choices"))["items"]
            spins = [
                c["action"] for c in choices if "path" in c["action"] and c["risk"] == "danger"
            ]
            fast = [c["action"] for c in choices if c["action"].get("dice") == 4]
            player.act(match, [*spins, *fast, choices[0]["action"]][0])
            spun = bool(spins)
        yield player.match(match)
        if spun:
            return


def test_the_page_answers_from_a_file_that_the_example_keeps(service, tmp_path):
    node = service.start_node()
    ada, file = node.register(), tmp_path / "podium.duckdb"

    def finished(game, seats, **options):
        return ada.await_end(ada.create(game, seats, options=options))

    def keep():
        return python(ROOT / "examples/keep_statistics.py", node.url, file, folder=tmp_path)

    def answer(query):
        with duckdb.connect(file) as db:
            return db.execute(query).fetchall()

    duel = finished("florence", [BOT, BOT])
    keep()
    karts = list(races_until_a_spin(ada))
    race = finished("cfr", [{"type": "historical"}] * 5, laps=LAPS, track="monaco")
    keep()
    assert keep().startswith("Added 0 ")
    stored = service.sql("select position from entries order by position")
    assert answer("select position from items order by position") == stored

    by_seat, by_corner, lap_chart = blocks(PAGE, "sql")
    firsts = defaultdict(list)
    for match in (duel, *karts, race):
        for placed in match["result"]["podium"]:
            firsts[match["game"], len(match["seats"]), placed["seat"]].append(placed["place"] == 1)
    assert answer(by_seat) == sorted(
        (*seat, len(won), pytest.approx(mean(won), abs=0.006)) for seat, won in firsts.items()
    )
    exports = [ada.get(f"/v1/matches/{match['id']}/export").text for match in karts]
    spins = "".join(exports).count('"spun":true')
    corners = Counter({corner: count for _, corner, count in answer(by_corner)})
    assert corners.total() == spins > 0
    assert set(corners) <= {1, 2, 3}

    answer(lap_chart)
    at_the_flag = [seat for (seat,) in answer(f"select seat from lap_chart where lap = {LAPS}")]
    assert at_the_flag
    assert (
        at_the_flag == [placed["seat"] for placed in race["result"]["podium"]][: len(at_the_flag)]
    )
    python("-c", *blocks(PAGE, "python"), folder=tmp_path)
    assert (tmp_path / "lap-chart.png").read_bytes().startswith(b"\x89PNG")

    # This is what the file holds after a failover has replaced the newest entry.
    answer("update items set hash = 'lost' where position = (select max(position) from items)")
    assert keep().startswith(f"Added {len(stored)} ")
