"""Places in the queue, and blocks."""

from typing import Literal

from msgspec import UNSET, UnsetType

from podium.domain.matches.commands import Clock, ReadySeconds
from podium.domain.records import Record
from podium.domain.replies.matches import MatchView
from podium.domain.shapes import GameOptions, Instant

QueueStatus = Literal["waiting", "matched", "left", "expired", "failed"]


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
    ready_seconds: ReadySeconds | UnsetType = UNSET


class RematchOffer(Record, frozen=True):
    """`match` is null unless a rematch is on offer or in play."""

    match: MatchView | None


class BlockedPlayer(Record, frozen=True):
    """A player whom you have blocked."""

    player: str
    name: str | None
