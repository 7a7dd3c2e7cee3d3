"""A track in the form that the rules use, and the checks that a document must pass (C1, E1)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from podium.domain.games.cfr.naming import by_id
from podium.domain.games.cfr.notations import Notation, prepare_notation
from podium.domain.games.cfr.track_document import MAX_LANES, MAX_LAPS, CfrCorner, CfrTrack
from podium.domain.ledger.content import ContentKind
from podium.domain.refusals import BadContent

SHORTEST_LAP = 12
# A short inside lane skips rows. The bound keeps the number of routes small.
MOST_ROWS_IN_A_STEP = 4


@dataclass(slots=True, eq=False)
class Space:
    """A space is filled in while its track is prepared, and never changes afterwards."""

    id: str
    front: int
    row: int
    lane: int
    corner: str | None
    speed: int
    next: tuple["Space", ...] = field(default=(), repr=False)
    notation: Notation | None = field(default=None, repr=False)
    # This space comes just before ours on the corner's racing line.
    line_from: "Space | None" = field(default=None, repr=False)
    first_on_line: bool = False
    starts_line: bool = False
    lanes_from_stripe: int = 0

    def keeps_line(self, previous: "Space", on_line: bool) -> bool:
        """Whether a car that steps here from `previous` has the racing line's bonus (C7)."""
        return self.line_from is previous and (on_line or self.first_on_line)


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    document: CfrTrack
    spaces: Mapping[str, Space]
    length: int
    rows: int
    # These are the first spaces of the corners, in the order of a lap.
    entries: tuple[Space, ...]

    @property
    def annotated(self) -> bool:
        return bool(self.document.notations)

    def value(self, laps: int) -> int:
        return {"zero": 0, "half": (laps + 1) // 2, "laps": laps}[self.document.value]

    def corners_left(self, progress: int, laps: int) -> int:
        """How many corners begin between a car and the finish."""
        lap, front = divmod(progress, self.length)
        this_lap = sum(entry.front > front for entry in self.entries)
        return max(0, this_lap + (laps - lap - 1) * len(self.entries))


def prepare_track(document: CfrTrack) -> Track:
    spaces = _linked_spaces(document)
    rows = 1 + max(space.row for space in spaces.values())
    _check_steps(spaces, rows)
    _check_laps(spaces)
    _check_grid(document, spaces)
    entries = _corner_entries(document, spaces)
    for corner in document.corners:
        _lay_line(corner, spaces)
    _paint_stripes(document, spaces, entries)
    _attach_notations(document, spaces)
    _check_wheels(document, spaces)
    return Track(document, spaces, document.length, rows, entries)


def _find(spaces: Mapping[str, Space], wanted: str, place: str) -> Space:
    if wanted not in spaces:
        raise BadContent(f"{place} names {wanted!r}, which is not a space.")
    return spaces[wanted]


def _linked_spaces(document: CfrTrack) -> dict[str, Space]:
    rows = {front: row for row, front in enumerate(sorted({s.front for s in document.spaces}))}
    spaces: dict[str, Space] = {}
    placed: dict[tuple[int, int], str] = {}
    for s in by_id(document.spaces, "spaces").values():
        if s.front > document.length:
            raise BadContent(f"The `front` of space {s.id!r} is beyond the track's `length`.")
        if (s.corner is None) != (s.speed is None):
            raise BadContent(f"Space {s.id!r} needs both `corner` and `speed`, or neither.")
        if (other := placed.setdefault((s.front, s.lane), s.id)) != s.id:
            raise BadContent(f"Spaces {other!r} and {s.id!r} have the same `front` and `lane`.")
        if len(set(s.next)) < len(s.next):
            raise BadContent(f"The `next` of space {s.id!r} names a space twice.")
        spaces[s.id] = Space(s.id, s.front, rows[s.front], s.lane, s.corner, s.speed or 0)
    for s in document.spaces:
        place = f"The `next` of space {s.id!r}"
        spaces[s.id].next = tuple(_find(spaces, onward, place) for onward in s.next)
    return spaces


def _check_steps(spaces: Mapping[str, Space], rows: int) -> None:
    for space in spaces.values():
        for onward in space.next:
            step = f"The step from {space.id!r} to {onward.id!r}"
            if not 1 <= (onward.row - space.row) % rows <= MOST_ROWS_IN_A_STEP:
                raise BadContent(f"{step} must go 1 to {MOST_ROWS_IN_A_STEP} rows further on.")
            if abs(onward.lane - space.lane) > 1:
                raise BadContent(f"{step} goes more than one lane over.")
            # A slip (C10) looks at the first of `next`, so that must be the space in the same lane.
            if onward.lane == space.lane != space.next[0].lane:
                raise BadContent(f"{step} is straight on, so it must come first in `next`.")


def _check_laps(spaces: Mapping[str, Space]) -> None:
    steps_to_line: dict[Space, int] = {}
    for space in sorted(spaces.values(), key=lambda space: -space.front):
        steps_to_line[space] = min(
            1 + (steps_to_line[onward] if onward.front > space.front else 0)
            for onward in space.next
        )
    for space in spaces.values():
        for onward in space.next:
            if onward.front < space.front and steps_to_line[onward] < SHORTEST_LAP:
                raise BadContent(f"A lap from {onward.id!r} is under {SHORTEST_LAP} spaces long.")


def _check_grid(document: CfrTrack, spaces: Mapping[str, Space]) -> None:
    grid = [_find(spaces, wanted, "The `grid`") for wanted in document.grid]
    if len(set(grid)) < len(grid):
        raise BadContent("The `grid` names a space twice.")
    for ahead, behind in pairwise(grid):
        if behind.front > ahead.front:
            raise BadContent(f"The `grid` starts at pole, but {behind.id!r} is past {ahead.id!r}.")


def _corner_entries(document: CfrTrack, spaces: Mapping[str, Space]) -> tuple[Space, ...]:
    members: dict[str, list[Space]] = {c: [] for c in by_id(document.corners, "corners")}
    for space in spaces.values():
        if space.corner is not None:
            if space.corner not in members:
                raise BadContent(f"Space {space.id!r} names {space.corner!r}, not a corner.")
            members[space.corner].append(space)
    entered = {n for space in spaces.values() for n in space.next if n.corner != space.corner}
    entries = []
    for corner, own in members.items():
        ways_in = [space for space in own if space in entered]
        if not ways_in:
            raise BadContent(f"Corner {corner!r} needs spaces, and a way in from outside it.")
        entries.append(min(ways_in, key=lambda space: space.front))
    return tuple(sorted(entries, key=lambda space: space.front))


def _lay_line(corner: CfrCorner, spaces: Mapping[str, Space]) -> None:
    if not corner.line:
        return
    place = f"The `line` of corner {corner.id!r}"
    start, *inside = (_find(spaces, wanted, place) for wanted in corner.line)
    if start.corner == corner.id or {space.corner for space in inside} != {corner.id}:
        raise BadContent(f"{place} must be one space before the corner, then spaces in it.")
    for previous, space in pairwise([start, *inside]):
        if space not in previous.next:
            raise BadContent(f"{place} jumps from {previous.id!r} to {space.id!r}.")
        space.line_from = previous
    start.starts_line = inside[0].first_on_line = True


def _paint_stripes(
    document: CfrTrack, spaces: Mapping[str, Space], entries: tuple[Space, ...]
) -> None:
    sides = {corner.id: corner.side for corner in document.corners}
    for space in spaces.values():
        coming = [entry for entry in entries if entry.front > space.front] or entries
        corner = space.corner or (coming[0].corner if coming else None)
        on_the_right = corner is not None and sides[corner] == "right"
        space.lanes_from_stripe = MAX_LANES - 1 - space.lane if on_the_right else space.lane


def _attach_notations(document: CfrTrack, spaces: Mapping[str, Space]) -> None:
    written = by_id(document.notations, "notations")
    notations = {name: prepare_notation(notation) for name, notation in written.items()}
    for space in document.spaces:
        if space.notation is not None:
            if space.notation not in notations:
                raise BadContent(f"Space {space.id!r} names {space.notation!r}, not a notation.")
            spaces[space.id].notation = notations[space.notation]
        elif notations:
            raise BadContent(f"Space {space.id!r} needs a `notation`, as the track has some.")


def _check_wheels(document: CfrTrack, spaces: Mapping[str, Space]) -> None:
    if document.notations and len(document.start_c) != MAX_LAPS:
        raise BadContent(f"A track with notations needs {MAX_LAPS} values in `start_c`.")
    rows, seen = {space.front for space in spaces.values()}, set()
    for wheel in document.wheels:
        if wheel.front not in rows or wheel.front in seen:
            raise BadContent(f"The wheel at {wheel.front} needs the `front` of a row to itself.")
        if len(wheel.c) != MAX_LAPS:
            raise BadContent(f"The wheel at {wheel.front} needs {MAX_LAPS} values in `c`.")
        seen.add(wheel.front)


TRACK = ContentKind("track", CfrTrack, prepare_track)
