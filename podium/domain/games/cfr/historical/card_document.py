"""Driver and strategy cards as JSON. `cards.py` checks them and prepares them."""

from typing import Annotated, Literal

from msgspec import Meta

from podium.domain.games.cfr.ruleset import FEWEST_POINTS, MOST_POINTS, Chips, Few
from podium.domain.games.cfr.track_document import Formula, Name, Symbol
from podium.domain.matches.seats import Id
from podium.domain.records import Record

Points = Annotated[int, Meta(ge=FEWEST_POINTS, le=MOST_POINTS)]
TwoDice = Annotated[int, Meta(ge=2, le=12)]
PointsOrMph = Annotated[int, Meta(ge=FEWEST_POINTS, le=300)]
Short = Meta(max_length=3)


class CfrBuild(Record, frozen=True):
    """The build points, from -1 to 2, in each attribute of a car."""

    acceleration: Points = 0
    deceleration: Points = 0
    top_speed: Points = 0
    start_speed: Points = 0
    wear: Points = 0
    skill: Points = 0


class CfrCardBuild(Record, frozen=True):
    """A driver's car in build points. Each of the four speeds may be in mph instead."""

    acceleration: PointsOrMph = 0
    deceleration: PointsOrMph = 0
    top_speed: PointsOrMph = 0
    start_speed: PointsOrMph = 0
    wear: Points = 0
    skill: Points = 0


class CfrBidSource(Record, frozen=True):
    """One kind of chip that pays for a bid, and the most of it to use."""

    chips: Literal["green", "red", "wear"]
    at_most: Chips | None = None


class CfrBidCard(Record, frozen=True, kw_only=True):
    """A pole bid in points: a `formula`, or one for each face of a die in `by_die`.

    Formulas may use `die`, `laps`, `value` (the track's) and `W`. `pay` is read in order.
    `bonus` is added free. A ledger holds whole numbers only, so one with a half is text: "1.5".
    """

    formula: Formula | None = None
    by_die: Annotated[tuple[Formula, ...], Meta(min_length=6, max_length=6)] | None = None
    pay: Annotated[tuple[CfrBidSource, ...], Meta(min_length=1, max_length=6)]
    bonus: Chips | Formula | float = 0

    def __post_init__(self) -> None:
        if isinstance(self.bonus, float):
            raise ValueError(
                'Write `bonus` as a whole number, or its halves as text, such as "1.5"'
            )


class CfrCheats(Record, frozen=True):
    """What a driver has beyond the rules: "!" in every tactic, or more chips."""

    always_hurry: bool = False
    wear_per_lap: Few = 0
    green_per_lap: Few = 0
    red: Few = 0


class CfrDriverCard(Record, frozen=True, kw_only=True):
    """A historical driver. From a track value of `reverse_at`, `strategies` read backwards."""

    id: Id
    name: Name
    stars: Annotated[int, Meta(ge=1, le=3)]
    build: CfrCardBuild
    strategies: tuple[Id, Id, Id]
    reverse_at: Few | None = None
    bid: CfrBidCard
    cheats: CfrCheats = CfrCheats()


class CfrBracket(Record, frozen=True):
    """Symbols that count only while a condition holds."""

    when: Formula
    symbols: Annotated[tuple[Symbol, ...], Meta(min_length=1, max_length=8)]


class CfrTactic(Record, frozen=True):
    """What to spend in the next corner, for two-dice totals from `rolls[0]` to `rolls[1]`.

    `hurry` is the exclamation point.
    """

    rolls: tuple[TwoDice, TwoDice]
    symbols: Annotated[tuple[Symbol | CfrBracket, ...], Meta(max_length=8)]
    hurry: bool = False


class CfrInstructions(Record, frozen=True):
    """A phase's die-roll instructions. Each list is read left to right.

    `exceed` passes acceleration OR top speed, or with `exceed_both` one AND the other. `braking`
    pays for slowing beyond deceleration, and is also "D": how to pay for a hurried corner.
    `slowing` gives "D" a line of its own. `force_pass` is the green chips to roll with; without
    any entry the driver stops behind.
    """

    exceed: Annotated[tuple[Literal["green", "test"], ...], Short] = ()
    exceed_both: bool = False
    braking: Annotated[tuple[Literal["green", "red", "test", "wear"], ...], Meta(max_length=4)] = ()
    force_pass: Annotated[tuple[Few, ...], Short] = ()
    block: bool = False
    slowing: Annotated[tuple[Literal["red", "wear"], ...], Short] = ()


class CfrPhase(Record, frozen=True):
    """One stage of a strategy. It ends at a steering wheel where `until` holds."""

    name: Name
    tactics: Annotated[tuple[CfrTactic, ...], Meta(min_length=2, max_length=11)]
    instructions: CfrInstructions
    until: Formula | None = None


class CfrStrategy(Record, frozen=True):
    """A plan for a whole race. Conditions may use `W`, `c`, `laps` and `third`."""

    id: Id
    name: Name
    phases: Annotated[tuple[CfrPhase, ...], Meta(min_length=4, max_length=5)]


class CfrStrategyCard(Record, frozen=True):
    """One or more strategies. Whoever takes one of them takes the whole card."""

    id: Id
    strategies: Annotated[tuple[CfrStrategy, ...], Meta(min_length=1, max_length=4)]


class CfrDrivers(Record, frozen=True):
    """A set of historical drivers, and the strategy cards that they choose from."""

    id: Id
    name: Name
    drivers: Annotated[tuple[CfrDriverCard, ...], Meta(min_length=1, max_length=200)]
    strategy_cards: Annotated[tuple[CfrStrategyCard, ...], Meta(min_length=1, max_length=60)]
