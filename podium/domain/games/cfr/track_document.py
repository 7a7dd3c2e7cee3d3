"""A track as JSON that a person can read and edit. `track.py` checks it and prepares it."""

from typing import Annotated, Literal

from msgspec import Meta

from podium.domain.matches.seats import Id
from podium.domain.records import Record

MPH_PER_SPACE = 20
GRID_SIZE = 12
MAX_LANES = 3
MAX_LAPS = 5
MAX_SPACES = 1200
MAX_CORNERS = 60

Side = Literal["left", "right"]
# A symbol says what a historical driver plans to spend in a corner: wear, a chance, a red chip, or
# wear with one of the other two.
Symbol = Literal["1w", "2w", "chance", "red", "1w+chance", "1w+red", "2w+chance", "2w+red"]

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Front = Annotated[int, Meta(ge=1, le=1_000_000)]
Mph = Annotated[int, Meta(ge=20, le=300, multiple_of=20)]
Formula = Annotated[str, Meta(min_length=1, max_length=100)]
Coordinate = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Polygon = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=200)]
# There is one value for each number of laps, from 1 to 5.
ByLaps = Annotated[tuple[Annotated[int, Meta(ge=0, le=1000)], ...], Meta(max_length=MAX_LAPS)]


class CfrSpace(Record, frozen=True, kw_only=True, omit_defaults=True):
    """One space of a track.

    `front` is how far round the lap its front edge lies, from 1 to the track's `length`; the
    spaces of one row share it. `lane` counts from 0 on the driver's left. `next` lists the spaces
    one step further on: first the one straight on, then those one lane over. A corner space has
    both `corner` and `speed`. `shape` is the polygon to draw, with y downward. `notation` names
    the notation that a historical driver reads here.
    """

    id: Id
    front: Front
    lane: Annotated[int, Meta(ge=0, lt=MAX_LANES)]
    next: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=MAX_LANES)]
    corner: Id | None = None
    speed: Mph | None = None
    notation: Id | None = None
    shape: Polygon = ()


class CfrCorner(Record, frozen=True, kw_only=True, omit_defaults=True):
    """A corner, made of the spaces that name it.

    `side` is its inside, which is the striped side of the track from the previous corner on.
    `line` is its racing line, if it has one: the space just before the corner where the line
    starts, then each corner space on it, every one a `next` of the one before.
    """

    id: Id
    name: Name | None = None
    side: Side
    line: Annotated[tuple[Id, ...], Meta(max_length=40)] = ()


class CfrTarget(Record, frozen=True, kw_only=True, omit_defaults=True):
    """One speed of a notation: for a tactic's `symbol`, or the plain one if it has none.

    `speed` is a number or a formula over D (deceleration), A (acceleration), T (top speed) and
    S (last speed), such as `80+D`. `limit` caps it. `hurry` is the exclamation point.
    """

    symbol: Symbol | None = None
    speed: Formula
    limit: Mph | None = None
    hurry: bool = False


class CfrNotation(Record, frozen=True, kw_only=True, omit_defaults=True):
    """The speeds that historical drivers aim for from some spaces. `limit` caps them all."""

    id: Id
    targets: Annotated[tuple[CfrTarget, ...], Meta(min_length=1, max_length=9)]
    limit: Mph | None = None


class CfrWheel(Record, frozen=True, kw_only=True):
    """A steering wheel on the row at `front`.

    `c` is roughly how many slow corners lie beyond it: `c[0]` on the last lap, `c[1]` on the lap
    before, and so on for five laps.
    """

    front: Front
    c: ByLaps


class CfrTrack(Record, frozen=True, kw_only=True, omit_defaults=True):
    """A circuit: a closed loop of spaces, two or three lanes wide, with the line at `length`.

    A car crosses the line whenever its `front` goes down. `grid` is the twelve starting
    spaces behind the line, pole first. `credit` says where the outline came from.

    The rest is for historical drivers. `value` is the track value: 0, half the laps or the laps.
    `start_c` is c on the grid: `start_c[0]` in a race of one lap, and so on to five.
    """

    id: Id
    name: Name
    credit: Annotated[str, Meta(max_length=1000)] = ""
    length: Front
    grid: Annotated[tuple[Id, ...], Meta(min_length=GRID_SIZE, max_length=GRID_SIZE)]
    corners: Annotated[tuple[CfrCorner, ...], Meta(max_length=MAX_CORNERS)]
    spaces: Annotated[tuple[CfrSpace, ...], Meta(min_length=GRID_SIZE, max_length=MAX_SPACES)]
    value: Literal["zero", "half", "laps"] = "zero"
    start_c: ByLaps = ()
    wheels: Annotated[tuple[CfrWheel, ...], Meta(max_length=MAX_CORNERS)] = ()
    notations: Annotated[tuple[CfrNotation, ...], Meta(max_length=MAX_SPACES)] = ()
