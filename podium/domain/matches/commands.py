"""The commands and events of a match's stream that are the same in every game."""

from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec

from podium.domain.matches.game import Podium
from podium.domain.matches.seats import Seat
from podium.domain.records import JsonObject, Record, Tagged

Action = TypeVar("Action")

DAY_SECONDS = 24 * 60 * 60

Status = Literal["waiting", "playing", "finished", "aborted"]
Reason = Literal["completed", "resigned", "timeout", "limit"]
RemovalCause = Literal["erased", "banned", "withdrawn"]
ReadySeconds = Annotated[
    int,
    msgspec.Meta(
        ge=1,
        le=60,
        description="A fair deal: if every person asks, the start waits so long for each `stir`.",
    ),
]


class Clock(Record, frozen=True):
    """The time that a person has for each decision."""

    seconds_per_decision: Annotated[int, msgspec.Meta(ge=1, le=14 * DAY_SECONDS)]


class Result(Record, frozen=True):
    """Why a match ended, and every seat by place."""

    reason: Reason
    podium: Podium


class Command(Tagged, frozen=True, kw_only=True, omit_defaults=True):
    entropy: str | None = None
    signature: str | None = None


class Create(Command, frozen=True, tag="create"):
    game: str
    rules: int
    options: JsonObject
    content: dict[str, str]
    seats: tuple[Seat, ...]
    rated: bool
    clock: Clock | None
    ready_seconds: ReadySeconds | None = None


class Join(Command, frozen=True, tag="join"):
    seat: int
    ready: bool = False


class Leave(Command, frozen=True, tag="leave"):
    seat: int


class Stir(Command, frozen=True, tag="stir"):
    pass


class Decline(Command, frozen=True, tag="decline"):
    seat: int


class Abort(Command, frozen=True, tag="abort"):
    pass


class Start(Command, frozen=True, tag="start"):
    facts: JsonObject


class Act(Command, Generic[Action], frozen=True, tag="act"):
    seat: int
    action: Action


class Resign(Command, frozen=True, tag="resign"):
    seat: int


class Timeout(Command, frozen=True, tag="timeout"):
    seat: int


class Remove(Command, frozen=True, tag="remove"):
    """The engine ends a seat that promised to sign, since it cannot leave or resign in its name."""

    seat: int
    cause: RemovalCause


def command_union(action: Any) -> Any:
    """Every command of a match whose game has these actions."""
    act: Any = Act
    waiting = Create | Join | Leave | Stir | Decline | Abort | Start
    return waiting | Resign | Timeout | Remove | act[action]


class MatchCreated(Tagged, frozen=True, tag="match.created"):
    """A match's terms, and the hash of its secret seed."""

    game: str
    rules: int
    options: JsonObject
    content: dict[str, str]
    seats: tuple[Seat, ...]
    rated: bool
    clock: Clock | None
    seed_commitment: str
    ready_seconds: ReadySeconds | msgspec.UnsetType = msgspec.UNSET


class SeatTaken(Tagged, frozen=True, tag="match.seat_taken"):
    """A player sat down."""

    seat: int
    player: str


class SeatFreed(Tagged, frozen=True, tag="match.seat_freed"):
    """A player left before the start."""

    seat: int


class MatchStarted(Tagged, frozen=True, tag="match.started"):
    """Every seat is taken. `facts` is what the game needs to know of the players."""

    facts: JsonObject


class SeatResigned(Tagged, frozen=True, tag="match.seat_resigned"):
    """A seat resigned, or its clock ran out too often."""

    seat: int


class TimedOut(Tagged, frozen=True, tag="match.timed_out"):
    """A seat's clock ran out."""

    seat: int


class MatchEnded(Tagged, frozen=True, tag="match.ended"):
    """A match's last event. It reveals the seed."""

    status: Literal["finished", "aborted"]
    result: Result | None
    seed: str


MatchEvent = (
    MatchCreated | SeatTaken | SeatFreed | MatchStarted | SeatResigned | TimedOut | MatchEnded
)
MATCH_EVENT_TYPES = frozenset(MatchEvent.__args__)
