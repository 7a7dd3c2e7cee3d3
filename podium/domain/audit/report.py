"""What an audit says about an export."""

from typing import Literal

from msgspec import UNSET, UnsetType

from podium.domain.championships.export import ExportedChampionship
from podium.domain.matches.commands import Clock, RemovalCause, Result
from podium.domain.matches.export import GrantedCard
from podium.domain.matches.seats import Seat
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Malformed

CheckName = Literal[
    "format",
    "chain",
    "seed",
    "content",
    "pools",
    "rights",
    "rules",
    "signatures",
    "complete",
    "summary",
    "matches",
    "proof",
    "receipts",
    "witnesses",
]


class Unreadable(Malformed):
    """The file is no export that this build can judge. That is not a sign of forgery."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail, code="unreadable")


class UnknownRules(Unreadable):
    """The match is of a game, or a version of one, that is not installed."""

    def __init__(self, detail: str, game: str) -> None:
        super().__init__(detail)
        self.game = game


class AuditCheck(Record, frozen=True):
    """One check that was made, and what it found."""

    name: CheckName
    ok: bool
    detail: str


class AuditFailure(Record, frozen=True):
    """The first thing that is wrong. `seq` is null if it lies in no one entry."""

    check: CheckName
    stream: str
    seq: int | None
    reason: str


class AuditCaveat(Record, frozen=True):
    """Something that the export does not prove, though every check holds."""

    code: str
    detail: str


class AuditedTerms(Record, frozen=True):
    """What a match was created with."""

    options: JsonObject
    seats: tuple[Seat, ...]
    clock: Clock | None
    ready_seconds: int | UnsetType = UNSET


class SignedSeat(Record, frozen=True):
    """How many commands a person sent, less `create` and a join that the service made for them."""

    seat: int
    commands: int
    signed: int


class RemovedSeat(Record, frozen=True):
    """The engine ended this seat, which had promised to sign, in entry `seq`."""

    seat: int
    cause: RemovalCause
    seq: int


class AuditedMatch(Record, frozen=True):
    """What a match's entries lead to. `players` is by seat, null for a bot or a free seat.

    `absent` lists the seats that left their last two decisions, or their only one, to the clock.
    `fair_deal` is true if the start waited for every person's signed `stir`.
    """

    game: str
    rules: int
    rated: bool
    players: tuple[str | None, ...]
    result: Result | None
    draws: int
    draws_before_entropy: int
    terms: AuditedTerms
    absent: tuple[int, ...]
    signed: tuple[SignedSeat, ...] = ()
    removed: tuple[RemovedSeat, ...] = ()
    fair_deal: bool = False


class AuditedLog(Record, frozen=True):
    """Where the last entry is in the public log. `pinned` is true if the caller gave the key."""

    index: int
    size: int
    root: str
    key: str
    pinned: bool


class Report(Record, frozen=True):
    """The audit of a match, a collection or a championship. It stops at the first failure.

    The fields after `failure` are filled in only when `ok` is true. `leaves` are those that the
    public log must hold for this stream.
    """

    ok: bool
    stream: str
    checks: tuple[AuditCheck, ...]
    failure: AuditFailure | None = None
    seq: int | None = None
    hash: str | None = None
    match: AuditedMatch | None = None
    cards: tuple[GrantedCard, ...] | None = None
    leaves: tuple[str, ...] = ()
    log: AuditedLog | None = None
    not_proved: tuple[AuditCaveat, ...] = ()
    championship: ExportedChampionship | None = None
