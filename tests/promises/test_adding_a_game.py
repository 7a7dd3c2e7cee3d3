"""A game written from docs/adding-a-game.md gets all that the built-in ones have."""

import ast
import importlib
import json
import re
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from podium.domain.registry import BUILT_IN
from podium.games import Record, Tagged
from podium.installed import BadGame, seeded_box
from podium.system.installed import checked_registry, installed_games
from tests.support import pig
from tests.support.clients import BOT, ME, ok, play, refused
from tests.support.docs import blocks
from tests.support.following import files_of, run, save
from tests.support.service import ROOT

PAGE = "docs/adding-a-game.md"
FILES = files_of(PAGE, "python")


def test_the_page_shows_the_pig_of_the_tests():
    assert ast.dump(ast.parse(FILES["pig.py"])) == ast.dump(
        ast.parse(Path(pig.__file__).read_text())
    )


def test_the_page_imports_only_the_public_interface():
    imported = set(re.findall(r"^(?:from|import) (podium\S*)", "\n".join(FILES.values()), re.M))
    assert imported == {"podium.games", "podium.installed", "podium.audit", "podium.testing"}


@pytest.mark.slow
def test_following_the_page(service, tmp_path, monkeypatch):
    save(FILES, tmp_path)
    monkeypatch.chdir(tmp_path)
    node = service.start_node(games="pig:EDITION")
    said = run("\n".join(blocks(PAGE, "sh")), tmp_path, node)
    assert '\n["scores","pot","active","left"]\n' in said
    assert '\n{"scores":[0,0],"pot":0,"active":0,"left":null}\n{"ok":true}\n' in said
    assert "Pig, rules 1, passes: 20 matches" in said
    assert re.search(r"Bot \d banks\.", said)
    assert re.search(r"^PigView\(.*\) completed$", said, re.M)
    level, uphill = map(float, re.findall(r"Seat 0 wins ([\d.]+)%", said))
    assert uphill < 35 < level

    ada = node.register()
    first = ada.create("pig", [ME, BOT])
    bank = ada.ask("actions", first, action={"type": "pig.bank"})
    assert (refused(bank), bank.json()["rule"]) == ((422, "illegal_action"), "P1")
    node.stop()

    ada = ada.via(service.start_node(games="pig:EDITION,pig2:EDITION"))
    second = ada.create("pig", [ME, BOT], options={"start": "uphill"})
    assert (second["rules"], second["state"]["scores"]) == (2, [0, 25])
    play(first, [ada])
    assert ok(ada.get(f"/v1/matches/{first['id']}/audit"))["match"]["rules"] == 1


def test_building_a_game_in_takes_only_the_registry(tmp_path):
    shutil.copytree(ROOT / "podium", tmp_path / "podium")
    save({"pig.py": FILES["pig.py"]}, tmp_path / "podium/domain/games")
    registry = tmp_path / "podium/domain/registry.py"
    listed = "\nfrom podium.domain.games.pig import EDITION as PIG\n\\g<0>    PIG,\n"
    registry.write_text(re.sub(r"\nBUILT_IN: .*\(\n", listed, registry.read_text()))
    said = run("python -m podium simulate pig --matches 10 --json", tmp_path)
    assert json.loads(said)["matches"] == 10


@pytest.mark.parametrize(
    ("value", "told"),
    [
        ("pig", "Write module:name"),
        ("./pig.py:EDITION", "Write module:name"),
        ("a:B c:D", "with commas between games"),
        ("no_such_game:EDITION", "no module 'no_such_game'. Install it, or put its folder on"),
        ("tests.support.pig:EDITOIN", "has no attribute 'EDITOIN'"),
        ("tests.support.pig:GOAL", "whose type is int, not Edition"),
        ("unfinished_game:EDITION", r"SyntaxError: .*unfinished_game.py, line 1"),
        ("podium.domain.registry:CFR", "Two games have the id 'cfr' and the rules version 2"),
    ],
)
def test_a_bad_setting_is_explained(value, told, tmp_path, monkeypatch):
    (tmp_path / "unfinished_game.py").write_text("EDITION = (")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PODIUM_GAMES", value)
    with pytest.raises(BadGame, match=told):
        installed_games.__wrapped__()


def test_an_installed_package_declares_its_games(tmp_path, monkeypatch):
    declared = files_of(PAGE, "toml")["pyproject.toml"]
    [(group, points)] = tomllib.loads(declared)["project"]["entry-points"].items()
    (about := tmp_path / "pigs-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Name: pigs\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[{group}]\npig = tests.support.{points['pig']}\n")
    monkeypatch.syspath_prepend(tmp_path)
    for also_listed in ("", "tests.support.pig:EDITION"):
        monkeypatch.setenv("PODIUM_GAMES", also_listed)
        assert installed_games.__wrapped__().newest["pig"] is pig.EDITION
    (about / "entry_points.txt").write_text(f"[{group}]\npig = no_pig:EDITION\n")
    with pytest.raises(BadGame, match="The package pigs declares 'no_pig:EDITION', but Python"):
        installed_games.__wrapped__()


def test_spaces_spare_commas_and_repeats_in_the_setting_do_no_harm(monkeypatch):
    monkeypatch.setenv("PODIUM_GAMES", " tests.support.pig:EDITION, tests.support.pig:EDITION,")
    assert installed_games.__wrapped__().newest["pig"] is pig.EDITION


@pytest.mark.parametrize("command", ["simulate pig", "serve --port 0"])
def test_a_command_gives_the_explanation_and_no_traceback(service, command):
    done = service.podium(*command.split(), games="pig")
    assert done.returncode == 1
    assert "Error: PODIUM_GAMES lists 'pig'. Write module:name" in done.stderr
    assert "Traceback" not in done.stdout + done.stderr


def struct(name, base=Record, **settings):
    return msgspec.defstruct(name, [], bases=(base,), frozen=True, module="hog", **settings)


@pytest.mark.parametrize(
    ("game", "schemas", "told"),
    [
        ("florence", {}, "Two games have the id 'florence'"),
        ("Big Pig", {}, "The game id 'Big Pig' must be a lower-case letter"),
        ("pig", {"view": struct("ElfKart")}, "module hog and .*formula_elf.* named ElfKart"),
        ("pig", {"view": struct("Result")}, "have a type named Result"),
        ("pig", {"action": struct("PigGo", Tagged, tag="elf.roll")}, "Both formula-elf and pig"),
        ("pig", {"event": struct("PigEnd", Tagged, tag="match.ended")}, "Both every match and pig"),
        ("pig", {"event": struct("PigEnd")}, "Each event of pig must be `Tagged`"),
    ],
)
def test_a_clash_is_explained(game, schemas, told):
    edition = replace(pig.EDITION, id=game, schemas=replace(pig.EDITION.schemas, **schemas))
    with pytest.raises(BadGame, match=told):
        checked_registry([*BUILT_IN, edition])


def test_a_seed_is_read_as_it_was_saved_or_its_fault_is_named(tmp_path, monkeypatch):
    save(FILES, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    edition = importlib.import_module("pig2").EDITION
    seed = tmp_path / "seeds/pig/start/level.JSON"
    seed.parent.mkdir(parents=True)
    for encoding in ("utf-8-sig", "utf-16"):
        seed.write_text('{"id": "level",\r\n"scores": [1, 2]}', encoding=encoding)
        assert seeded_box(replace(edition)).content == {"start": (1, 2)}
    for text, told in (("{", "Expecting"), ('{"id": "x", "scores": [0, 30]}', "from 0 to 29")):
        seed.write_text(text)
        with pytest.raises(BadGame, match=f"level.JSON cannot be used: .*{told}"):
            seeded_box(replace(edition))
