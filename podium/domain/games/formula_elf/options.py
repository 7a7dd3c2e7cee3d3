"""What is settled before a race: its options, and the facts behind its grid."""

from typing import Annotated, Literal

from msgspec import Meta

from podium.domain.matches.game import Setup
from podium.domain.matches.seats import Id
from podium.domain.records import Record

MIN_KARTS = 2
MAX_KARTS = 4

Level = Literal["introductory", "intermediate", "advanced"]
Grid = Literal["youngest_first", "seat_order", "random"]


class ElfOptions(Record, frozen=True):
    """`intermediate` adds sharp corners and perfect control; `advanced` adds secret gears and
    re-rolls bought with Boost. A rated match always has a `random` grid."""

    level: Level = "introductory"
    track: Id = "north-pole"
    laps: Annotated[int, Meta(ge=1, le=5)] = 1
    grid: Grid = "youngest_first"


class ElfFacts(Record, frozen=True):
    """The seats, youngest first; in plain order unless the grid is `youngest_first`."""

    age_order: Annotated[tuple[int, ...], Meta(max_length=MAX_KARTS)]


ElfSetup = Setup[ElfOptions, ElfFacts]
