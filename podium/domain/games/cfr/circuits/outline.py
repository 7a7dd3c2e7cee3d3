"""Joins a file's lines into one lap, and lays it flat in metres."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from geographiclib.constants import Constants

from podium.domain.games.cfr.circuits.geojson import Line, NotACircuit, Position
from podium.domain.games.cfr.circuits.joining import JOIN_METRES, Chain, Place, join, length_of
from podium.domain.games.cfr.circuits.loop import Loop

MIN_LAP_METRES = 1_200
MAX_LAP_METRES = 25_000
_MOST_LINES_NAMED = 5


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


def trace_outline(lines: Sequence[Line]) -> Outline:
    """The lap that the lines make. Pit lanes and short lines beside it are left out."""
    by_number = {line.number: line for line in lines}
    places = {
        line.number: tuple(place for place, _ in groupby(map(_place, line.positions)))
        for line in lines
    }
    notes = []
    pit_lanes = [line for line in lines if line.is_pit_lane]
    in_pits = sum(length_of(places[line.number]) for line in pit_lanes)
    # A label on most of the file, such as "Monza without pit lane", is the circuit's own.
    if 0 < in_pits < sum(map(length_of, places.values())) / 2:
        notes.append(f"Left out the pit lane: {_listed(pit_lanes)}.")
        places = {n: line for n, line in places.items() if not by_number[n].is_pit_lane}
    # Maps list a road once for each layout that uses it. Its first copy is kept.
    distinct = {min(line, line[::-1]): number for number, line in reversed(places.items())}
    chains = join({number: places[number] for number in distinct.values()})
    _check_does_not_fork(chains, by_number)
    lap, *others = sorted(chains, key=lambda chain: -chain.length)
    _check_is_the_only_lap(lap, others, by_number)
    _check_size(lap)
    if left_out := [by_number[number] for chain in others for number in chain.lines]:
        notes.append(
            f"Left out {len(left_out)} shorter line(s) that are not part of the lap: "
            f"{_listed(left_out)}."
        )
    if lap.gap > JOIN_METRES:
        notes.append(f"Closed the lap with a straight of {lap.gap:,.0f} m.")
    first = by_number[min(lap.lines)]
    origin = first.positions[0]
    return Outline(Loop(_flatten(lap.places, origin)), origin, first.name, tuple(notes))


def _listed(lines: Sequence[Line]) -> str:
    named = sorted(lines, key=lambda line: line.number)[:_MOST_LINES_NAMED]
    more = len(lines) - len(named)
    return ", ".join(map(str, named)) + (f" and {more} more" if more else "")


def _position_of(place: Place, chain: Chain, lines: Mapping[int, Line]) -> str:
    """The longitude and latitude of one of a chain's two ends."""
    ends = (lines[chain.lines[i]].positions[j] for i in (0, -1) for j in (0, -1))
    longitude, latitude = next(end for end in ends if _place(end) == place)
    return f"{longitude},{latitude}"


def _check_does_not_fork(chains: Sequence[Chain], lines: Mapping[int, Line]) -> None:
    """Forks among roads too short to rival a closed lap, such as a paddock's, do not matter."""
    branches = sorted((chain for chain in chains if chain.forks), key=lambda chain: chain.length)
    closed = [chain.length for chain in chains if not chain.forks and chain.gap <= JOIN_METRES]
    if sum(chain.length for chain in branches) <= max(closed, default=0) / 2:
        return
    # The choice is between the shortest two ways from one fork to another, if there are such.
    alternatives = (pair for pair in combinations(branches, 2) if pair[0].forks == pair[1].forks)
    fork = min(branches[0].forks)
    ways = next(alternatives, None) or [chain for chain in branches if fork in chain.forks]
    described = (
        f"{_listed([lines[number] for number in way.lines])} for {way.length:,.0f} m"
        for way in ways[:_MOST_LINES_NAMED]
    )
    fork = min(frozenset.intersection(*(way.forks for way in ways)))
    raise NotACircuit(
        f"The lap forks at {_position_of(fork, ways[0], lines)}: it can follow "
        f"{', or '.join(described)}. Remove the branch, or name it Pit Lane."
    )


def _check_is_the_only_lap(lap: Chain, others: Sequence[Chain], lines: Mapping[int, Line]) -> None:
    if others and lap.gap > JOIN_METRES:
        start, end = (_position_of(lap.places[tip], lap, lines) for tip in (0, -1))
        raise NotACircuit(
            f"The lines do not join into a lap: they make {len(others) + 1} separate pieces. "
            f"The longest runs from {start} to {end}. "
            f"Each line must end within {JOIN_METRES} m of the next."
        )
    half = lap.length / 2
    rivals = sum(chain.length >= half for chain in others)
    if rivals:
        raise NotACircuit(
            f"The file has {rivals + 1} lines long enough to be the circuit. Keep only one."
        )


def _check_size(lap: Chain) -> None:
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


def _place(position: Position) -> Place:
    longitude, latitude = map(math.radians, position)
    squash = (1 - Constants.WGS84_f) ** 2
    radius = Constants.WGS84_a / math.sqrt(1 - (1 - squash) * math.sin(latitude) ** 2)
    from_axis = radius * math.cos(latitude)
    return (
        from_axis * math.cos(longitude),
        from_axis * math.sin(longitude),
        radius * squash * math.sin(latitude),
    )


def _flatten(places: Sequence[Place], origin: Position) -> list[complex]:
    """Places are projected on the plane that touches the Earth at `origin`: x east, y south."""
    longitude, latitude = map(math.radians, origin)
    x0, y0, z0 = _place(origin)
    points = []
    for x, y, z in places:
        east = (y - y0) * math.cos(longitude) - (x - x0) * math.sin(longitude)
        outward = (x - x0) * math.cos(longitude) + (y - y0) * math.sin(longitude)
        points.append(complex(east, outward * math.sin(latitude) - (z - z0) * math.cos(latitude)))
    return points
