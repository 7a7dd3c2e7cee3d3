"""Plane geometry of a closed line.

A point is a complex number of metres with y downward, as on a screen. So multiplying a heading
by `1j` turns it to the driver's right, and a right-hand bend has a positive angle.
"""

import cmath
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, product


class Loop:
    """A closed line, measured by the distance along it from its first point."""

    def __init__(self, points: Sequence[complex]) -> None:
        ends = zip(points, [*points[1:], points[0]], strict=True)
        self._edges = [(start, end - start) for start, end in ends if abs(end - start) > 1e-6]
        *self._starts, self.length = accumulate((abs(step) for _, step in self._edges), initial=0.0)

    def at(self, distance: float) -> complex:
        distance %= self.length
        index = bisect_right(self._starts, distance) - 1
        start, step = self._edges[index]
        return start + step * (distance - self._starts[index]) / abs(step)

    def resample(self, count: int, start: float = 0, way: int = 1) -> list[complex]:
        """`count` evenly spaced points from `start`; backwards if `way` is -1."""
        return [self.at(start + way * self.length * index / count) for index in range(count)]

    def nearest(self, point: complex) -> tuple[float, float]:
        """How far along the line comes nearest to `point`, and how near."""
        candidates = []
        for before, (start, step) in zip(self._starts, self._edges, strict=True):
            share = min(1.0, max(0.0, ((point - start) / step).real))
            candidates.append((abs(start + step * share - point), before + abs(step) * share))
        off, along = min(candidates)
        return along, off


def turns(points: Sequence[complex]) -> list[float]:
    """The angle turned at each point of a closed line, in radians."""
    steps = [point - points[index - 1] for index, point in enumerate(points)]
    return [
        cmath.phase(after * before.conjugate())
        for before, after in zip(steps, steps[1:] + steps[:1], strict=True)
    ]


def blur(values: Sequence[float], sigma: float) -> list[float]:
    """A Gaussian moving average round a loop; `sigma` counts values."""
    reach = math.ceil(3 * sigma)
    weights = [math.exp(-((offset / sigma) ** 2) / 2) for offset in range(-reach, reach + 1)]
    total = sum(weights)
    padded = [*values[-reach:], *values, *values[:reach]]
    return [
        sum(weight * padded[index + offset] for offset, weight in enumerate(weights)) / total
        for index in range(len(values))
    ]


def steps_apart(first: int, second: int, count: int) -> int:
    """The distance between two indexes, the shorter way round a loop of `count`."""
    return min((first - second) % count, (second - first) % count)


def close_pairs(points: Sequence[complex], within: float, skip: int) -> Iterator[tuple[int, int]]:
    """Indexes of points nearer than `within`, though more than `skip` steps apart on the line."""
    cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for index, point in enumerate(points):
        x, y = int(point.real // within), int(point.imag // within)
        for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            for other in cells.get(cell, ()):
                if (
                    skip < index - other < len(points) - skip
                    and abs(point - points[other]) < within
                ):
                    yield other, index
        cells[x, y].append(index)


def crossings(points: Sequence[complex]) -> list[tuple[int, int]]:
    """Where a closed line crosses itself, as the indexes at which the two edges end."""
    longest = max(abs(point - points[index - 1]) for index, point in enumerate(points))
    return [
        (i, j)
        for i, j in close_pairs(points, 2 * longest, skip=1)
        if _separates(points[i - 1], points[i], points[j - 1], points[j])
        and _separates(points[j - 1], points[j], points[i - 1], points[i])
    ]


def _separates(start: complex, end: complex, first: complex, second: complex) -> bool:
    heading = (end - start).conjugate()
    return (((first - start) * heading).imag > 0) != (((second - start) * heading).imag > 0)
