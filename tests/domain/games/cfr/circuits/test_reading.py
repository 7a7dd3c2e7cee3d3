"""Every form of one outline gives the same lap, and what is no circuit is told why."""

import math

import pytest

from podium.domain.games.cfr.circuits.geojson import MAX_LINES, MAX_POINTS, NotACircuit, read_lines
from podium.domain.games.cfr.circuits.outline import trace_outline
from tests.support.outlines import arc, compiled, degrees, line_string, stadium

RING = degrees(stadium())
PIT_LANE = [RING[-2], *degrees([-300 - 30j, -100 - 30j]), RING[0]]


def geometry(kind, coordinates):
    return {"type": kind, "coordinates": coordinates}


def feature(shape, **properties):
    return {"type": "Feature", "properties": properties or None, "geometry": shape}


def collection(*shapes):
    return {"type": "FeatureCollection", "features": [feature(shape) for shape in shapes]}


def lap(geojson):
    return trace_outline(read_lines(geojson))


LINE = geometry("LineString", RING)
FORMS = {
    "feature": feature(LINE),
    "collection with markers": collection(geometry("Point", RING[0]), None, LINE),
    "geometry collection": {"type": "GeometryCollection", "geometries": [LINE]},
    "other letter case": geometry("linestring", RING),
    "open": geometry("LineString", RING[:-1]),
    "altitudes": geometry("LineString", [[*point, 120.5, None] for point in RING]),
    "repeated points": geometry("LineString", [point for point in RING for _ in range(3)]),
    "polygon": geometry("Polygon", [RING]),
    "unclosed polygon": geometry("Polygon", [RING[:-1]]),
    "polygon with a hole": geometry("Polygon", [RING, degrees(arc(40j, 20, 360, 0))]),
    "multipolygon": geometry("MultiPolygon", [[RING]]),
    "one piece": geometry("MultiLineString", [RING, []]),
    "pieces": geometry("MultiLineString", [RING[:6], RING[5:20], RING[19:]]),
    "pieces that nearly meet": geometry("MultiLineString", [RING[:6], RING[6:]]),
    "pieces in disorder": geometry("MultiLineString", [RING[:6], RING[19:], RING[5:20][::-1]]),
    "a piece for each edge": geometry("MultiLineString", [RING[i : i + 2] for i in range(27)]),
    "features as pieces": collection(
        geometry("LineString", RING[:9]), geometry("LineString", RING[8:])
    ),
    "pit lane first": geometry("MultiLineString", [PIT_LANE, RING]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_lap(form):
    assert lap(FORMS[form]).loop.resample(50) == pytest.approx(lap(LINE).loop.resample(50))


@pytest.mark.parametrize(
    ("longitude", "latitude"), [(0, 0), (-46.7, -23.7), (25, 70), (180, -17), (0, 90)]
)
def test_a_lap_is_as_long_anywhere_on_earth(longitude, latitude):
    square = [0j, 500 + 0j, 500 + 500j, 500j, 0j]
    outline = lap(line_string(square, longitude=longitude, latitude=latitude))
    assert outline.loop.length == pytest.approx(2000, abs=0.1)


def test_a_figure_of_eight_cut_at_its_crossing_goes_straight_over():
    east, west = [0j, 400 + 200j, 400 - 200j, 0j], [0j, -400 + 200j, -400 - 200j, 0j]
    pieces = [degrees(piece) for piece in (east[:2], east[1:], west[:2], west[1:])]
    joined = lap(geometry("MultiLineString", pieces)).loop
    assert joined.resample(50) == pytest.approx(lap(line_string(east + west)).loop.resample(50))


def test_north_is_up():
    assert lap(line_string([0j, 500 + 0j, 500 + 500j, 0j])).loop.at(1000) == pytest.approx(
        500 - 500j, abs=0.1
    )


def test_what_was_assumed_is_noted():
    assert lap(LINE).notes == ()
    assert lap(FORMS["open"]).notes == ("Closed the lap with a straight of 450 m.",)
    assert "Left out 1 shorter line" in lap(FORMS["pit lane first"]).notes[0]


def test_the_name_is_the_flag_then_the_feature_then_the_id():
    named = feature(LINE, NAME=" Old\x1b\nRing ")
    assert compiled(named, name="New Ring").track.name == "New Ring"
    assert compiled(named).track.name == "Old Ring"
    assert compiled(feature(LINE, name=7)).track.name == "test"


def nested(depth):
    return {"type": "GeometryCollection", "geometries": [nested(depth - 1)]} if depth else LINE


STAR = [complex(math.cos(turn), math.sin(turn)) * 500 for turn in range(0, 33, 3)]
REFUSED = [
    ([1, 2], "not GeoJSON"),
    ({"type": "Topology"}, "'Topology' is not one of its types"),
    ({"type": "FeatureCollection"}, '"features" is missing'),
    (geometry("Polygon", RING), "Point 1 of line 1 is not a pair"),
    (geometry("LineString", [[9, 45], ["9.1", "45"]]), "Point 2 of line 1 is not a pair"),
    (geometry("LineString", [[9, 45], [True, 45]]), "not a pair"),
    (geometry("LineString", [[9, 45], [9]]), "not a pair"),
    (geometry("LineString", [[1033000, 5720000]]), "WGS 84"),
    (geometry("LineString", [[math.nan, 45]]), "has NaN"),
    (geometry("LineString", [[10**400, 45]]), "WGS 84"),
    (collection(), "no line"),
    (geometry("MultiPoint", RING), "no line"),
    (geometry("LineString", [[9, 45]] * 4), "no line"),
    (geometry("LineString", [[0, 0], [5e-324, 0]]), "no line|lap is 0 m"),
    (line_string([0j, 2000 + 0j]), "does not come back"),
    (line_string([0j, 100 + 0j, 100j, 0j]), "lap is 341 m long"),
    (line_string([0j, 9000 + 0j, 9000j, 0j]), "1,200 to 25,000 m"),
    (line_string([0j, 900 + 0j, 0j]), "out and back"),
    (geometry("LineString", RING + RING), "more than one lap"),
    (line_string([*STAR, STAR[0]]), "crosses itself|runs along itself"),
    (collection(LINE, line_string(stadium(), longitude=-171, latitude=-45)), "2 lines long enough"),
    (geometry("MultiLineString", [RING[1:14], RING[14:27]]), "2 separate pieces"),
    (geometry("LineString", [[9, 45]] * (MAX_POINTS + 1)), "more than 100,000 points"),
    (geometry("MultiLineString", [RING[:2]] * (MAX_LINES + 1)), "more than 500 lines"),
    (geometry("MultiLineString", [RING[:-1], PIT_LANE, RING[-2:]]), "line 3 for 450 m, or line 2 "),
    (geometry("MultiLineString", [PIT_LANE, RING[:-1], RING[-2:]]), "line 3 for 450 m, or line 1 "),
    (nested(9), "more than 8 deep"),
]


@pytest.mark.parametrize(("geojson", "reason"), REFUSED, ids=[reason for _, reason in REFUSED])
def test_what_cannot_be_a_circuit_is_told_why(geojson, reason):
    with pytest.raises(NotACircuit, match=reason):
        compiled(geojson)
