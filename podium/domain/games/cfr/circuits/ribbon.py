"""The track as it is drawn: several times wider than the real road, so that cars fit on it.

At that width a hairpin would fold over and neighbouring straights would overlap. So the centre
line is first eased: tight bends are opened and close stretches are pushed apart.
"""

import cmath
import math
from collections.abc import Sequence

from podium.domain.games.cfr.circuits.loop import close_pairs, crossings, steps_apart

LANE_METRES = 20
POINTS_PER_ROW = 4

_INNER_RADIUS_METRES = 12
_VERGE_METRES = 14
_MARGIN_METRES = 20
_ROUNDS = 12
_NUDGES_PER_ROUND = 10
_STRAIGHT_RADIANS = 0.06

Shape = tuple[tuple[int, int], ...]


class Ribbon:
    """Gives the shape of any stretch of a lane, in whole metres right of and below the origin."""

    def __init__(self, centre: Sequence[complex], step: float, lanes: int) -> None:
        width = lanes * LANE_METRES
        points = _eased(list(centre), step, width)
        corner = complex(min(p.real for p in points), min(p.imag for p in points))
        shift = (width / 2 + _MARGIN_METRES) * (1 + 1j) - corner
        self._lanes = lanes
        self._centre = [point + shift for point in points]
        self._rightward = [
            1j * _unit(points[(index + 1) % len(points)] - points[index - 1])
            for index in range(len(points))
        ]

    def shape(self, lane: int, first_row: int, rows: int) -> Shape:
        """The outline goes up the left edge and down the right one, with as many points on each."""
        stations = [
            station % len(self._centre)
            for row in range(first_row, first_row + rows)
            for station in self._stations(row)
        ]
        stations.append((first_row + rows) * POINTS_PER_ROW % len(self._centre))
        left = [self._edge(station, lane) for station in stations]
        right = [self._edge(station, lane + 1) for station in reversed(stations)]
        return (*left, *right)

    def _stations(self, row: int) -> range:
        """A row's edges have points at these places. A straight row needs none between its ends."""
        stations = range(row * POINTS_PER_ROW, (row + 1) * POINTS_PER_ROW)
        across = [self._rightward[s % len(self._centre)] for s in (*stations, stations.stop)]
        is_straight = all(abs(cmath.phase(way / across[0])) < _STRAIGHT_RADIANS for way in across)
        return stations[:1] if is_straight else stations

    def _edge(self, station: int, edge: int) -> tuple[int, int]:
        offset = (edge - self._lanes / 2) * LANE_METRES
        point = self._centre[station] + self._rightward[station] * offset
        return round(point.real), round(point.imag)


def _eased(points: list[complex], step: float, width: float) -> list[complex]:
    radius = width / 2 + _INNER_RADIUS_METRES
    clearance = width + _VERGE_METRES
    half_circle = math.ceil(math.pi * clearance / 2 / step)
    bridged = _bridged(points, math.ceil(2 * clearance / step))
    for _ in range(_ROUNDS):
        pairs = [
            pair
            for pair in close_pairs(points, 1.2 * clearance, skip=half_circle)
            if pair not in bridged
        ]
        for _ in range(_NUDGES_PER_ROUND):
            _push_apart(points, pairs, clearance)
            _keep_spacing(points, step)
            _open_bends(points, radius)
    return _smoothed(points)


def _bridged(points: Sequence[complex], reach: int) -> set[tuple[int, int]]:
    """Pairs of points near a crossing, where one stretch must pass over the other."""
    count = len(points)
    pairs = set()
    for under, over in crossings(points):
        # A tiny loop is a slip of the pen, and is pulled straight.
        if steps_apart(under, over, count) > reach:
            for i in range(under - reach, under + reach):
                for j in range(over - reach, over + reach):
                    pairs.add((min(i % count, j % count), max(i % count, j % count)))
    return pairs


def _push_apart(points: list[complex], pairs: Sequence[tuple[int, int]], clearance: float) -> None:
    # All pushes are summed first, or an early one would carry one stretch through the other.
    pushes: dict[int, complex] = {}
    for i, j in pairs:
        between = points[j] - points[i]
        if abs(between) < clearance:
            push = _unit(between) * (clearance - abs(between)) / 12
            pushes[i] = pushes.get(i, 0) - push
            pushes[j] = pushes.get(j, 0) + push
    for index, push in pushes.items():
        points[index] += push if abs(push) < 3 else 3 * _unit(push)


def _keep_spacing(points: list[complex], step: float) -> None:
    for index in range(len(points)):
        edge = points[index] - points[index - 1]
        pull = (edge - step * _unit(edge)) / 4
        points[index - 1] += pull
        points[index] -= pull


def _open_bends(points: list[complex], radius: float) -> None:
    for index in range(len(points)):
        before, point, after = points[index - 2], points[index - 1], points[index]
        bulge = point - (before + after) / 2
        excess = abs(bulge) - abs(after - before) ** 2 / (8 * radius)
        if excess > 0:
            nudge = _unit(bulge) * excess / 3
            points[index - 2] += nudge
            points[index - 1] -= 2 * nudge
            points[index] += nudge


def _smoothed(points: Sequence[complex]) -> list[complex]:
    return [
        (points[index - 1] + 2 * point + points[(index + 1) % len(points)]) / 4
        for index, point in enumerate(points)
    ]


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1
