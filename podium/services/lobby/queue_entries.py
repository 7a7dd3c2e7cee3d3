"""Entries in the matchmaking queue: what a player asks for, and what became of it."""

import hashlib
from datetime import datetime
from typing import Annotated, Literal

import asyncpg
import msgspec
from msgspec import Meta

from podium.domain.ledger.canonical import canonical_json
from podium.domain.ledger.instants import instant
from podium.domain.matches.commands import DAY_SECONDS, Clock
from podium.domain.matches.pairing import acceptable_gap
from podium.domain.matches.seats import Id, MySeat, OpenSeat, Seat
from podium.domain.records import JsonObject, Record
from podium.domain.shapes import GameOptions, Instant
from podium.services.clock import now
from podium.services.matches.match_writer import NewMatch

QueueStatus = Literal["waiting", "matched", "left", "expired", "failed"]

# The columns that `entry_from` reads.
SHOWN = (
    "id, terms, rating, entered_at, expires_at, status, match, failure,"
    " (select coalesce(max(position), 0) from entries) as position"
)


class NewQueueEntry(Record, frozen=True):
    """Players meet if they ask for the same game, options, number of seats, `rated` and clock."""

    game: Id
    options: GameOptions = msgspec.field(default_factory=dict)
    seats: Annotated[int, Meta(ge=2, le=64, description="How many people are to play.")] = 2
    rated: bool = True
    clock: Clock | None = None
    wait_seconds: Annotated[int, Meta(ge=1, le=DAY_SECONDS)] = 600


class QueueEntry(Record, frozen=True):
    """A place in the queue. `match` is the id of the match that it led to.

    `rating_gap` is how far apart the table's ratings may be by now, while it waits. `failure` is
    the code of the refusal that made it fail.
    """

    id: str
    game: str
    options: GameOptions
    seats: int
    rated: bool
    clock: Clock | None
    status: QueueStatus
    match: str | None
    failure: str | None
    rating: int
    rating_gap: int | None
    entered_at: Instant
    expires_at: Instant
    position: int


class Terms(Record, frozen=True):
    """What is to be played."""

    game: str
    options: JsonObject
    seats: int
    rated: bool
    clock: Clock | None

    @property
    def pool(self) -> str:
        return hashlib.sha256(canonical_json(self)).hexdigest()[:32]

    def match_for_one(self) -> NewMatch:
        """Drafting this tries the terms, with nobody else involved."""
        seats: tuple[Seat, ...] = (MySeat(), *[OpenSeat()] * (self.seats - 1))
        return NewMatch(self.game, seats, self.options, self.rated, self.clock)


decode_terms = msgspec.json.Decoder(Terms).decode


def entry_from(row: asyncpg.Record) -> QueueEntry:
    terms, status = decode_terms(row["terms"]), row["status"]
    if status == "waiting" and row["expires_at"] <= now():
        status = "expired"
    gap = acceptable_gap(seconds_since(row["entered_at"])) if status == "waiting" else None
    return QueueEntry(
        *(row["id"], terms.game, terms.options, terms.seats, terms.rated, terms.clock),
        *(status, row["match"], row["failure"], row["rating"], gap),
        *(instant(row["entered_at"]), instant(row["expires_at"]), row["position"]),
    )


def seconds_since(moment: datetime) -> float:
    return (now() - moment).total_seconds()
