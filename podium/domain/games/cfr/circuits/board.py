"""Reads a printed board that someone has typed in, one row of spaces to a line."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from podium.domain.games.cfr.track import MOST_ROWS_IN_A_STEP
from podium.domain.games.cfr.track_document import (
    MAX_CORNERS,
    MAX_LANES,
    MAX_SPACES,
    MPH_PER_SPACE,
    Side,
)
from podium.domain.refusals import Malformed

MAX_ROWS = MAX_SPACES // 2
MAX_LINE_LENGTH = 1_200
FASTEST_CORNER = 300

# A spreadsheet puts these between cells, and after the last.
_SEPARATORS = " \t,;"
_HEADING = re.compile(r"(name|credit)\s*[:=,;\t](.*)", re.IGNORECASE)
_CORNER = re.compile(r"corner[\s:,;]+(left|right)\b:?(.*)", re.IGNORECASE)
_REPEAT = re.compile(r"x ?([0-9]{1,4})$")
_SPACE = re.compile(r"(?:\.|(?P<speed>[0-9]{1,4})|(?=p))(?P<marks>(?:[*>]|p[0-9]{1,2})*)")
# A word processor swaps a hyphen for a dash, and an x for a multiplication sign.
_AS_TYPED = str.maketrans("\u2013\u2014\u00d7,;", "--x  ")


class BadLine(Malformed):
    def __init__(self, line: int, detail: str) -> None:
        super().__init__(f"Line {line}: {detail}")


@dataclass(eq=False)
class TypedCorner:
    line: int
    side: Side
    name: str


@dataclass(eq=False)
class TypedSpace:
    """A space covers `rows` rows, and ends with row `front`. Rows count from 1."""

    line: int
    lane: int
    front: int
    speed: int | None
    corner: TypedCorner | None
    grid_place: int | None
    starts_racing_line: bool
    on_racing_line: bool
    rows: int = 1


@dataclass
class Board:
    """Each row has, for each lane, the space that covers it, or None where the road is narrower."""

    headings: dict[str, str] = field(default_factory=dict)
    corners: list[TypedCorner] = field(default_factory=list)
    rows: list[list[TypedSpace | None]] = field(default_factory=list)


def read_board(text: str) -> Board:
    board = Board()
    for number, line in _lines(text):
        if heading := _HEADING.fullmatch(line):
            board.headings[heading[1].lower()] = _tidy(heading[2])
        elif corner := _CORNER.fullmatch(line):
            if len(board.corners) == MAX_CORNERS:
                raise BadLine(number, f"a track may have at most {MAX_CORNERS} corners.")
            side: Side = "left" if corner[1].lower() == "left" else "right"
            board.corners.append(TypedCorner(number, side, _tidy(corner[2])))
        elif line.lower().startswith("corner"):
            raise BadLine(number, "write `corner left` or `corner right`, and then any name.")
        else:
            _add_rows(board, number, line)
    return board


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise BadLine(number, f"a line may have at most {MAX_LINE_LENGTH:,} characters.")
        unquoted = re.sub(r'(?:^|(?<=[,;\t]))"((?:[^"]|"")*)"(?=$|[,;\t])', r"\1", line)
        line = unquoted.replace('""', '"').strip().strip(_SEPARATORS)
        if line and not line.startswith(("#", "sep=")):
            yield number, line


def _tidy(text: str) -> str:
    return " ".join(text.strip(_SEPARATORS).split())


def _add_rows(board: Board, number: int, line: str) -> None:
    typed = unicodedata.normalize("NFKC", line.partition("#")[0]).lower().translate(_AS_TYPED)
    typed = " ".join(typed.split())
    repeat = _REPEAT.search(typed)
    cells = _REPEAT.sub("", typed).replace(".", " .").split()
    for cell in cells:
        if cell not in ("-", "|") and not _SPACE.fullmatch(cell):
            raise BadLine(
                number,
                f"{cell[:20]!r} is not a space. Write . for a plain one, or a corner's speed. "
                "A title or a comment begins with #.",
            )
    if not 2 <= len(cells) <= MAX_LANES or (board.rows and len(cells) != len(board.rows[0])):
        wanted = len(board.rows[0]) if board.rows else f"2 or {MAX_LANES}"
        raise BadLine(
            number,
            f"this row has {len(cells)} lane(s), and needs {wanted}. "
            "Write - where there is no road, and | where a space goes on.",
        )
    times = int(repeat[1]) if repeat else 1
    if not 1 <= times <= MAX_ROWS - len(board.rows):
        raise BadLine(number, f"a row counts at least once, and a lap has at most {MAX_ROWS}.")
    for _ in range(times):
        board.rows.append([_space(board, number, *each) for each in enumerate(cells)])


def _space(board: Board, number: int, lane: int, cell: str) -> TypedSpace | None:
    if cell == "|":
        return _lengthened(board.rows[-1][lane] if board.rows else None, number)
    if not (written := _SPACE.fullmatch(cell)):
        return None
    speed = int(written["speed"]) if written["speed"] else None
    marks = written["marks"]
    if speed is None and "*" in marks:
        raise BadLine(number, "* is for a corner's spaces. Write .> where a racing line starts.")
    if speed is not None and (speed % MPH_PER_SPACE or not 0 < speed <= FASTEST_CORNER):
        raise BadLine(number, f"{speed} is not a speed: use 20, 40 and so on to {FASTEST_CORNER}.")
    grid_place = re.search(r"\d+", marks)
    return TypedSpace(
        line=number,
        lane=lane,
        front=len(board.rows) + 1,
        speed=speed,
        corner=_corner_here(board, number) if speed else None,
        grid_place=int(grid_place[0]) if grid_place else None,
        starts_racing_line=">" in marks,
        on_racing_line="*" in marks,
    )


def _lengthened(space: TypedSpace | None, number: int) -> TypedSpace:
    if space is None or space.rows == MOST_ROWS_IN_A_STEP:
        raise BadLine(
            number, f"| needs a space above it, and none covers over {MOST_ROWS_IN_A_STEP} rows."
        )
    space.rows += 1
    space.front += 1
    return space


def _corner_here(board: Board, number: int) -> TypedCorner:
    """A corner ends at its first row without a speed, so a forgotten heading is noticed."""
    if board.corners:
        corner = board.corners[-1]
        touches = [any(s and s.corner is corner for s in row) for row in board.rows]
        if not any(touches) or touches[-1]:
            return corner
    raise BadLine(number, "a corner starts here. Write `corner left` or `corner right` above it.")
