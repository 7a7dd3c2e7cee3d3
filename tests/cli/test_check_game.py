"""`podium check-game` finds what authors get wrong, and says where."""

import re

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.domain.matches import referee
from podium.testing import FailedChecks, check_game
from tests.support import faulty_pigs, pig


def command(*arguments):
    return CliRunner().invoke(main, ["check-game", *arguments])


@pytest.mark.parametrize(
    ("name", "check", "told"),
    [
        ("RANDOM", "determinism", "Draw only from `chance`"),
        pytest.param("SET_ORDER", "determinism", "a set's order", marks=pytest.mark.slow),
        ("STAYS", "resigning", "has resigned, and `to_act` lists it"),
        ("OFFERS_TOO_MUCH", "legal actions", r"Seat 0 takes PigBank\(\).*Roll before you bank"),
        ("LEAKS", "secrets", "tells them apart"),
        ("WRONG_VIEW", "views", "Expected `object`"),
        ("ONE_PLACING", "standings", "each seat once"),
        ("WRONG_EVENTS", "replay", "pig.banked"),
        ("MUTE", "words", "no attribute 'face'"),
        ("BAD_BOT", "bots", "The casual bot moves"),
        ("BAD_ID", "edition", "lower-case"),
    ],
)
def test_a_mistake_fails_its_check(name, check, told):
    with pytest.raises(FailedChecks, match=rf"{check}: seed \d+, entry \d+: .*{told}"):
        check_game(getattr(faulty_pigs, name), range(3), other_process=name == "SET_ORDER")


def test_a_game_that_does_not_end_fails(monkeypatch):
    monkeypatch.setattr(referee, "MAX_ENTRIES", 12)
    with pytest.raises(FailedChecks, match="ending: seed 0, entry 12"):
        check_game(pig.EDITION, [0])


def test_the_command_lists_every_failure_and_its_seed_repeats_it():
    failed = command("tests.support.faulty_pigs:UNFINISHED")
    assert failed.exit_code == 1
    assert re.findall(r"FAILED  (.*): seed 0, entry 5", failed.stdout) == [
        "default action",
        "resigning",
    ]
    assert "NotImplementedError:  (in _unwritten, faulty_pigs.py line" in failed.stdout
    assert command("tests.support.faulty_pigs:UNFINISHED", "--seed", "0").stdout == failed.stdout
    assert "unknown field `x`" in command("tests.support.pig:EDITION", "--option", "x=1").stderr
    assert "not Edition" in command("tests.support.pig:GOAL").stderr
    assert "is not MODULE:NAME" in command("pig.py").stderr
