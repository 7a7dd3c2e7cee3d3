"""What one listener has been told about its player's matches, and what it has yet to be told."""

import asyncio
from collections.abc import Iterator
from typing import Literal

from podium.domain.matches.commands import Status
from podium.domain.matches.match import Match
from podium.domain.records import Record
from podium.services.matches.match_plans import decision_token

Tiding = Literal["challenge", "deal", "turn", "started", "closed"]


class Standing(Record, frozen=True):
    """Where a player stands in a match. `status` is None if they have no part in it."""

    status: Status | None = None
    invited: bool = False
    decision: str | None = None
    to_stir: bool = False

    @property
    def live(self) -> bool:
        return self.status in ("waiting", "playing")


def standing_in(match: Match, player: str) -> Standing:
    seat, invited = match.seat_of(player), match.invitation_of(player) is not None
    if seat is None and not invited:
        return Standing()
    decision = decision_token(match, seat)
    return Standing(match.status, invited and not match.over, decision, seat in match.to_stir)


def tidings(before: Standing, now: Standing, opening: bool) -> Iterator[Tiding]:
    """A listener that is `opening` hears of an open challenge, deal or turn, new or not."""
    ended = now.status in ("finished", "aborted") and now.status != before.status
    if ended or (before.invited and not now.invited) or (before.decision and not now.decision):
        yield "closed"
    if now.invited and (opening or not before.invited):
        yield "challenge"
    elif now.to_stir and (opening or not before.to_stir):
        yield "deal"
    elif now.decision and (opening or now.decision != before.decision):
        yield "turn"
    elif now.status == "playing" and before.status != "playing":
        yield "started"


class Inbox:
    """Holds only the ids of what has moved, so a slow reader costs no memory."""

    __slots__ = (
        "has_unread",
        "player",
        "position",
        "skipped_at",
        "told",
        "unread",
        "unread_championships",
        "viewer",
        "wants_championships",
        "watched",
    )

    def __init__(
        self, player: str, viewer: str | None, position: int, wants_championships: bool
    ) -> None:
        self.player = player
        self.viewer = viewer
        self.wants_championships = wants_championships
        # Every change up to here has been told.
        self.position = position
        # This node first left out a match here, because it lacks that match's rules.
        self.skipped_at: int | None = None
        self.told: dict[str, Standing] = {}
        self.watched: set[str] = set()
        self.unread: set[str] = set()
        self.unread_championships: set[str] = set()
        self.has_unread = asyncio.Event()

    @property
    def resume_id(self) -> int:
        """From here, another node can tell all that this one has not."""
        return self.position if self.skipped_at is None else self.skipped_at
