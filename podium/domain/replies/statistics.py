"""Records between players, and figures about cards."""

from typing import Annotated

from msgspec import Meta

from podium.domain.records import Record


class Versus(Record, frozen=True):
    """The finished matches that two players both sat in, void ones aside.

    `player` placed ahead of `other` in the `wins`, and behind in the `losses`.
    """

    player: str
    other: str
    matches: int
    wins: int
    losses: int
    draws: int


class CardStatistics(Record, frozen=True):
    """How many players have collected a card. Pending and revoked cards do not count."""

    card: str
    set: str
    holders: int
    base: Annotated[bool, Meta(description="True if everyone has it without collecting it.")]
    name: Annotated[str | None, Meta(description="Null if today's set lacks the card.")]
