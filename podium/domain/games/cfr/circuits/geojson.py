"""Finds the lines in GeoJSON, in whichever form a mapping tool saved them."""

from collections.abc import Iterator
from typing import NamedTuple

from podium.domain.refusals import Malformed

MAX_POINTS = 100_000
MAX_LINES = 500
MAX_NESTING = 8

# Each type says how many lists wrap a line in its coordinates, and whether its lines are rings.
_LINE_TYPES = {
    "linestring": (0, False),
    "multilinestring": (1, False),
    "polygon": (0, True),
    "multipolygon": (1, True),
}
_MEMBERS = {"featurecollection": "features", "geometrycollection": "geometries"}


class NotACircuit(Malformed):
    """The outline cannot be made into a track, for the reason that the detail gives."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail, code="not_a_circuit")


class Position(NamedTuple):
    longitude: float
    latitude: float

    def is_on_earth(self) -> bool:
        return abs(self.longitude) <= 360 and abs(self.latitude) <= 90


class Line(NamedTuple):
    positions: list[Position]
    name: str | None


def read_lines(document: object) -> list[Line]:
    """Every line and outer ring, in the order of the file. Markers and altitudes are dropped."""
    lines: list[Line] = []
    points = 0
    for coordinates, is_ring, name in _lines_in(document, None, 0):
        points += len(coordinates)
        if points > MAX_POINTS:
            raise NotACircuit(f"The file has more than {MAX_POINTS:,} points. Simplify the line.")
        if len(lines) == MAX_LINES:
            raise NotACircuit(f"The file has more than {MAX_LINES} lines. Keep only the circuit.")
        positions = [
            _position(value, f"Point {number} of line {len(lines) + 1}")
            for number, value in enumerate(coordinates, 1)
        ]
        if len(set(positions)) > 1:
            lines.append(Line(positions + positions[:1] if is_ring else positions, name))
    if not lines:
        raise NotACircuit(
            "The file has no line. A circuit is a LineString, MultiLineString or Polygon "
            "through different points."
        )
    return lines


def _lines_in(
    node: object, name: str | None, depth: int
) -> Iterator[tuple[list[object], bool, str | None]]:
    if depth > MAX_NESTING:
        raise NotACircuit(f"The file nests collections more than {MAX_NESTING} deep.")
    if not isinstance(node, dict) or not isinstance(node.get("type"), str):
        raise NotACircuit('This is not GeoJSON: expected an object with a "type".')
    kind = node["type"].lower()
    if kind in _MEMBERS:
        for member in _list(node.get(_MEMBERS[kind]), _MEMBERS[kind]):
            yield from _lines_in(member, name, depth + 1)
    elif kind == "feature":
        if node.get("geometry") is not None:
            yield from _lines_in(node["geometry"], _name(node.get("properties")), depth + 1)
    elif kind in _LINE_TYPES:
        wrapped, is_ring = _LINE_TYPES[kind]
        coordinates = _list(node.get("coordinates"), "coordinates")
        for part in coordinates if wrapped else [coordinates]:
            line = _list(part, "coordinates")
            if line:
                yield _list(line[0], "coordinates") if is_ring else line, is_ring, name
    elif kind not in ("point", "multipoint"):
        raise NotACircuit(f"This is not GeoJSON: {node['type'][:40]!r} is not one of its types.")


def _list(value: object, member: str) -> list[object]:
    if not isinstance(value, list):
        raise NotACircuit(f'This is not GeoJSON: "{member}" is missing or is not a list.')
    return value


def _name(properties: object) -> str | None:
    if not isinstance(properties, dict):
        return None
    names = (value for key, value in properties.items() if key.lower() == "name")
    return next((name for name in names if isinstance(name, str) and name.strip()), None)


def _position(value: object, where: str) -> Position:
    pair = value[:2] if isinstance(value, list) else []
    if len(pair) < 2 or not all(type(number) in (int, float) for number in pair):
        raise NotACircuit(f"{where} is not a pair of numbers, [longitude, latitude].")
    position = Position(*pair)
    if not position.is_on_earth():
        raise NotACircuit(
            f"{where} is not [longitude, latitude] in degrees. "
            "Save the file in WGS 84 (EPSG:4326), with longitude first."
        )
    return position
