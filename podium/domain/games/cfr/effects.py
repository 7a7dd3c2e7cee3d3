"""What a choice costs, as a client is told it."""

from typing import Annotated

from msgspec import Meta

from podium.domain.games.cfr.events import Outcome
from podium.domain.games.cfr.view import Reason
from podium.domain.records import Record


class CfrRollOdds(Record, frozen=True):
    """A roll, and the chance from 0 to 1 of each outcome. Only a payment counts chips."""

    reason: Reason
    passes: float
    failures: tuple[tuple[Outcome, float], ...]


class CfrBill(Record, frozen=True):
    """What the safest way to pay comes to, if every roll passes. A crash leaves the rest empty."""

    wear: int = 0
    rolls: tuple[CfrRollOdds, ...] = ()
    spins: bool = False
    crashes: bool = False
    odds: Annotated[float, Meta(description="The chance that every roll passes.")] = 1.0


class CfrTooFast(Record, frozen=True):
    """A corner that is taken `over` mph too fast. `turn` is 0 for this turn, and 1 for the next."""

    corner: str
    name: str
    over: int
    turn: int


class CfrEscape(Record, frozen=True):
    """A safer way: brake late to `speed` in this move (`turn` 0), or plot it next turn (1).

    `cost` replaces the outlook's own.
    """

    turn: int
    speed: int
    cost: CfrBill


class CfrOutlook(Record, frozen=True):
    """What a choice leads to on an empty road, by the best line, slowing as much as is free.

    `cost` includes the choice's own. Nothing beyond the flag counts. Traffic can make it dearer.
    """

    cost: CfrBill
    corners: tuple[CfrTooFast, ...]
    escape: CfrEscape | None


class CfrLandmark(Record, frozen=True):
    """The next corner and its range of speeds; or the flag, with `corner` null, if it is sooner."""

    corner: str | None
    name: str
    spaces: Annotated[int, Meta(description="The fewest steps that reach it.")]
    speeds: tuple[int, ...]


class CfrEffects(Record, frozen=True):
    """`cost` is certain. A plot and a move have an `outlook`, and a plot has `ahead`."""

    cost: CfrBill
    finishes: Annotated[
        bool, Meta(description="It reaches the flag: a move for sure, a plot on an empty road.")
    ] = False
    outlook: CfrOutlook | None = None
    ahead: CfrLandmark | None = None
