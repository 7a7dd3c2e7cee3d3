"""From GeoJSON to a track document, step by step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from podium.domain.games.cfr.annotate import annotate
from podium.domain.games.cfr.circuits.bends import SAMPLES_PER_ROW, Bend, find_bends
from podium.domain.games.cfr.circuits.geojson import NotACircuit, Position, read_lines
from podium.domain.games.cfr.circuits.layout import Layout
from podium.domain.games.cfr.circuits.loop import close_pairs, crossings, turns
from podium.domain.games.cfr.circuits.outline import Outline, trace_outline
from podium.domain.games.cfr.circuits.ribbon import POINTS_PER_ROW, Ribbon
from podium.domain.games.cfr.track_document import GRID_SIZE, CfrTrack
from podium.domain.refusals import Malformed

ROW_METRES = 70
MAX_START_OFF_METRES = 200
MAX_CROSSINGS = 8
_SAME_ROAD_METRES = 6
_MAX_SHARE_DRIVEN_TWICE = 0.2
_MAX_NAME_LENGTH = 100
_ROWS_A_TURN = 8
# The standard ruleset allows 40 turns a lap, so a lap that comes near that gets a warning.
_MOST_TURNS_WITHOUT_A_NOTE = 36

Direction = Literal["as-drawn", "reversed", "clockwise", "anticlockwise"]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What an outline does not say. Without `name`, the feature's name serves, or else the id."""

    id: str
    name: str | None = None
    credit: str = ""
    start: Position | None = None
    direction: Direction = "as-drawn"
    lanes: int = 3
    corner_names: Sequence[str] = ()


@dataclass(frozen=True)
class Compiled:
    """The track, the length of its real lap, and what had to be assumed on the way."""

    track: CfrTrack
    metres: int
    notes: tuple[str, ...]


def compile_circuit(geojson: object, plan: Plan) -> Compiled:
    outline = trace_outline(read_lines(geojson))
    notes = outline.notes
    length = outline.loop.length
    rows = round(length / ROW_METRES)
    count = rows * SAMPLES_PER_ROW

    as_drawn = outline.loop.resample(count)
    _check_is_one_road(as_drawn)
    samples = outline.loop.resample(
        count, _start_distance(outline, plan.start), _way(as_drawn, plan.direction)
    )
    bends = find_bends(samples, length / count, plan.lanes)

    if plan.start is None and (line := _row_for_line(bends, rows, plan.lanes)):
        notes += (
            f"Put the start line {line} row(s) past the first point, to make room for the grid.",
        )
        samples = samples[line * SAMPLES_PER_ROW :] + samples[: line * SAMPLES_PER_ROW]
        bends = sorted((b.with_line_at(line, rows) for b in bends), key=lambda b: b.first)
    if any(bend.first + bend.rows > rows for bend in bends):
        raise NotACircuit("The start line is in the middle of a corner. Move it to a straight.")

    if (turns_needed := rows // _ROWS_A_TURN + len(bends) // 2) > _MOST_TURNS_WITHOUT_A_NOTE:
        notes += (
            f"A lap may take about {turns_needed} turns. Race it with a ruleset whose "
            "`turns_per_lap` is well above that, or its cars will be retired.",
        )

    centre = samples[:: SAMPLES_PER_ROW // POINTS_PER_ROW]
    layout = Layout(rows, plan.lanes, bends)
    track = CfrTrack(
        id=plan.id,
        name=plan.name or _tidy(outline.name or "") or plan.id,
        credit=plan.credit,
        length=rows,
        grid=layout.grid(),
        corners=layout.corners(_corner_names(plan.corner_names, len(bends))),
        spaces=layout.spaces(Ribbon(centre, length / len(centre), plan.lanes)),
    )
    return Compiled(annotate(track), round(length), notes)


def _check_is_one_road(samples: Sequence[complex]) -> None:
    driven_twice: set[int] = set()
    for pair in close_pairs(samples, _SAME_ROAD_METRES, skip=2):
        driven_twice.update(pair)
        if len(driven_twice) > _MAX_SHARE_DRIVEN_TWICE * len(samples):
            raise NotACircuit(
                "The line runs along itself: it goes out and back, or holds more than one lap."
            )
    crossed = len(crossings(samples))
    if crossed > MAX_CROSSINGS:
        raise NotACircuit(
            f"The line crosses itself {crossed} times, and the limit is {MAX_CROSSINGS}. "
            "It should be one lap, with its points in the order driven."
        )


def _start_distance(outline: Outline, start: Position | None) -> float:
    if start is None:
        return 0
    along, off = outline.locate(start)
    if off > MAX_START_OFF_METRES:
        longitude, latitude = outline.origin
        raise NotACircuit(
            f"The start is more than {MAX_START_OFF_METRES} m from the circuit. Give longitude "
            f"first: the circuit's first point is {longitude},{latitude}."
        )
    return along


def _way(as_drawn: Sequence[complex], direction: Direction) -> int:
    """The result is 1 to drive the points in their order, and -1 to drive them backwards."""
    if direction in ("as-drawn", "reversed"):
        return 1 if direction == "as-drawn" else -1
    right_turns = round(sum(turns(as_drawn)) / math.tau)
    if right_turns == 0:
        raise NotACircuit(
            "A figure of eight is neither clockwise nor anticlockwise. "
            "Give the direction as as-drawn or reversed."
        )
    return 1 if (right_turns > 0) == (direction == "clockwise") else -1


def _row_for_line(bends: Sequence[Bend], rows: int, lanes: int) -> int:
    """The first row with enough straight behind it for the grid, or else with the most."""
    in_corner = {(bend.first + row) % rows for bend in bends for row in range(bend.rows)}
    grid_rows = GRID_SIZE // lanes

    def straight_behind(line: int) -> int:
        cornering = (back for back in range(grid_rows) if (line - 1 - back) % rows in in_corner)
        return next(cornering, grid_rows)

    return max(range(rows), key=straight_behind)


def _corner_names(given: Sequence[str], count: int) -> Sequence[str]:
    if given and len(given) != count:
        raise Malformed(f"The circuit has {count} corners, but {len(given)} names were given.")
    return given or [f"Turn {number}" for number in range(1, count + 1)]


def _tidy(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return " ".join(printable.split())[:_MAX_NAME_LENGTH]
