"""The options, facts, actions, events and view of Florence."""

from typing import Annotated, Literal

from msgspec import Meta

from podium.domain.matches.game import Pool
from podium.domain.matches.seats import Id
from podium.domain.records import Record, Tagged

Combo = Literal["theme_trio", "age_trio", "age_pair"]
Ending = Literal["empty_hand", "no_moves", "both_passed", "resigned"]


class FlorenceOptions(Record, frozen=True):
    """The options of a Florence match."""

    set: Annotated[Id, Meta(description="The id of the card set.")] = "florence"


class FlorenceFacts(Record, frozen=True):
    """What each seat had collected when the match started."""

    pools: tuple[Pool, ...]


class FlorencePlay(Tagged, frozen=True, tag="florence.play"):
    """Lay a card from your hand on a cell: 0 to 8, row by row."""

    card: Annotated[str, Meta(max_length=64)]
    cell: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]


class FlorenceDraw(Tagged, frozen=True, tag="florence.draw"):
    """Draw a card, once in a turn. Then play that card, or pass."""


class FlorencePass(Tagged, frozen=True, tag="florence.pass"):
    """End your turn without playing."""


FlorenceAction = FlorencePlay | FlorenceDraw | FlorencePass


class FlorenceDrew(Tagged, frozen=True, tag="florence.drew"):
    """A seat took a card from its deck. While the match runs, others see `card` null."""

    seat: int
    card: str | None


class FlorenceBegan(Tagged, frozen=True, tag="florence.began"):
    """The hands are dealt, and chance gave this seat the first turn."""

    seat: int


class FlorenceLine(Record, frozen=True):
    """A line that scored: its three cells, and its best combo."""

    cells: tuple[int, ...]
    combo: Combo
    points: int


class FlorencePlayed(Tagged, frozen=True, tag="florence.played"):
    """A seat laid a card, in place of `replaced` if the table was full, and scored `lines`."""

    seat: int
    card: str
    cell: int
    lines: tuple[FlorenceLine, ...]
    replaced: str | None


class FlorencePassed(Tagged, frozen=True, tag="florence.passed"):
    """A seat ended its turn without playing."""

    seat: int


class FlorenceConceded(Tagged, frozen=True, tag="florence.conceded"):
    """A seat resigned, and takes place 2 whatever the score."""

    seat: int


class FlorenceEnded(Tagged, frozen=True, tag="florence.ended"):
    """Play is over, and why."""

    reason: Ending


FlorenceEvent = (
    FlorenceDrew
    | FlorenceBegan
    | FlorencePlayed
    | FlorencePassed
    | FlorenceConceded
    | FlorenceEnded
)


class FlorenceView(Record, frozen=True):
    """A Florence match as one seat, or a spectator, may see it. Cards are ids of the card set."""

    table: tuple[str | None, ...]
    scores: tuple[int, ...]
    active: Annotated[int | None, Meta(description="Whose turn it is; null at the end.")]
    drew: Annotated[bool, Meta(description="Whether the active seat has drawn in this turn.")]
    hand: Annotated[tuple[str, ...] | None, Meta(description="Your cards, oldest first.")]
    hand_sizes: tuple[int, ...]
    deck_sizes: tuple[int, ...]
    drawn: Annotated[str | None, Meta(description="The card that you drew in this turn.")]
    laid_by: Annotated[tuple[int | None, ...], Meta(description="Who laid each cell's card.")]
    played: Annotated[tuple[tuple[str, ...], ...], Meta(description="Each seat's plays so far.")]
    idle_passes: Annotated[int, Meta(description="Passes in a row with no draw; 2 end the match.")]
    ending: Ending | None
    hands: Annotated[tuple[tuple[str, ...], ...] | None, Meta(description="Shown at the end.")]
