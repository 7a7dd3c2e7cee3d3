"""The commands and events of a championship's stream."""

from typing import Annotated, Literal, get_args

from msgspec import UNSET, Meta, UnsetType

from podium.domain.ledger.entry import Entry
from podium.domain.matches.commands import Clock, ReadySeconds, Result
from podium.domain.matches.seats import Id, Seat
from podium.domain.records import JsonObject, Record, Tagged
from podium.domain.shapes import Instant

MAX_ENTRANTS = 16
MAX_ROUNDS = 24
MAX_MATCHES = 240
MAX_POINTS = 1000
MAX_TOURNAMENT_ENTRANTS = 256
MAX_TOURNAMENT_MATCHES = 1536

TournamentFormat = Literal["swiss", "knockout", "heats"]
TOURNAMENT_FORMATS = get_args(TournamentFormat)
Format = Literal["series", "round_robin", TournamentFormat]
Seeding = Literal["rating", "lot"]
TableSize = Annotated[int, Meta(ge=3, le=MAX_ENTRANTS, description="The most in one heat.")]
Entrants = Annotated[tuple[Seat, ...], Meta(min_length=2, max_length=MAX_TOURNAMENT_ENTRANTS)]
Tables = tuple[tuple[int, ...], ...]
Points = Annotated[
    tuple[Annotated[int, Meta(ge=0, le=MAX_POINTS)], ...],
    Meta(min_length=1, max_length=MAX_ENTRANTS, description="For first place, second, and so on."),
]
Ending = Literal["completed", "declined", "called_off", "expired", "unplayable"]


class Round(Record, frozen=True):
    options: JsonObject


class Terms(Record, frozen=True):
    """All that is fixed at creation. `drivers` has the name of each historical driver, by id."""

    game: Id
    format: Format
    entrants: Entrants
    drivers: dict[Id, str]
    rounds: Annotated[tuple[Round, ...], Meta(min_length=1, max_length=MAX_ROUNDS)]
    points: Points
    min_seats: Annotated[int, Meta(ge=2, le=MAX_ENTRANTS)]
    rated: bool
    clock: Clock | None
    ready_seconds: ReadySeconds | UnsetType = UNSET
    seeding: Seeding | UnsetType = UNSET
    table_size: TableSize | UnsetType = UNSET
    starts_at: Instant | UnsetType = UNSET

    @property
    def is_tournament(self) -> bool:
        """Whether it is paired round by round, with an organiser in charge."""
        return self.format in TOURNAMENT_FORMATS


class Fixture(Record, frozen=True):
    """A match to be played. `entrants` are in the order of their seats."""

    round: int
    entrants: tuple[int, ...]


class Award(Record, frozen=True):
    entrant: int
    place: int
    points: int


class Citation(Record, frozen=True):
    """How a match ended: its last entry, its result, and the seats that were absent."""

    match: Id
    seq: int
    hash: str
    result: Result
    absent: tuple[int, ...]


class Ratings(Record, frozen=True):
    """Each entrant's rating, or null for a place with no person.

    They are the chart's after the match `after`, and after the first `rulings` rulings.
    """

    figures: tuple[int | None, ...]
    after: Id | None
    rulings: Annotated[int, Meta(ge=0)]


class Create(Tagged, frozen=True, tag="create"):
    terms: Terms


class Join(Tagged, frozen=True, tag="join", omit_defaults=True):
    entrant: int
    ready: bool = False


class Decline(Tagged, frozen=True, tag="decline"):
    entrant: int


class Withdraw(Tagged, frozen=True, tag="withdraw"):
    entrant: int


class Abort(Tagged, frozen=True, tag="abort"):
    pass


class Begin(Tagged, frozen=True, tag="begin"):
    fixture: int
    match: Id


class Score(Tagged, frozen=True, tag="score"):
    fixture: int
    cited: Citation


class Start(Tagged, frozen=True, tag="start"):
    pass


class Remove(Tagged, frozen=True, tag="remove"):
    entrant: int


class Seed(Tagged, frozen=True, tag="seed"):
    ratings: Ratings | None


class Pair(Tagged, frozen=True, tag="pair"):
    """The entrants of each match of the next round, by seat. One alone has a bye."""

    tables: Tables


TournamentCommand = Start | Remove | Seed | Pair
Command = Create | Join | Decline | Withdraw | Abort | Begin | Score | TournamentCommand


class Created(Tagged, frozen=True, tag="championship.created"):
    terms: Terms
    fixtures: tuple[Fixture, ...]


class Joined(Tagged, frozen=True, tag="championship.joined", omit_defaults=True):
    entrant: int
    player: str
    ready: bool = False


class Left(Tagged, frozen=True, tag="championship.left"):
    entrant: int


class Started(Tagged, frozen=True, tag="championship.started"):
    pass


class Withdrawn(Tagged, frozen=True, tag="championship.withdrawn"):
    entrant: int


class MatchBegun(Tagged, frozen=True, tag="championship.match_begun"):
    fixture: int
    match: str
    entrants: tuple[int, ...]


class MatchScored(Tagged, frozen=True, tag="championship.match_scored"):
    fixture: int
    cited: Citation
    awards: tuple[Award, ...]


class Walkover(Tagged, frozen=True, tag="championship.walkover"):
    fixture: int
    awards: tuple[Award, ...]


class Ended(Tagged, frozen=True, tag="championship.ended"):
    reason: Ending


class Declined(Tagged, frozen=True, tag="championship.declined"):
    entrant: int


class Removed(Tagged, frozen=True, tag="championship.removed"):
    entrant: int
    player: str | None


class Seeded(Tagged, frozen=True, tag="championship.seeded"):
    """`order` has the entrants who started, from the top seed down."""

    order: tuple[int, ...]
    ratings: Ratings | None


class Paired(Tagged, frozen=True, tag="championship.paired"):
    round: int
    tables: Tables
    final: bool


class ReplayOrdered(Tagged, frozen=True, tag="championship.replay_ordered"):
    fixture: int


class Advanced(Tagged, frozen=True, tag="championship.advanced"):
    fixture: int
    entrant: int


Event = (
    Created | Joined | Left | Started | Withdrawn | MatchBegun | MatchScored | Walkover | Ended
) | (Declined | Removed | Seeded | Paired | ReplayOrdered | Advanced)
ChampionshipEntry = Entry[Command, Event]
