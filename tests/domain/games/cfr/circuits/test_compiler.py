import cmath
import itertools
import math
import random

import msgspec
import pytest

from podium.domain.games.cfr.circuits.bends import corner_speed
from podium.domain.games.cfr.circuits.geojson import NotACircuit, Position
from podium.domain.games.cfr.circuits.outline import MIN_LAP_METRES
from podium.domain.games.cfr.track import TRACK
from podium.domain.refusals import Malformed
from tests.support.outlines import (
    arc,
    centre_of,
    compiled,
    degrees,
    figure_of_eight,
    line_string,
    overlaps,
    stadium,
    track_of,
)


def lane_of(track, corner, lane):
    return [s for s in track.spaces if s.corner == corner.id and s.lane == lane]


def first_corner_row(track):
    return min(space.front for space in track.spaces if space.corner)


def place(point):
    return Position(*degrees([point])[0])


@pytest.mark.parametrize(("radius", "mph"), [(5, 40), (20, 40), (40, 60), (60, 80), (105, 120)])
def test_a_wider_bend_is_faster(radius, mph):
    assert corner_speed(radius) == mph


@pytest.mark.parametrize(("radius", "mph"), [(20, 40), (40, 60), (60, 80), (85, 100)])
def test_a_half_circle_is_one_corner_at_the_speed_of_its_radius(radius, mph):
    track = track_of(stadium(radius))
    assert track.length == round((1200 + math.tau * radius) / 70)
    assert [lane_of(track, corner, 0)[0].speed for corner in track.corners] == [mph, mph]


def test_a_wide_ring_has_no_corners():
    assert track_of(arc(0, 250, 0, 360, count=60)).corners == ()


def test_a_chicane_is_one_slow_corner():
    points = stadium(straight=1200)
    points[14:14] = [-400 + 80j, -400 + 120j, -900 + 120j]
    track = track_of(points)
    assert len(track.corners) == 3
    assert min(s.speed for s in track.spaces if s.corner == "t2") <= 60


@pytest.mark.parametrize(
    ("lanes", "direction", "mph"), [(2, "anticlockwise", 40), (3, "clockwise", 60)]
)
def test_c1_the_inside_lane_is_shorter_and_slower(lanes, direction, mph):
    track = track_of(stadium(), lanes=lanes, direction=direction)
    inner, outer = (0, lanes - 1) if direction == "anticlockwise" else (lanes - 1, 0)
    assert [corner.side for corner in track.corners] == ["right" if inner else "left"] * 2
    for corner in track.corners:
        inside, outside = lane_of(track, corner, inner), lane_of(track, corner, outer)
        assert len(inside) == len(outside) - 1
        assert {s.speed for s in inside} == {mph}
        assert {s.speed for s in outside} == {mph + 20}
    # The inside lane is drawn nearer the middle of the circuit.
    row = {space.lane: centre_of(space) for space in track.spaces if space.front == track.length}
    middle = sum(map(centre_of, track.spaces)) / len(track.spaces)
    assert abs((row[inner] - middle).imag) < abs((row[outer] - middle).imag)


def test_the_direction_does_not_depend_on_the_order_of_the_points():
    backwards = stadium()[::-1]
    assert track_of(backwards, direction="anticlockwise").corners == track_of(stadium()).corners
    assert track_of(backwards, direction="reversed").corners == track_of(stadium()).corners
    assert track_of(backwards).corners[0].side == "right"


def test_the_start_is_the_nearest_place_on_the_line():
    moved = track_of(stadium(), start=place(-210 - 50j))
    assert first_corner_row(moved) == first_corner_row(track_of(stadium())) + 3


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (place(-300j), "more than 200 m"),
        (Position(45, 9), "longitude first"),
        (Position(-171, -45.385), "more than 200 m"),
        (place(190 + 40j), "middle of a corner"),
    ],
)
def test_a_start_off_the_straights_is_refused(start, reason):
    with pytest.raises(NotACircuit, match=reason):
        track_of(stadium(), start=start)


@pytest.mark.parametrize("corners", range(3, 9))
def test_the_shortest_lap_allowed_has_room_for_its_corners(corners):
    radius = (MIN_LAP_METRES + 1) / (2 * corners * math.sin(math.pi / corners))
    ring = [cmath.rect(radius, math.tau * n / corners) for n in range(corners)]
    assert compiled(line_string([*ring, ring[0]])).track.length == 17


def test_a_lap_too_long_for_the_standard_turns_says_so():
    usual, long = (compiled(line_string(stadium(straight=metres))) for metres in (3000, 10_500))
    assert usual.notes == ()
    assert "`turns_per_lap`" in long.notes[-1]


def test_a_first_point_in_a_corner_moves_the_line_until_the_grid_fits():
    result = compiled(line_string([0j, 700 + 0j, 700 + 400j, 400j, 0j]))
    assert "to make room for the grid" in result.notes[0]
    assert len(result.track.corners) == 4
    assert not any(s.corner for s in result.track.spaces if s.id in result.track.grid)


def test_the_grid_is_two_abreast_with_pole_on_the_striped_side():
    track = track_of(stadium(straight=740))
    assert track.length == 25
    assert track.grid == tuple(f"{row}{lane}" for row in range(25, 19, -1) for lane in "ac")


def test_the_grid_is_three_abreast_on_a_short_straight():
    track = track_of(stadium(straight=520))
    assert track.grid[:4] == ("18a", "18b", "18c", "17a")


def test_a_track_may_cross_itself():
    track = track_of(figure_of_eight())
    assert sorted(corner.side for corner in track.corners) == ["left", "left", "right", "right"]
    assert 0 < len(overlaps(track)) < 20
    with pytest.raises(NotACircuit, match="figure of eight"):
        track_of(figure_of_eight(), direction="clockwise")


@pytest.mark.parametrize("radius", [6, 20])
def test_hairpins_and_close_straights_are_drawn_apart(radius):
    assert overlaps(track_of(stadium(radius))) == []


def test_corners_take_the_names_given():
    assert [c.name for c in track_of(stadium(), corner_names=("A", "B")).corners] == ["A", "B"]
    with pytest.raises(Malformed, match="2 corners, but 1 names"):
        track_of(stadium(), corner_names=("A",))


def test_a_noisy_trace_has_the_same_corners():
    noise = random.Random(1)
    trace = [point + complex(noise.gauss(0, 0.7), noise.gauss(0, 0.7)) for point in _dense()]
    assert len(track_of(trace).corners) == 2


def _dense():
    points = stadium()
    for start, end in itertools.pairwise(points):
        count = math.ceil(abs(end - start) / 8)
        yield from (start + (end - start) * step / count for step in range(count))


@pytest.mark.parametrize("seed", range(6))
def test_any_outline_gives_a_sound_track(seed):
    chance = random.Random(seed)
    count = chance.randint(4, 14)
    points = [cmath.rect(chance.uniform(200, 450), math.tau * i / count) for i in range(count)]
    track = track_of([*points, points[0]], lanes=2 + seed % 2)
    TRACK.load(msgspec.json.decode(msgspec.json.encode(track)))
    spaces = {space.id: space for space in track.spaces}
    for space in track.spaces:
        ahead = [spaces[name] for name in space.next]
        assert ahead[0].lane == space.lane
        assert all(abs(other.lane - space.lane) == 1 for other in ahead[1:])
        assert all((other.front - space.front) % track.length in (1, 2) for other in ahead)
        assert all(abs(centre_of(other) - centre_of(space)) < 180 for other in ahead)
        assert space.notation
    for corner in track.corners:
        start, *line = (spaces[name] for name in corner.line)
        assert start.corner is None
        assert len(line) == len({s.front for s in track.spaces if s.corner == corner.id}) - 1
    assert overlaps(track) == []
