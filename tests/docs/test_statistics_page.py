"""The statistics example follows the feed, and the page's queries agree with the service."""

import subprocess
import sys
from collections import Counter

import duckdb
import pytest

from tests.support.clients import BOT
from tests.support.docs import blocks
from tests.support.service import ROOT, environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow
PAGE = "docs/statistics.md"
LAPS = 2
CARELESS = {"type": "bot", "level": "random"}


def python(*arguments, folder):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_page_answers_from_a_file_that_the_example_keeps(service, tmp_path):
    node = service.start_node()
    ada, file = node.register(), tmp_path / "podium.duckdb"

    def finished(game, seats, **options):
        match = ada.create(game, seats, options=options)
        eventually(lambda: ada.match(match)["result"], seconds=120)
        return ada.match(match)

    def keep():
        return python(ROOT / "examples/keep_statistics.py", node.url, file, folder=tmp_path)

    def answer(query):
        with duckdb.connect(file) as db:
            return db.execute(query).fetchall()

    duel = finished("florence", [BOT, BOT])
    keep()
    karts = finished("formula-elf", [CARELESS] * 4, level="advanced")
    race = finished("cfr", [{"type": "historical"}] * 5, laps=LAPS, track="monaco")
    keep()
    assert keep().startswith("Added 0 ")
    stored = service.sql("select position from entries order by position")
    assert answer("select position from items order by position") == stored

    by_seat, by_corner, lap_chart = blocks(PAGE, "sql")
    assert answer(by_seat) == sorted(
        (match["game"], len(match["seats"]), placed["seat"], 1, placed["place"] == 1)
        for match in (duel, karts, race)
        for placed in match["result"]["podium"]
    )
    spins = ada.get(f"/v1/matches/{karts['id']}/export").text.count('"spun":true')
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
