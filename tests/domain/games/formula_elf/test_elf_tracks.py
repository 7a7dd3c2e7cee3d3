import runpy
from itertools import groupby
from math import dist
from pathlib import Path

import pytest

from podium.domain.games.formula_elf.edition import EDITION
from podium.domain.games.formula_elf.track import TRACK, shortest_lap
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table
from podium.domain.refusals import BadContent
from podium.system.installed import seed_library, seeded_box
from tests.support.elf import LEVELS, TRACKS, ring

SEEDS = seed_library(EDITION)["track"]


def test_e1_a_ring_of_twelve_is_a_track():
    assert shortest_lap(TRACK.load(ring(columns=12))) == 12


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "a3"}, "Two spaces have the id a3"),
        ({"front": 30}, "a2 and a3 have the same `front`"),
        ({"front": 0}, r"spaces\[1\].front"),
        ({"front": 20.5}, "Not a valid track"),
        ({"front": 201}, "a2 is more than the track's `length`"),
        ({"next": []}, r"spaces\[1\].next"),
        ({"next": ["z9"]}, "a2 has z9, which is no space"),
        ({"next": ["a3", "a3"]}, "a2 has a3 twice"),
        ({"next": ["a3", "a1"]}, "a2 has a1, which is not further on"),
        ({"next": ["a2"]}, "a2 has a2, which is not further on"),
        ({"next": ["a4"]}, "leads to space a3"),
        ({"sharp": 0}, r"spaces\[1\].sharp"),
        ({"shape": [[1, 2, 3]]}, r"spaces\[1\].shape"),
        ({"colour": "red"}, "unknown field `colour`"),
    ],
)
def test_e1_a_mistake_in_a_space_is_named(changes, message):
    document = ring()
    document["spaces"][1] |= changes
    with pytest.raises(BadContent, match=message):
        TRACK.load(document)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"vroom": 2}, "vroom"),
        ({"grid": ["a20", "a19"]}, "grid"),
        ({"grid": ["a20", "a19", "a18", "z9"]}, "`grid` has z9"),
        ({"grid": ["a20", "a19", "a18", "a18"]}, "behind the one before"),
        ({"grid": ["a17", "a18", "a19", "a20"]}, "behind the one before"),
        ({"grid": ["a4", "a3", "a2", "a1"]}, "behind the line"),
        (ring(columns=11), "spaces"),
        (ring(lanes=2, columns=11), "in 11 spaces"),
        (ring(lanes=3, columns=134), "spaces"),
    ],
)
def test_e1_a_mistake_in_the_whole_is_named(changes, message):
    with pytest.raises(BadContent, match=message):
        TRACK.load(ring() | changes)


def test_e1_no_move_may_gain_a_whole_lap():
    document = ring(columns=40)
    for column, leap in [(1, 16), (16, 31), (31, 40)]:
        document["spaces"][column - 1]["next"].append(f"a{leap}")
    with pytest.raises(BadContent, match="a single move could gain a whole lap"):
        TRACK.load(document)


def test_e1_a_loop_may_not_need_two_crossings_of_the_line():
    document = ring(columns=24)
    for n, space in enumerate(document["spaces"]):
        space["front"] = n % 12 * 20 + (10 if n < 12 else 20)
    with pytest.raises(BadContent, match="one crossing of the line"):
        TRACK.load(document)


def test_the_seeds_are_what_the_layout_script_writes():
    script = runpy.run_path(str(Path(__file__).parents[4] / "scripts/elf_tracks.py"))
    assert {design.id for design in script["DESIGNS"]} == SEEDS.keys() == set(TRACKS)
    for design in script["DESIGNS"]:
        assert script["track_json"](design) == (script["FOLDER"] / f"{design.id}.json").read_text()


@pytest.mark.parametrize("name", TRACKS)
def test_e1_next_spaces_touch_and_no_spaces_overlap(name):
    spaces = {space["id"]: space for space in SEEDS[name]["spaces"]}
    for space in spaces.values():
        shape = space["shape"]
        front_edge = shape[len(shape) // 2 - 1 : len(shape) // 2 + 1]
        for to in space["next"]:
            assert abs(spaces[to]["lane"] - space["lane"]) <= 1
            assert min(dist(a, b) for a in front_edge for b in spaces[to]["shape"]) < 70
        others = (other["centre"] for other in spaces.values() if other is not space)
        assert min(dist(space["centre"], centre) for centre in others) >= 44


@pytest.mark.parametrize("name", TRACKS)
def test_e1_a_sharp_corner_has_fewer_spaces_on_its_inside(name):
    def corners(lane):
        spaces = [space for space in SEEDS[name]["spaces"] if space["lane"] == lane]
        return [list(run) for sharp, run in groupby(spaces, lambda s: "sharp" in s) if sharp]

    def kerb(run):
        return sum(dist(s["shape"][0], s["shape"][len(s["shape"]) // 2 - 1]) for s in run)

    pairs = list(zip(corners(0), corners(2), strict=True))
    assert len(pairs) == 3
    for pair in pairs:
        inside, outside = sorted(pair, key=kerb)
        assert len(inside) < len(outside)


@pytest.mark.parametrize("level", LEVELS)
def test_the_default_track_takes_ten_to_fourteen_rounds(level):
    box, rounds = seeded_box(EDITION, {"level": level}), 0
    assert box.options["track"] == "north-pole"
    for seed in range(12):
        table = Table(box, [BotSeat("casual")] * 3, seed)
        table.play_out()
        rounds += table.match.state.round
    assert 10 <= rounds / 12 <= 14
