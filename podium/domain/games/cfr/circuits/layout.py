"""Lays spaces, racing lines and the grid over a lap's rows and corners."""

from collections.abc import Sequence

from podium.domain.games.cfr.circuits.bends import Bend
from podium.domain.games.cfr.circuits.ribbon import Ribbon
from podium.domain.games.cfr.track_document import GRID_SIZE, CfrCorner, CfrSpace

OUTER_LANE_BONUS_MPH = 20


class Layout:
    """Rows count from 0 at the line, so the spaces that end with row `r` have front `r + 1`."""

    def __init__(self, rows: int, lanes: int, bends: Sequence[Bend]) -> None:
        self._rows = rows
        self._lanes = lanes
        self._bends = {f"t{number}": bend for number, bend in enumerate(bends, 1)}
        self._corner_at = {
            bend.first + offset: corner
            for corner, bend in self._bends.items()
            for offset in range(bend.rows)
        }
        # No space ends here: the inside lane covers this row and the next with one space.
        self._skipped = {(bend.first + bend.apex, self._lane(bend, 0)) for bend in bends}

    def spaces(self, ribbon: Ribbon) -> tuple[CfrSpace, ...]:
        return tuple(
            self._space(row, lane, ribbon)
            for row in range(self._rows)
            for lane in range(self._lanes)
            if (row, lane) not in self._skipped
        )

    def corners(self, names: Sequence[str]) -> tuple[CfrCorner, ...]:
        return tuple(
            CfrCorner(id=corner, name=name, side=bend.side, line=self._racing_line(bend))
            for (corner, bend), name in zip(self._bends.items(), names, strict=True)
        )

    def grid(self) -> tuple[str, ...]:
        """Cars stand two abreast if the straight is long enough. Pole is on the first corner's
        inside.
        """
        lanes = list(range(self._lanes))
        if self._bends and self._bends["t1"].side == "right":
            lanes.reverse()
        behind = range(self._rows - 1, -1, -1)
        if not any(row in self._corner_at for row in behind[: GRID_SIZE // 2]):
            lanes = [lanes[0], lanes[-1]]
        places = [(row, lane) for row in behind for lane in lanes]
        return tuple(self._id(*place) for place in places if place not in self._skipped)[:GRID_SIZE]

    def _space(self, row: int, lane: int, ribbon: Ribbon) -> CfrSpace:
        rows = 2 if (row - 1, lane) in self._skipped else 1
        ahead = [other for other in (lane, lane - 1, lane + 1) if 0 <= other < self._lanes]
        corner = self._corner_at.get(row)
        return CfrSpace(
            id=self._id(row, lane),
            front=row + 1,
            lane=lane,
            next=tuple(self._id(row + 1, other) for other in ahead),
            corner=corner,
            speed=self._speed(self._bends[corner], lane) if corner else None,
            shape=ribbon.shape(lane, row + 1 - rows, rows),
        )

    def _speed(self, bend: Bend, lane: int) -> int:
        return bend.speed if lane == self._lane(bend, 0) else bend.speed + OUTER_LANE_BONUS_MPH

    def _racing_line(self, bend: Bend) -> tuple[str, ...]:
        """The line comes in from the outside, takes the apex's long space, and goes out again."""
        line = []
        for offset in range(-1, bend.rows):
            if offset != bend.apex:
                from_apex = max(bend.apex - offset, offset - bend.apex - 1)
                lane = self._lane(bend, min(from_apex, self._lanes - 1))
                line.append(self._id(bend.first + offset, lane))
        return tuple(line)

    def _lane(self, bend: Bend, from_inside: int) -> int:
        return from_inside if bend.side == "left" else self._lanes - 1 - from_inside

    def _id(self, row: int, lane: int) -> str:
        """The id of the space that covers this row is its front, and a letter for its lane."""
        row %= self._rows
        front = row + 2 if (row, lane) in self._skipped else row + 1
        return f"{front}{'abc'[lane]}"
