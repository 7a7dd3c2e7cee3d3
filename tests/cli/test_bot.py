"""`podium bot`, and the manual's page and example for the Python client."""

import json
import re
import subprocess

import pytest

from tests.support.clients import ME, ok
from tests.support.docs import blocks
from tests.support.following import files_of, run, save
from tests.support.service import PODIUM, ROOT, environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

PAGE = "docs/python-client.md"


def test_following_the_page(node, tmp_path):
    save(files_of(PAGE, "python"), tmp_path, node)
    said = run("\n".join(blocks(PAGE, "sh")), tmp_path, node)
    assert "Verified: True" in said
    assert float(re.search(r"mybot:choose +wins ([\d.]+)%", said)[1]) > 70
    assert re.search(r"florence \w+: place \d of 2, verified", said)


def test_the_trained_bot_learns_and_plays(node, stranger, tmp_path):
    said = json.loads(run(f"python {ROOT}/examples/trained_bot.py {node.url}", tmp_path))
    assert said["lead"]["after"] > said["lead"]["before"] + 3
    assert stranger.match({"id": said["match"]})["result"]["reason"] == "completed"


def test_a_bot_answers_challenges_outlives_its_faults_and_keeps_its_account(node, ada, tmp_path):
    (tmp_path / "fussy.py").write_text(
        "def choose(turn):\n"
        "    assert turn.setup.options.laps == 1, 'too long for me'\n"
        "    return turn.legal_actions()[0]\n"
    )
    log, token = tmp_path / "log", tmp_path / "token"
    command = [*PODIUM, "bot", node.url, "fussy.py:choose", "--token-file", token]
    command += ["--game", "formula-elf", "--matches", "2"]

    def start():
        with log.open("w") as out:
            return subprocess.Popen(
                command, cwd=tmp_path, env=environment(), stdout=out, stderr=out
            )

    def bot_id():
        return eventually(lambda: re.search(r"id is (\S+)\nWaiting", log.read_text()), 60)[1]

    def challenge(game, **options):
        return ada.create(game, [{"type": "invite", "player": first_id}, ME], options=options)

    bot = start()
    try:
        first_id = bot_id()
        bot.kill()
        bot.wait()
        unwanted, long = challenge("florence"), challenge("formula-elf", laps=2)
        bot = start()
        assert bot_id() == first_id
        eventually(lambda: "too long for me" in log.read_text())
        eventually(lambda: ada.match(unwanted)["status"] == "aborted")
        short = challenge("formula-elf", laps=1)
        eventually(lambda: first_id in [entry["actor"] for entry in ada.events(short)[3:]])
        for match in (long, short):
            ada.do("resign", match)
        assert bot.wait(60) == 0, log.read_text()
    finally:
        bot.kill()
    assert log.read_text().count("place 1 of 2, verified") == 2
    assert ok(ada.get(f"/v1/players/{first_id}"))["bot"]
    assert token.stat().st_mode & 0o077 == 0
