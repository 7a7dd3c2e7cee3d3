import json
import sys

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.domain.matches.simulation import proportion
from tests.support.elf import ring


def simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *arguments])


def test_one_seed_gives_one_result_and_the_wins_add_up():
    arguments = ("formula-elf", "--matches", "20", "--option", "level=advanced", "--json")
    first = simulate(*arguments).stdout
    assert first == simulate(*arguments).stdout != simulate(*arguments, "--seed", "2").stdout
    casual, random = (each["win_rate"] for each in json.loads(first)["contenders"])
    assert casual["value"] + random["value"] == pytest.approx(1)
    assert random["high"] < casual["low"]


def test_a_track_of_ones_own_is_played_once_an_option_names_it(tmp_path):
    (file := tmp_path / "ring.json").write_text(json.dumps(ring(lanes=2, columns=12)))
    arguments = ("formula-elf", "--matches", "5", "--content", str(file))
    assert "no --option names the track 'ring'" in simulate(*arguments).stderr
    assert '"track":"ring"' in simulate(*arguments, "--option", "track=ring").stdout


def test_a_collection_follows_its_bot_from_seat_to_seat():
    def wins(collections):
        arguments = ("--bots", "casual,casual", "--matches", "100", "--collections", collections)
        summary = json.loads(simulate("florence", *arguments, "--json").stdout)
        return summary["contenders"][0]["win_rate"]["value"]

    assert wins("all,none") > 0.55 > 0.45 > wins("None, 20")
    for collections, words in (("all", "each bot"), ("30,0", "up to 29"), ("uffizi+x,0", "'x'")):
        assert words in simulate("florence", "--collections", collections).stderr
    assert "has none" in simulate("cfr", "--collections", "all,all").stderr


def test_the_interval_is_wilsons():
    estimate = proportion([1] * 81 + [0] * 182)
    assert (round(estimate.low, 4), round(estimate.high, 4)) == (0.2553, 0.3662)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["chess"], "formula-elf"),
        (["formula-elf", "--bots", "casual"], "2 to 4"),
        (["formula-elf", "--bots", "casual,clever"], "clever"),
        (["formula-elf", "--option", "laps=9"], "laps"),
        (["formula-elf", "--option", "track=moon"], "north-pole"),
    ],
)
def test_a_mistake_is_named(arguments, named):
    result = simulate(*arguments)
    assert result.exit_code in (1, 2)
    assert named in result.stderr


def test_a_function_of_ones_own_plays_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "MyBots.py").write_text(
        "from podium.installed import editions\n"
        "Choose = editions()['florence'].bots['casual']\n"
        "def forgets(turn): pass\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def figures(bots):
        return json.loads(simulate("florence", "--bots", bots, "--matches", "4", "--json").stdout)

    own, built_in = figures("MyBots:Choose"), figures("casual,casual")
    assert own == built_in | {"bots": ["MyBots:Choose", "casual"]}
    assert figures("Random,MyBots.py:Choose")["contenders"][1]["win_rate"]["value"] > 0.5
    assert "None is not an action" in simulate("florence", "--bots", "MyBots:forgets").stderr
    assert "no attribute 'choose'" in simulate("florence", "--bots", "MyBots:choose").stderr
