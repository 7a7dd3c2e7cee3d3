"""A race's options, and what its seats can do."""

from typing import Annotated

from msgspec import Meta

from podium.domain.games.cfr.track_document import MAX_LAPS
from podium.domain.matches.seats import Id
from podium.domain.records import Record, Tagged

Number = Annotated[int, Meta(ge=-10_000, le=10_000)]


class CfrOptions(Record, frozen=True):
    """The length of the race, and the ids of its track, ruleset and set of historical drivers."""

    track: Id = "monza"
    laps: Annotated[int, Meta(ge=1, le=MAX_LAPS)] = 3
    ruleset: Id = "standard"
    drivers: Id = "classic"


class CfrSetup(Tagged, frozen=True, tag="cfr.setup", omit_defaults=True):
    """Put -1 to 2 build points into one attribute, or into several at once."""

    acceleration: Number | None = None
    deceleration: Number | None = None
    top_speed: Number | None = None
    start_speed: Number | None = None
    wear: Number | None = None
    skill: Number | None = None


class CfrBid(Tagged, frozen=True, tag="cfr.bid", omit_defaults=True):
    """Bid wear for pole and then points of skill, or both at once."""

    wear: Number | None = None
    skill: Number | None = None


class CfrPlot(Tagged, frozen=True, tag="cfr.plot", omit_defaults=True):
    """Choose this turn's speed, and whether to block a forced pass."""

    speed: Number
    block: bool = False


class CfrMove(Tagged, frozen=True, tag="cfr.move", omit_defaults=True):
    """Drive through the spaces of `path`.

    A `speed` below the car's own is late braking; without one, a short path brakes to match.
    Spaces beyond the speed are a slip, and an occupied space is a forced pass.
    """

    path: Annotated[tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=32)]
    speed: Number | None = None


class CfrPay(Tagged, frozen=True, tag="cfr.pay", omit_defaults=True):
    """Settle what is due with one of its costs, and put chips on the roll if it has one."""

    wear: Number = 0
    roll: bool = False
    green: Number = 0
    red: Number = 0


class CfrBreakRed(Tagged, frozen=True, tag="cfr.break_red"):
    """Change a red chip into green ones, before plotting or paying."""


class CfrPace(Tagged, frozen=True, tag="cfr.pace"):
    """A historical driver reads its cards and sets its speed."""


Action = CfrSetup | CfrBid | CfrPlot | CfrMove | CfrPay | CfrBreakRed | CfrPace
