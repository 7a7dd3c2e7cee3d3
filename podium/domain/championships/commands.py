"""The commands and events of a championship's stream."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from podium.domain.ledger.entry import Entry
from podium.domain.matches.commands import Clock, ReadySeconds, Result
from podium.domain.matches.seats import Id, Seat
from podium.domain.records import JsonObject, Record, Tagged

MAX_ENTRANTS = 16
MAX_ROUNDS = 24
MAX_MATCHES = 240
MAX_POINTS = 1000

Format = Literal["series", "round_robin"]
Entrants = Annotated[tuple[Seat, ...], Meta(min_length=2, max_length=MAX_ENTRANTS)]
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


Command = Create | Join | Decline | Withdraw | Abort | Begin | Score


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


Event = Created | Joined | Left | Started | Withdrawn | MatchBegun | MatchScored | Walkover | Ended
ChampionshipEntry = Entry[Command, Event]
