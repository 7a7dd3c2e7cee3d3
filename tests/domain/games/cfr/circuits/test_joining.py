"""The lap is the same however its lines are cut, ordered and turned round."""

import json
import random
from itertools import pairwise

import pytest

from podium.domain.games.cfr.circuits.geojson import NotACircuit, read_lines
from podium.domain.games.cfr.circuits.outline import trace_outline
from tests.support.outlines import arc, degrees, stadium
from tests.support.public_data import public_file

RING = degrees(stadium())
BYPASS = [RING[-2], *degrees([-300 - 30j, -100 - 30j]), RING[0]]
EIGHT = degrees([0j, 400 + 200j, 400 - 200j, 0j, -400 + 200j, -400 - 200j, 0j])
CIRCUITS = "hungaroring interlagos monaco monza silverstone singapore spa suzuka"


def feature(points, **labels):
    geometry = {"type": "LineString", "coordinates": points}
    return {"type": "Feature", "properties": labels, "geometry": geometry}


def traced(features):
    return trace_outline(read_lines({"type": "FeatureCollection", "features": features}))


def scrambled(ring, chance, cuts=(), extras=()):
    inner = range(1, len(ring) - 1)
    some = chance.sample(inner, chance.randint(0, min(len(inner), 79)))
    stops = sorted({0, *cuts, *some, len(ring) - 1})
    features = [*(feature(ring[a : b + 1]) for a, b in pairwise(stops)), *extras]
    chance.shuffle(features)
    return [
        feature(each["geometry"]["coordinates"][:: chance.choice((1, -1))], **each["properties"])
        for each in features
    ]


def assert_is_the_lap(outline, ring):
    """Each point lies as far round as it should, one way or the other."""
    whole = traced([feature(ring)])
    length = whole.loop.length
    assert outline.loop.length == pytest.approx(length, abs=0.01)
    points = [point for point in ring[1:-1] if ring.count(point) == 1][:: len(ring) // 8 + 1]

    def apart(lap):
        first, *rest = (lap.locate(point)[0] for point in points)
        return [min((along - first) % length, (first - along) % length) for along in rest]

    assert apart(outline) == pytest.approx(apart(whole), abs=0.1)


def with_its_crossing_as_a_point(ring):
    points = [complex(*point[:2]) for point in ring]
    edges = list(enumerate(pairwise(points), 1))
    for i, (a, b) in edges:
        for j, (c, d) in edges[i + 1 : -1]:
            start, end = (c - a) / (b - a), (d - a) / (b - a)
            if start.imag * end.imag < 0:
                share = start.real + (end - start).real * start.imag / (start - end).imag
                if 0 < share < 1:
                    at = [(a + (b - a) * share).real, (a + (b - a) * share).imag]
                    return [*ring[:i], at, *ring[i:j], at, *ring[j:]], (i, j + 1)
    return ring, ()


@pytest.mark.parametrize("circuit", CIRCUITS.split())
def test_a_real_circuit_is_found_in_any_order(circuit):
    document = json.loads(public_file(f"data/circuits/{circuit}.geojson").read_bytes())
    ring, crossing = with_its_crossing_as_a_point(
        document["features"][0]["geometry"]["coordinates"]
    )
    assert bool(crossing) == (circuit == "suzuka")
    beside = [ring[3][0] + 0.0002, ring[3][1] + 0.0002]
    pit_lane = feature([ring[1], beside, ring[5]], raceway="pitlane")
    escape_road = feature([ring[20], [ring[20][0] + 0.001, ring[20][1]]])
    for seed in range(8):
        lines = scrambled(ring, random.Random(seed), (1, 5, 20, *crossing), [pit_lane, escape_road])
        assert_is_the_lap(traced(lines), ring)


def test_a_figure_of_eight_goes_straight_over_however_it_is_cut():
    for seed in range(30):
        assert_is_the_lap(traced(scrambled(EIGHT, random.Random(seed), cuts=[3])), EIGHT)


@pytest.mark.parametrize(
    "labels",
    [
        {"role": "pit_lane"},
        {"raceway": "pitlane"},
        {"SERVICE": "pit-lane"},
        {"name": "F1 Pit Lane"},
    ],
)
def test_a_labelled_pit_lane_is_left_out(labels):
    for seed in range(5):
        outline = traced(scrambled(RING, random.Random(seed), [26], [feature(BYPASS, **labels)]))
        assert_is_the_lap(outline, RING)
        assert outline.notes[0].startswith("Left out the pit lane: line ")


def test_a_name_that_only_mentions_the_pits_stays_in_the_lap():
    assert traced([feature(RING[:-1]), feature(RING[-2:], name="Pit Straight")]).notes == ()
    assert traced([feature(RING, name="Oval without pit lane")]).notes == ()


def test_a_real_fork_names_its_two_ways_and_no_other_line():
    lines = [
        feature(RING[:9], name="North"),
        feature(RING[8:-1], name="South"),
        feature(RING[-2:], name="Straight"),
        feature(BYPASS, name="Chicane"),
    ]
    for seed in range(12):
        random.Random(seed).shuffle(lines)
        number = {line["properties"]["name"]: n for n, line in enumerate(lines, 1)}
        with pytest.raises(NotACircuit) as refusal:
            traced(lines)
        assert (
            f"follow line {number['Straight']} ('Straight') for 450 m, "
            f"or line {number['Chicane']} ('Chicane') for 457 m."
        ) in refusal.value.detail


def test_copies_dead_ends_and_side_roads_do_not_change_the_lap():
    paddock = degrees([900j, 60 + 900j, 30 + 930j, 30 + 870j])
    extras = [
        feature(RING[-2:]),
        feature(degrees([0j, -200j])),
        feature(degrees([-200j, -300j])),
        *(feature([paddock[0], *via, paddock[1]]) for via in ([], paddock[2:3], paddock[3:])),
    ]
    for seed in range(10):
        assert_is_the_lap(traced(scrambled(RING, random.Random(seed), [26], extras)), RING)


def test_a_small_ring_that_touches_the_lap_is_no_crossing():
    roundabout = [RING[0], *degrees(arc(-30j, 30, 90, 450, 36)[1:-1]), RING[0]]
    assert_is_the_lap(traced([feature(roundabout), feature(RING)]), RING)
