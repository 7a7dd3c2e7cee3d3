"""Entries in the matchmaking queue: what a player asks for, and what became of it."""

import hashlib
from typing import Annotated

import msgspec
from msgspec import Meta

from podium.domain.ledger.canonical import canonical_json
from podium.domain.matches.commands import DAY_SECONDS, Clock, ReadySeconds
from podium.domain.matches.seats import Id, MySeat, OpenSeat, Seat
from podium.domain.records import JsonObject, Record
from podium.domain.shapes import GameOptions
from podium.services.matches.match_writer import NewMatch


class NewQueueEntry(Record, frozen=True):
    """Players meet if they ask for the same game, options, number of seats, `rated` and clock."""

    game: Id
    options: GameOptions = msgspec.field(default_factory=dict)
    seats: Annotated[int, Meta(ge=2, le=64, description="How many people are to play.")] = 2
    rated: bool = True
    clock: Clock | None = None
    wait_seconds: Annotated[int, Meta(ge=1, le=DAY_SECONDS)] = 600
    ready_seconds: ReadySeconds | msgspec.UnsetType | None = msgspec.UNSET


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
