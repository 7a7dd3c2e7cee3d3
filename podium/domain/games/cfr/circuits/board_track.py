"""Makes a track of a typed board: its steps, racing lines and grid, and a shape to draw."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from podium.domain.games.cfr.circuits.board import BadLine, Board, TypedCorner, TypedSpace
from podium.domain.games.cfr.circuits.compiler import ROW_METRES
from podium.domain.games.cfr.circuits.loop import Loop
from podium.domain.games.cfr.circuits.ribbon import POINTS_PER_ROW, Ribbon
from podium.domain.games.cfr.track import SHORTEST_LAP
from podium.domain.games.cfr.track_document import GRID_SIZE, CfrCorner, CfrSpace, CfrTrack
from podium.domain.refusals import Malformed


def track_from_board(board: Board, track_id: str) -> CfrTrack:
    """The track has no notations yet."""
    if len(board.rows) < SHORTEST_LAP:
        raise Malformed(f"The board has {len(board.rows)} rows, and a lap needs {SHORTEST_LAP}.")
    typed = {space for row in board.rows for space in row if space}
    spaces = sorted(typed, key=lambda space: (space.front, space.lane))
    ids = {corner: f"t{number}" for number, corner in enumerate(board.corners, 1)}
    lines = _racing_lines(board, spaces)
    ribbon = _oval(board)
    return CfrTrack(
        id=track_id,
        name=board.headings.get("name") or track_id,
        credit=board.headings.get("credit", ""),
        length=len(board.rows),
        grid=tuple(map(_id, _grid(board, spaces))),
        corners=tuple(
            CfrCorner(
                id=ids[corner],
                name=corner.name or f"Turn {number}",
                side=corner.side,
                line=tuple(map(_id, lines[corner])),
            )
            for number, corner in enumerate(board.corners, 1)
        ),
        spaces=tuple(
            CfrSpace(
                id=_id(space),
                front=space.front,
                lane=space.lane,
                next=tuple(map(_id, _onward(board, space))),
                corner=ids[space.corner] if space.corner else None,
                speed=space.speed,
                shape=ribbon.shape(space.lane, space.front - space.rows, space.rows),
            )
            for space in spaces
        ),
    )


def _id(space: TypedSpace) -> str:
    return f"{space.front}{'abc'[space.lane]}"


def _onward(board: Board, space: TypedSpace) -> list[TypedSpace]:
    row = board.rows[space.front % len(board.rows)]
    lanes = (lane for lane in (space.lane, space.lane - 1, space.lane + 1) if 0 <= lane < len(row))
    onward = [ahead for lane in lanes if (ahead := row[lane])]
    if not onward:
        raise BadLine(space.line, f"the next row has no space within a lane of {_id(space)}.")
    return onward


def _racing_lines(
    board: Board, spaces: Sequence[TypedSpace]
) -> dict[TypedCorner, list[TypedSpace]]:
    unused = [space for space in spaces if space.starts_racing_line]
    lines = {}
    for corner in board.corners:
        own = [space for space in spaces if space.corner is corner]
        if not own:
            raise BadLine(corner.line, "this corner has no space with a speed.")
        line = lines[corner] = [space for space in own if space.on_racing_line]
        if line:
            starts = [s for s in unused if s.corner is not corner and line[0] in _onward(board, s)]
            if not starts:
                raise BadLine(line[0].line, "write > on the space that leads to this racing line.")
            unused.remove(starts[0])
            line.insert(0, starts[0])
        for before, space in pairwise(line):
            if space not in _onward(board, before):
                raise BadLine(space.line, "the racing line jumps: each * is a step from the last.")
    if unused:
        raise BadLine(unused[0].line, "this > starts no racing line: a * must be one step on.")
    return lines


def _grid(board: Board, spaces: Sequence[TypedSpace]) -> list[TypedSpace]:
    """Unless places are marked, cars stand two abreast, with pole on the first corner's inside."""
    marked = [space for space in spaces if space.grid_place is not None]
    marked.sort(key=lambda space: space.grid_place or 0)
    if not marked:
        way = -1 if board.corners and board.corners[0].side == "right" else 1
        rows = ([space for space in row[::way] if space] for row in reversed(board.rows))
        return list(dict.fromkeys(s for row in rows for s in row[:1] + row[-1:]))[:GRID_SIZE]
    if [space.grid_place for space in marked] != list(range(1, GRID_SIZE + 1)):
        found = " ".join(f"P{space.grid_place}" for space in marked[: 2 * GRID_SIZE])
        raise Malformed(f"Mark each of P1 to P{GRID_SIZE} once, or none. The board has {found}.")
    for ahead, behind in pairwise(marked):
        if behind.front > ahead.front:
            raise BadLine(
                behind.line,
                f"P{behind.grid_place} is ahead of P{ahead.grid_place}. "
                "Rows go in the order driven, so the grid comes last, and P1 last of all.",
            )
    return marked


def _oval(board: Board) -> Ribbon:
    """Rows do not say where the road goes, so it is drawn as an oval that turns the usual way."""
    lefts = sum(corner.side == "left" for corner in board.corners)
    way = -1 if 2 * lefts > len(board.corners) else 1
    half = [1 + cmath.rect(1, math.radians(degrees)) for degrees in range(-90, 91)]
    oval = Loop([-1j, *half, *(-point for point in half)])
    scale = len(board.rows) * ROW_METRES / oval.length
    centre = [point * scale for point in oval.resample(len(board.rows) * POINTS_PER_ROW, way=way)]
    return Ribbon(centre, ROW_METRES / POINTS_PER_ROW, lanes=len(board.rows[0]))
