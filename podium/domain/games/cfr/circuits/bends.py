"""Finds the corners of a centre line, and their speeds, from its curvature."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from podium.domain.games.cfr.circuits.loop import blur, turns
from podium.domain.games.cfr.track_document import MAX_CORNERS, MAX_LANES, Side

SAMPLES_PER_ROW = 8
MIN_CORNER_ROWS = 2
MAX_CORNER_ROWS = 5

# A bend any wider than this is taken flat out.
CORNER_RADIUS_METRES = 108
GRIP_METRES_PER_S2 = 1.6 * 9.81
# Downforce adds grip as speed squared, enough to hold a bend this wide at any speed.
DOWNFORCE_RADIUS_METRES = 250
SLOWEST_MPH = 40
_MPH_PER_METRE_PER_S = 2.23694

# Wobbles shorter than the first length are the map's noise. A driver steers straight through those
# shorter than the second.
_NOISE_METRES = 8
_STRAIGHTENED_METRES = 18
# A row that bends less than this share of a corner's tightest row is not part of it.
_SHARE_OF_APEX = 0.45


@dataclass(frozen=True)
class Bend:
    """A corner of `rows` rows from row `first`, where rows count from 0 at the line.

    Its inside lane has `speed`, and one long space over rows `apex` and `apex + 1` of the corner.
    """

    first: int
    rows: int
    apex: int
    side: Side
    speed: int

    def with_line_at(self, row: int, lap_rows: int) -> "Bend":
        return replace(self, first=(self.first - row) % lap_rows)


def corner_speed(radius: float) -> int:
    """The speed at which a car just holds a corner's circle, to the nearest 20 mph."""
    grip = GRIP_METRES_PER_S2 / (1 - radius / DOWNFORCE_RADIUS_METRES)
    mph = math.sqrt(grip * radius) * _MPH_PER_METRE_PER_S
    return max(SLOWEST_MPH, 20 * round(mph / 20))


def find_bends(samples: Sequence[complex], step: float, lanes: int) -> list[Bend]:
    """The corners of a line sampled every `step` metres, in the order driven.

    The tightest row that is still free starts each corner, which takes in the bends close by.
    At least one row of straight parts two corners, for the racing line to start from.
    """
    turning = blur(turns(samples), _NOISE_METRES / step)
    # We drop the sign, so that the two halves of a chicane add up and do not cancel.
    curvature = blur([abs(angle) / step for angle in turning], _STRAIGHTENED_METRES / step)
    starts = range(0, len(samples), SAMPLES_PER_ROW)
    tightness = [max(curvature[start : start + SAMPLES_PER_ROW]) for start in starts]
    turned = [sum(turning[start : start + SAMPLES_PER_ROW]) for start in starts]

    count = len(tightness)
    free = set(range(count))
    bends: list[Bend] = []
    for seed in sorted(free, key=lambda row: -round(tightness[row], 9)):
        if tightness[seed] * CORNER_RADIUS_METRES < 1 or len(bends) == MAX_CORNERS:
            break
        rows = _gather(seed, tightness, free) if seed in free else range(0)
        if len(rows) < MIN_CORNER_ROWS:
            continue
        free -= {row % count for row in range(rows.start - 1, rows.stop + 1)}
        apex, side = _apex([turned[row % count] for row in rows])
        # A narrow road leaves less room to widen a bend.
        speed = corner_speed(lanes / MAX_LANES / tightness[seed])
        bends.append(Bend(rows.start % count, len(rows), apex, side, speed))
    return sorted(bends, key=lambda bend: bend.first)


def _apex(turned: Sequence[float]) -> tuple[int, Side]:
    """The first of the two rows that turn most, and which way they turn."""
    pairs = [round(first + second, 6) for first, second in pairwise(turned)]
    sharpest = max(pairs, key=abs)
    return pairs.index(sharpest), "right" if sharpest > 0 else "left"


def _gather(seed: int, tightness: Sequence[float], free: set[int]) -> range:
    """The rows of the corner round `seed`. They may run past either end of the lap."""
    count = len(tightness)
    rows = range(seed, seed + 1)
    least = max(1 / CORNER_RADIUS_METRES, _SHARE_OF_APEX * tightness[seed])
    while len(rows) < MAX_CORNER_ROWS:
        beside = [row for row in (rows.start - 1, rows.stop) if row % count in free]
        if not beside:
            break
        row = max(beside, key=lambda row: round(tightness[row % count], 9))
        if tightness[row % count] < least and len(rows) >= MIN_CORNER_ROWS:
            break
        rows = range(min(rows.start, row), max(rows.stop, row + 1))
    return rows
