"""Places, charts and rulings."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from podium.domain.matches.chart import Sort
from podium.domain.records import Record
from podium.domain.rulings.rulings import Rule, Ruling
from podium.domain.shapes import Instant


class PodiumPlace(Record, frozen=True):
    """A player's place in a finished match. `hash` is of the entry that ended it.

    `charted` is true for a rated match among people, which counts unless it is `void`.
    """

    match: str
    game: str
    rated: bool
    charted: bool
    place: int
    score: int
    finished_at: str
    hash: str
    position: int
    void: bool | UnsetType = UNSET


# A key is a place in a chart's order: a figure, and a player who has it.
Key = tuple[int, str]


class ChartRow(Record, frozen=True):
    """A player's row in a chart. `podiums` is the path that lists the matches behind it.

    `name` is null for a player who has erased their account. A row is `provisional` until the
    player has met five different rivals.
    """

    rank: int
    player: str
    name: str | None
    points: int
    wins: int
    matches: int
    rating: int
    podiums: str
    provisional: bool

    def key(self, sort: Sort) -> Key:
        return (self.points if sort == "points" else self.rating, self.player)


class RatingChange(Record, frozen=True):
    """What a match did to a player's row: the `points` that it added, and the `rating` after it."""

    match: str
    game: str
    finished_at: Instant
    place: int
    points: int
    rating: int
    change: int
    position: int


class ShownRuling(Record, frozen=True):
    """An entry of the stream `rulings`, whole, so that its hash can be checked."""

    v: int
    stream: str
    seq: int
    at: Instant
    actor: Annotated[str, Meta(description="`operator`, or `engine`.")]
    command: Rule
    events: Annotated[list[Ruling], Meta(description="The ruling. There is always one.")]
    salt: str
    hash: str
