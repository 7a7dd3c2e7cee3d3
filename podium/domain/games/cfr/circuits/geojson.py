"""Finds the lines in GeoJSON, in whichever form a mapping tool saved them."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from podium.domain.refusals import Malformed

MAX_POINTS = 100_000
MAX_LINES = 500
MAX_NESTING = 8
# A web map that is dragged round the world counts on past 180 degrees.
MAX_LONGITUDE = 1_800

_PIT_LANE_KEYS = ("role", "raceway", "service", "name")
# A "Pit Straight" is part of the lap.
_PIT_LANE = re.compile(r"(?<![a-z])pit[ _-]?(lane|road|entry|entrance|exit)", re.IGNORECASE)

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


def unread_format(name: str) -> NotACircuit:
    return NotACircuit(f"The file is {name}. Save the outline as GeoJSON, GPX or KML.")


class Position(NamedTuple):
    longitude: float
    latitude: float

    def is_on_earth(self) -> bool:
        return abs(self.longitude) <= MAX_LONGITUDE and abs(self.latitude) <= 90


class Line(NamedTuple):
    """`number` counts the file's lines from 1. `labels` are its feature's texts, by small keys."""

    number: int
    positions: list[Position]
    labels: Mapping[str, str]

    @property
    def name(self) -> str | None:
        return self.labels.get("name")

    @property
    def is_pit_lane(self) -> bool:
        return any(_PIT_LANE.search(self.labels.get(key, "")) for key in _PIT_LANE_KEYS)

    def __str__(self) -> str:
        known_as = self.name or self.labels.get("@id") or self.labels.get("id")
        return f"line {self.number}" + (f" ({known_as[:40]!r})" if known_as else "")


def read_lines(document: object) -> list[Line]:
    """Every line and outer ring, in the order of the file. Markers and altitudes are dropped."""
    lines: list[Line] = []
    points = 0
    for line, (coordinates, is_ring, labels) in enumerate(_lines_in(document, {}, 0), 1):
        points += len(coordinates)
        if points > MAX_POINTS:
            raise NotACircuit(f"The file has more than {MAX_POINTS:,} points. Simplify the line.")
        if len(lines) == MAX_LINES:
            raise NotACircuit(f"The file has more than {MAX_LINES} lines. Keep only the circuit.")
        positions = [
            _position(value, f"Point {number} of line {line}")
            for number, value in enumerate(coordinates, 1)
        ]
        if len(set(positions)) > 1:
            lines.append(Line(line, positions + positions[:1] if is_ring else positions, labels))
    if not lines:
        raise NotACircuit(
            "The file has no line. A circuit is a LineString, MultiLineString or Polygon "
            "through different points."
        )
    return lines


def _lines_in(
    node: object, labels: Mapping[str, str], depth: int
) -> Iterator[tuple[list[object], bool, Mapping[str, str]]]:
    if depth > MAX_NESTING:
        raise NotACircuit(f"The file nests collections more than {MAX_NESTING} deep.")
    if not isinstance(node, dict) or not isinstance(node.get("type"), str):
        raise NotACircuit('This is not GeoJSON: expected an object with a "type".')
    kind = node["type"].lower()
    if kind in _MEMBERS:
        for member in _list(node.get(_MEMBERS[kind]), _MEMBERS[kind]):
            yield from _lines_in(member, labels, depth + 1)
    elif kind == "feature":
        if node.get("geometry") is not None:
            yield from _lines_in(node["geometry"], _labels(node.get("properties")), depth + 1)
    elif kind in _LINE_TYPES:
        wrapped, is_ring = _LINE_TYPES[kind]
        coordinates = _list(node.get("coordinates"), "coordinates")
        for part in coordinates if wrapped else [coordinates]:
            line = _list(part, "coordinates")
            if line:
                yield _list(line[0], "coordinates") if is_ring else line, is_ring, labels
    elif kind not in ("point", "multipoint"):
        raise NotACircuit(f"This is not GeoJSON: {node['type'][:40]!r} is not one of its types.")


def _list(value: object, member: str) -> list[object]:
    if not isinstance(value, list):
        raise NotACircuit(f'This is not GeoJSON: "{member}" is missing or is not a list.')
    return value


def _labels(properties: object) -> Mapping[str, str]:
    pairs = reversed(properties.items()) if isinstance(properties, dict) else ()
    return {key.lower(): text for key, text in pairs if isinstance(text, str) and text.strip()}


def _position(value: object, where: str) -> Position:
    pair = value[:2] if isinstance(value, list) else []
    if len(pair) < 2 or not all(type(number) in (int, float) for number in pair):
        raise NotACircuit(f"{where} is not a pair of numbers, [longitude, latitude].")
    if any(isinstance(number, float) and math.isnan(number) for number in pair):
        raise NotACircuit(f"{where} has NaN in place of a number. Remove that point.")
    position = Position(*pair)
    if not position.is_on_earth():
        raise NotACircuit(
            f"{where} is not [longitude, latitude] in degrees. "
            "Save the file in WGS 84 (EPSG:4326), with longitude first."
        )
    return position
