"""Joins a file's lines into one lap, and lays it flat in metres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from geographiclib.constants import Constants

from podium.domain.games.cfr.circuits.geojson import Line, NotACircuit, Position
from podium.domain.games.cfr.circuits.loop import Loop

MIN_LAP_METRES = 1_200
MAX_LAP_METRES = 25_000
JOIN_METRES = 50

# A place is measured in metres from the centre of the Earth.
_Place = tuple[float, float, float]


@dataclass(frozen=True)
class Outline:
    """A closed centre line. `notes` say what had to be assumed to close it."""

    loop: Loop
    origin: Position
    name: str | None
    notes: tuple[str, ...]

    def locate(self, position: Position) -> tuple[float, float]:
        """How far round the lap the line comes nearest to `position`, and how near, in metres."""
        place = _place(position)
        along, off = self.loop.nearest(_flatten([place], self.origin)[0])
        # The far side of the Earth also falls on the map.
        return along, max(off, math.dist(place, _place(self.origin)) - self.loop.length)


@dataclass
class _Chain:
    places: list[_Place]
    first_line: int

    @property
    def length(self) -> float:
        return sum(math.dist(a, b) for a, b in pairwise(self.places))

    @property
    def gap(self) -> float:
        return math.dist(self.places[0], self.places[-1])


def trace_outline(lines: Sequence[Line]) -> Outline:
    """The lap that the lines make. Short lines beside it, such as a pit lane, are left out."""
    lap, *others = sorted(_chains(lines), key=lambda chain: -chain.length)
    _check_is_the_only_lap(lap, others)
    _check_size(lap)
    notes = []
    if others:
        notes.append(f"Left out {len(others)} shorter line(s) that are not part of the lap.")
    if lap.gap > JOIN_METRES:
        notes.append(f"Closed the lap with a straight of {lap.gap:,.0f} m.")
    first = lines[lap.first_line]
    origin = first.positions[0]
    return Outline(Loop(_flatten(lap.places, origin)), origin, first.name, tuple(notes))


def _check_is_the_only_lap(lap: _Chain, others: Sequence[_Chain]) -> None:
    if others and lap.gap > JOIN_METRES:
        raise NotACircuit(
            f"The lines do not join into a lap: they make {len(others) + 1} separate pieces. "
            f"Each line must end within {JOIN_METRES} m of the next."
        )
    half = lap.length / 2
    rivals = sum(chain.length >= half for chain in others)
    if rivals:
        raise NotACircuit(
            f"The file has {rivals + 1} lines long enough to be the circuit. Keep only one."
        )


def _check_size(lap: _Chain) -> None:
    if lap.gap > lap.length / 2:
        raise NotACircuit(
            f"The line does not come back to its start: it is {lap.length:,.0f} m long "
            f"and its ends are {lap.gap:,.0f} m apart."
        )
    length = lap.length + lap.gap
    if not MIN_LAP_METRES <= length <= MAX_LAP_METRES:
        raise NotACircuit(
            f"The lap is {length:,.0f} m long, and a circuit must be {MIN_LAP_METRES:,} to "
            f"{MAX_LAP_METRES:,} m. Coordinates are read as degrees of longitude and latitude."
        )


def _chains(lines: Sequence[Line]) -> list[_Chain]:
    """Lines are joined end to end, in any order and either way round. The earliest sets the way."""
    loose = {
        index: [place for place, _ in groupby(map(_place, line.positions))]
        for index, line in enumerate(lines)
    }
    rings = [index for index, places in loose.items() if places[0] == places[-1]]
    chains = [_Chain(loose.pop(index), index) for index in rings]
    while loose:
        index = min(loose)
        chain = _Chain(loose.pop(index), index)
        for _ in ("forwards", "backwards"):
            _extend(chain, loose)
            chain.places.reverse()
        chains.append(chain)
    return chains


def _extend(chain: _Chain, loose: dict[int, list[_Place]]) -> None:
    """The chain adds the line that ends nearest, until none is near or its start is nearest."""
    while loose:
        before, end = chain.places[-2:]
        tips = [(index, tip, way) for index in loose for tip, way in ((0, 1), (-1, -1))]
        if chain.gap <= JOIN_METRES and chain.length > 2 * JOIN_METRES:
            tips.append((chain.first_line, 0, 1))
        ways_on = sorted(
            (math.dist(end, places[tip]), _turn(before, end, places[tip + way]), index, way)
            for index, tip, way in tips
            for places in [loose.get(index, chain.places)]
        )
        gap, _, index, way = ways_on[0]
        if gap > JOIN_METRES:
            return
        # Three ways on are a crossing, where the lap goes straight over. Two are a choice.
        tied = sorted(index + 1 for other_gap, _, index, _ in ways_on if other_gap == gap)
        if len(tied) == 2:
            raise NotACircuit(
                f"The lap forks where lines {tied[0]} and {tied[1]} meet. "
                "Remove the pit lane or other branch."
            )
        if index == chain.first_line:
            return
        chain.places += loose.pop(index)[::way][0 if gap else 1 :]


def _turn(before: _Place, at: _Place, after: _Place) -> float:
    """The result grows with the angle at `at`, from -1 for straight on to 1 for straight back."""
    dot = sum((b - a) * (c - b) for a, b, c in zip(before, at, after, strict=True))
    return -dot / (math.dist(before, at) * math.dist(at, after) or 1)


def _place(position: Position) -> _Place:
    longitude, latitude = map(math.radians, position)
    squash = (1 - Constants.WGS84_f) ** 2
    radius = Constants.WGS84_a / math.sqrt(1 - (1 - squash) * math.sin(latitude) ** 2)
    from_axis = radius * math.cos(latitude)
    return (
        from_axis * math.cos(longitude),
        from_axis * math.sin(longitude),
        radius * squash * math.sin(latitude),
    )


def _flatten(places: Sequence[_Place], origin: Position) -> list[complex]:
    """Places are projected on the plane that touches the Earth at `origin`: x east, y south."""
    longitude, latitude = map(math.radians, origin)
    x0, y0, z0 = _place(origin)
    points = []
    for x, y, z in places:
        east = (y - y0) * math.cos(longitude) - (x - x0) * math.sin(longitude)
        outward = (x - x0) * math.cos(longitude) + (y - y0) * math.sin(longitude)
        points.append(complex(east, outward * math.sin(latitude) - (z - z0) * math.cos(latitude)))
    return points
