"""Lay out the Formula Elf tracks and write them to podium/seeds: python scripts/elf_tracks.py

A track is a belt round a few circles. Each circle is a corner, the tangents between them are the
straights, and every lane is cut into spaces of about the same length. Points are complex numbers.
"""

import cmath
import json
import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "podium/seeds/formula-elf/track"
LANES = "abc"  # Lanes are lettered from the driver's left.
LANE_WIDTH = 46
SPACE_LENGTH = 92
MARGIN = 40
LEFT, RIGHT = -1, 1


@dataclass(frozen=True)
class Corner:
    centre: complex
    radius: float
    turn: int
    sharp: tuple[int, int, int] | None = None  # The inside lane comes first.


@dataclass(frozen=True)
class Design:
    """A track. Its finish line is `run_up` spaces along the straight before the first corner."""

    id: str
    name: str
    about: str
    vroom: int
    run_up: int
    corners: tuple[Corner, ...]


DESIGNS = (
    Design(
        "north-pole",
        "North Pole",
        "A long start straight, three sharp corners and a dip round the Pole.",
        vroom=5,
        run_up=3,
        corners=(
            Corner(1060 + 0j, 115, RIGHT, (3, 3, 4)),
            Corner(1000 + 460j, 110, RIGHT, (3, 3, 4)),
            Corner(590 + 480j, 150, LEFT),
            Corner(160 + 470j, 110, RIGHT, (2, 2, 3)),
            Corner(90 + 35j, 150, RIGHT),
        ),
    ),
    Design(
        "candy-cane",
        "Candy Cane",
        "The longest lap: a sweeping hook, then three hairpins in a row.",
        vroom=4,
        run_up=3,
        corners=(
            Corner(880 + 0j, 345, RIGHT),
            Corner(640 + 232j, 113, RIGHT, (2, 2, 3)),
            Corner(860 + 0j, 115, LEFT, (3, 3, 4)),
            Corner(100 - 230j, 115, RIGHT, (2, 3, 3)),
        ),
    ),
    Design(
        "snowflake",
        "Snowflake",
        "Three arms, three hairpins and little room to rest: a track for careful drivers.",
        vroom=5,
        run_up=2,
        corners=tuple(
            corner
            for arm in (cmath.rect(1, math.radians(angle)) for angle in (-90, 30, 150))
            for corner in (
                Corner(480 * arm, 110, RIGHT, (2, 3, 4)),
                Corner(330 * arm * cmath.rect(1, math.radians(60)), 130, LEFT),
            )
        ),
    ),
)


@dataclass(frozen=True)
class Section:
    """A straight, or with `corner` an arc. `length` is along the middle of the road."""

    start: complex
    heading: complex
    length: float
    corner: Corner | None = None

    def point(self, along: float, right: float) -> complex:
        beside = self.start + self.heading * 1j * right
        if self.corner is None:
            return beside + self.heading * along
        centre, angle = self.corner.centre, self.corner.turn * along / self.corner.radius
        return centre + (beside - centre) * cmath.rect(1, angle)

    def from_inside(self, lane: int) -> int:
        return lane if self.corner and self.corner.turn == LEFT else len(LANES) - 1 - lane

    def spaces(self, lane: int) -> int:
        if self.corner is None:
            return max(1, round(self.length / SPACE_LENGTH))
        inside, middle, outside = (
            max(1, round(self.length * (1 + out / self.corner.radius) / SPACE_LENGTH))
            for out in (-LANE_WIDTH, 0, LANE_WIDTH)
        )
        return (inside, middle, max(outside, inside + 1))[self.from_inside(lane)]

    def sharp(self, lane: int) -> int | None:
        ratings = self.corner.sharp if self.corner else None
        return ratings[self.from_inside(lane)] if ratings else None


@dataclass(frozen=True)
class Space:
    """`back` and `front` are distances along the middle of the road from the finish line."""

    id: str
    lane: int
    back: float
    front: float
    sharp: int | None


def tangent(leaving: Corner, entering: Corner) -> Section:
    between = entering.centre - leaving.centre
    shift = entering.turn * entering.radius - leaving.turn * leaving.radius
    length = math.sqrt(abs(between) ** 2 - shift**2)
    heading = between / complex(length, shift)
    return Section(leaving.centre - heading * 1j * leaving.turn * leaving.radius, heading, length)


def sections_of(design: Design) -> list[Section]:
    """The road in order, from the finish line round to it again."""
    corners = design.corners
    straights = [tangent(corners[n - 1], corner) for n, corner in enumerate(corners)]
    sections = []
    for corner, before, after in zip(corners, straights, straights[1:] + straights, strict=False):
        angle = corner.turn * cmath.phase(after.heading / before.heading) % math.tau
        entry = before.point(before.length, 0)
        sections += [before, Section(entry, before.heading, angle * corner.radius, corner)]
    home = sections[0]
    run_up = home.length * design.run_up / home.spaces(0)
    return [
        Section(home.point(run_up, 0), home.heading, home.length - run_up),
        *sections[1:],
        Section(home.start, home.heading, run_up),
    ]


def cut_lane(sections: list[Section], lane: int) -> list[Space]:
    """The middle lane is half a space out of step, like a course of bricks."""
    stagger = lane % 2 / 2
    fronts, start = [], 0.0
    for section in sections:
        count = section.spaces(lane)
        for n in range(1, count + 1):
            front = start + section.length * (n - stagger) / count
            fronts.append((round(front, 3), section.sharp(lane)))
        start += section.length
    edges = [(round(fronts[-1][0] - round(start, 3), 3), None), *fronts]
    return [
        Space(f"{LANES[lane]}{number}", lane, back, front, sharp)
        for number, ((back, _), (front, sharp)) in enumerate(pairwise(edges), 1)
    ]


class Road:
    def __init__(self, design: Design) -> None:
        self.sections = sections_of(design)
        self.length = sum(section.length for section in self.sections)
        self.lanes = [cut_lane(self.sections, lane) for lane in range(len(LANES))]
        spaces = (space for lane in self.lanes for space in lane)
        self.spaces = sorted(spaces, key=lambda space: (space.front, space.lane))
        points = [point for space in self.spaces for point in self.outline(space)]
        left, top = min(p.real for p in points), min(p.imag for p in points)
        self.origin = complex(left - MARGIN, top - MARGIN)

    def locate(self, along: float) -> tuple[Section, float]:
        along %= self.length
        for section in self.sections[:-1]:
            if along < section.length:
                return section, along
            along -= section.length
        return self.sections[-1], along

    def point(self, along: float, lanes_from_left: float) -> complex:
        section, within = self.locate(along)
        return section.point(within, (lanes_from_left - len(LANES) / 2) * LANE_WIDTH)

    def pixel(self, point: complex) -> list[int]:
        return [round((point - self.origin).real), round((point - self.origin).imag)]

    def outline(self, space: Space) -> list[complex]:
        """Up the left edge and back down the right, in short chords where the road bends."""
        span = space.front - space.back
        bends = any(self.locate(space.back + span * part)[0].corner for part in (0.02, 0.5, 0.98))
        chords = math.ceil(span / 16) if bends else 1
        stops = [space.back + span * n / chords for n in range(chords + 1)]
        left = [self.point(along, space.lane) for along in stops]
        return left + [self.point(along, space.lane + 1) for along in reversed(stops)]

    def ahead(self, space: Space) -> list[str]:
        """In its own lane and those beside it, the first space whose front is further on."""
        lanes = self.lanes[max(space.lane - 1, 0) : space.lane + 2]
        return [next((s for s in lane if s.front > space.front), lane[0]).id for lane in lanes]

    def fronts(self) -> dict[str, int]:
        """Whole numbers, all different: of two spaces abreast, the right one counts as ahead."""
        fronts, ceiling = {}, round(self.length) + 1
        for space in reversed(self.spaces):
            ceiling = fronts[space.id] = min(round(space.front), ceiling - 1)
        return fronts


def track_json(design: Design) -> str:
    road = Road(design)
    fronts = road.fronts()
    left, _, right = road.lanes
    head = {
        "id": design.id,
        "name": design.name,
        "about": design.about,
        "vroom": design.vroom,
        "length": max(fronts.values()),
        "grid": [right[-1].id, left[-1].id, right[-2].id, left[-2].id],
        "finish_line": [road.pixel(road.point(0, side)) for side in (0, len(LANES))],
    }
    spaces = [
        {
            "id": space.id,
            "lane": space.lane,
            "front": fronts[space.id],
            "next": road.ahead(space),
            **({"sharp": space.sharp} if space.sharp else {}),
            "centre": road.pixel(road.point((space.back + space.front) / 2, space.lane + 0.5)),
            "shape": [road.pixel(point) for point in road.outline(space)],
        }
        for space in road.spaces
    ]
    fields = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in head.items())
    rows = ",\n".join(f"    {json.dumps(space)}" for space in spaces)
    return f'{{\n{fields}  "spaces": [\n{rows}\n  ]\n}}\n'


if __name__ == "__main__":
    for design in DESIGNS:
        (FOLDER / f"{design.id}.json").write_text(track_json(design))
