"""A track: the document that describes it (E1), and the checked form that the rules use."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from podium.domain.games.formula_elf.options import MAX_KARTS
from podium.domain.ledger.content import ContentKind
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.refusals import BadContent

SHORTEST_LAP = 12
LONGEST_MOVE = 7

Coordinate = Annotated[int, Meta(ge=-100_000, le=100_000)]
Point = tuple[Coordinate, Coordinate]
Distance = Annotated[int, Meta(ge=1, le=1_000_000)]


class ElfSpace(Record, frozen=True):
    """One space. `front` is how far round the lap its front edge lies."""

    id: Id
    front: Distance
    next: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=6)]
    shape: Annotated[tuple[Point, ...], Meta(min_length=1, max_length=64)]
    sharp: Annotated[int, Meta(ge=1, le=6)] | None = None
    lane: Annotated[int, Meta(ge=0, le=9)] | None = None
    centre: Point | None = None


class ElfTrack(Record, frozen=True):
    """A closed loop of spaces, with the finish line at `length`."""

    id: Id
    name: Annotated[str, Meta(min_length=1, max_length=80)]
    vroom: Annotated[int, Meta(ge=3, le=12)]
    length: Distance
    grid: Annotated[tuple[Id, ...], Meta(min_length=MAX_KARTS, max_length=MAX_KARTS)]
    spaces: Annotated[tuple[ElfSpace, ...], Meta(min_length=SHORTEST_LAP, max_length=400)]
    about: Annotated[str, Meta(max_length=300)] = ""
    finish_line: tuple[Point, Point] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """Each mapping is by space. `next` has the nearest space first."""

    id: str
    vroom: int
    length: int
    grid: tuple[str, ...]
    front: Mapping[str, int]
    next: Mapping[str, tuple[str, ...]]
    sharp: Mapping[str, int]
    lane: Mapping[str, int]

    def progress(self, space: str, lap: int) -> int:
        return lap * self.length + self.front[space]

    def gain(self, start: str, end: str) -> int:
        """The progress from one space to another, less than a lap on."""
        return (self.front[end] - self.front[start]) % self.length

    def crosses_line(self, start: str, end: str) -> bool:
        """This holds for a whole move as well as a step, since no track lets a move gain a lap."""
        return self.front[end] < self.front[start]


def prepare_track(document: ElfTrack) -> Track:
    spaces, length = document.spaces, document.length
    _check_spaces(document)
    front = {space.id: space.front for space in spaces}

    def nearest_first(space: ElfSpace) -> tuple[str, ...]:
        return tuple(sorted(space.next, key=lambda to: (front[to] - space.front) % length))

    track = Track(
        id=document.id,
        vroom=document.vroom,
        length=length,
        grid=document.grid,
        front=front,
        next={space.id: nearest_first(space) for space in spaces},
        sharp={space.id: space.sharp for space in spaces if space.sharp is not None},
        lane={space.id: space.lane for space in spaces if space.lane is not None},
    )
    _check_steps(track)
    _check_grid(track)
    _check_loop(track)
    if (lap := shortest_lap(track)) < SHORTEST_LAP:
        raise BadContent(f"A lap can be driven in {lap} spaces; it needs at least {SHORTEST_LAP}.")
    return track


def shortest_lap(track: Track) -> int:
    """The fewest spaces from one crossing of the line to the next."""
    steps_to_line: dict[str, int] = {}
    first_spaces = set()
    for space in sorted(track.front, key=track.front.__getitem__, reverse=True):
        over = {to for to in track.next[space] if track.crosses_line(space, to)}
        first_spaces |= over
        steps_to_line[space] = 1 if over else 1 + min(steps_to_line[to] for to in track.next[space])
    return min(steps_to_line[space] for space in first_spaces)


def _repeated(items: Iterable[str | int]) -> str | int | None:
    return next((item for item, count in Counter(items).items() if count > 1), None)


def _check_spaces(document: ElfTrack) -> None:
    if twice := _repeated(space.id for space in document.spaces):
        raise BadContent(f"Two spaces have the id {twice}.")
    if shared := _repeated(space.front for space in document.spaces):
        first, second, *_ = (space.id for space in document.spaces if space.front == shared)
        raise BadContent(f"Spaces {first} and {second} have the same `front`, {shared}.")
    known = {space.id for space in document.spaces}
    for space in document.spaces:
        if space.front > document.length:
            raise BadContent(f"The `front` of space {space.id} is more than the track's `length`.")
        if unknown := [to for to in space.next if to not in known]:
            raise BadContent(f"The `next` of space {space.id} has {unknown[0]}, which is no space.")
        if twice := _repeated(space.next):
            raise BadContent(f"The `next` of space {space.id} has {twice} twice.")


def _check_steps(track: Track) -> None:
    # A step backwards would otherwise read as a leap over the line, and gain a lap.
    for space, ahead in track.next.items():
        for to in ahead:
            if not 0 < 2 * track.gain(space, to) < track.length:
                raise BadContent(f"The `next` of space {space} has {to}, which is not further on.")
    furthest = dict.fromkeys(track.next, 0)
    for _ in range(LONGEST_MOVE):
        furthest = {
            space: max(track.gain(space, to) + furthest[to] for to in ahead)
            for space, ahead in track.next.items()
        }
    if leaps := [space for space, gain in furthest.items() if gain >= track.length]:
        raise BadContent(f"From space {leaps[0]}, a single move could gain a whole lap.")


def _check_grid(track: Track) -> None:
    if unknown := [space for space in track.grid if space not in track.front]:
        raise BadContent(f"The `grid` has {unknown[0]}, which is no space.")
    fronts = [track.front[space] for space in track.grid]
    if fronts != sorted(set(fronts), reverse=True):
        raise BadContent("Each space of the `grid` must lie behind the one before it.")
    if 2 * fronts[0] <= track.length:
        raise BadContent("The `grid` must lie behind the line, in the second half of the lap.")
    reached, edge = set(track.grid), set(track.grid)
    while edge := {to for space in edge for to in track.next[space]} - reached:
        reached |= edge
    if stranded := [space for space in track.front if space not in reached]:
        raise BadContent(f"No route from the `grid` leads to space {stranded[0]}.")


def _check_loop(track: Track) -> None:
    landings: dict[str, set[str]] = {}
    for space in sorted(track.front, key=track.front.__getitem__, reverse=True):
        landings[space] = set()
        for to in track.next[space]:
            landings[space] |= {to} if track.crosses_line(space, to) else landings[to]
    if not any(space in past_the_line for space, past_the_line in landings.items()):
        raise BadContent("No route comes back to its first space with one crossing of the line.")


TRACK = ContentKind("track", ElfTrack, prepare_track)
