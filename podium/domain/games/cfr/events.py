"""All that can happen in a race. Every die is in an event, in the order drawn."""

from typing import Literal

from podium.domain.games.cfr.historical.card_document import CfrBuild
from podium.domain.games.cfr.track_document import Symbol
from podium.domain.games.cfr.view import CfrDue, CfrHistorical, Reason, Secret
from podium.domain.records import Record, Tagged

Dice = tuple[int, int]
Outcome = Literal["passed", "failed", "stalled", "spun", "crashed", "contact"]
Part = Literal["acceleration", "top_speed", "deceleration"]
Cause = Literal["flag", "corner", "engine", "brakes", "resigned", "turn_limit"]
Shortfall = Literal["start_speed", "acceleration", "top_speed", "deceleration", "failed_test"]


class CfrDriverSeated(Tagged, frozen=True, tag="cfr.driver_seated"):
    """A historical seat has its driver and strategy."""

    seat: int
    historical: CfrHistorical


class CfrChosen(Tagged, frozen=True, tag="cfr.chosen"):
    """A seat's set-up, bid or plot so far. `secret` is null for everyone else."""

    seat: int
    secret: Secret | None


class CfrCarBuilt(Tagged, frozen=True, tag="cfr.car_built"):
    """A set-up is revealed, with the values and chips that it buys."""

    seat: int
    build: CfrBuild
    acceleration: int
    deceleration: int
    top_speed: int
    start_speed: int
    wear: int
    green: int
    red: int


class CfrBiddingOpened(Tagged, frozen=True, tag="cfr.bidding_opened"):
    """Every car is built, and people bid for pole."""


class CfrBidPaid(Tagged, frozen=True, tag="cfr.bid_paid"):
    """A bid is revealed and spent. `half_points` includes a historical driver's bonus."""

    seat: int
    half_points: int
    wear: int
    green: int
    red: int
    die: int | None = None


class CfrTieRolled(Tagged, frozen=True, tag="cfr.tie_rolled"):
    """A seat rolls to break a tie of bids; the higher total starts ahead."""

    seat: int
    dice: Dice


class CfrGridFormed(Tagged, frozen=True, tag="cfr.grid_formed"):
    """The seats take these spaces, pole first."""

    seats: tuple[int, ...]
    spaces: tuple[str, ...]


class CfrTurnBegan(Tagged, frozen=True, tag="cfr.turn_began"):
    """A new turn: people plot."""

    turn: int


class CfrRevealedPlot(Record, frozen=True):
    """A plot, and the tests or braking that it calls for."""

    seat: int
    speed: int
    block: bool
    tests: tuple[Reason, ...]


class CfrPlotsRevealed(Tagged, frozen=True, tag="cfr.plots_revealed"):
    """Every person's plot, in grid order."""

    plots: tuple[CfrRevealedPlot, ...]


class CfrOrderFixed(Tagged, frozen=True, tag="cfr.order_fixed"):
    """The seats that move this turn, first to last."""

    seats: tuple[int, ...]


class CfrRedBroken(Tagged, frozen=True, tag="cfr.red_broken"):
    """One red chip becomes `green` green ones."""

    seat: int
    green: int


class CfrAsked(Tagged, frozen=True, tag="cfr.asked"):
    """The race waits for a seat to choose how to pay."""

    due: CfrDue


class CfrPaid(Tagged, frozen=True, tag="cfr.paid"):
    """Wear and chips are spent.

    With `roll`, the cost includes one: `cfr.rolled` follows, unless a historical driver's chip
    has passed it outright.
    """

    seat: int
    reason: Reason
    wear: int
    roll: bool
    green: int
    red: int
    space: str | None


class CfrRolled(Tagged, frozen=True, tag="cfr.rolled"):
    """A test, chance or forced pass. `total` is the dice after chips and any block."""

    seat: int
    reason: Reason
    dice: Dice
    total: int
    outcome: Outcome


class CfrHeldBack(Tagged, frozen=True, tag="cfr.held_back"):
    """A failed test leaves the car at `speed`."""

    seat: int
    speed: int


class CfrDamaged(Tagged, frozen=True, tag="cfr.damaged"):
    """Engine or brake damage leaves a part at `value`."""

    seat: int
    part: Part
    value: int


class CfrWorn(Tagged, frozen=True, tag="cfr.worn"):
    """Wear is lost to a failed brake test or to contact."""

    seat: int
    wear: int


class CfrSkidded(Tagged, frozen=True, tag="cfr.skidded"):
    """Braking has gone wrong: the car will spin where it stops."""

    seat: int


class CfrRouteChosen(Tagged, frozen=True, tag="cfr.route_chosen"):
    """A move begins. `speed` is after late braking, and the last `slip` spaces are a slip."""

    seat: int
    path: tuple[str, ...]
    speed: int
    slip: int


class CfrMoved(Tagged, frozen=True, tag="cfr.moved"):
    """The car drives through `path`: its whole route, or as far as something to settle."""

    seat: int
    path: tuple[str, ...]
    lap: int
    on_line: bool


class CfrBlocked(Tagged, frozen=True, tag="cfr.blocked"):
    """A car spends `green` to block the seat that is forcing a pass."""

    seat: int
    passer: int
    green: int


class CfrStoppedBehind(Tagged, frozen=True, tag="cfr.stopped_behind"):
    """A forced pass has failed, and the car brakes late to `speed`."""

    seat: int
    speed: int


class CfrSpun(Tagged, frozen=True, tag="cfr.spun"):
    """The car spins or stalls where it is."""

    seat: int


class CfrMoveEnded(Tagged, frozen=True, tag="cfr.move_ended"):
    """The car has had its move for this turn."""

    seat: int


class CfrLeftTrack(Tagged, frozen=True, tag="cfr.left_track"):
    """The car's race is over."""

    seat: int
    status: Literal["finished", "crashed", "retired"]
    cause: Cause


class CfrConceded(Tagged, frozen=True, tag="cfr.conceded"):
    """A seat has resigned, and ranks below all who have not unless its car has finished."""

    seat: int


class CfrRaceStopped(Tagged, frozen=True, tag="cfr.race_stopped"):
    """Every seat but this one has resigned, so the race ends where it stands."""

    seat: int


class CfrTacticRolled(Tagged, frozen=True, tag="cfr.tactic_rolled"):
    """A historical driver's marker goes to a tactic of its phase, counting from 1."""

    seat: int
    dice: Dice
    tactic: int


class CfrIntent(Record, frozen=True):
    """What a historical driver has in mind as it follows `strategy`.

    `corner` begins `rows` ahead, 0 if the car is in it, and the driver means to `spend` a symbol
    there. With no corner left it is null, and `rows` counts to the flag.
    """

    strategy: str
    corner: str | None
    rows: int
    spend: Symbol | None


class CfrPaced(Tagged, frozen=True, tag="cfr.paced", omit_defaults=True):
    """Why a historical driver goes at `speed`.

    `symbol` is null for the notation's plain speed. `target` includes the 20 of a `hurried`
    driver. `held_by` is what kept it from the target, or null if it got there. Rules 1 give
    no `intent`.
    """

    seat: int
    phase: int
    tactic: int
    symbol: Symbol | None
    notation: str
    hurried: bool
    target: int
    speed: int
    held_by: Shortfall | None
    intent: CfrIntent | None = None


class CfrWheelPassed(Tagged, frozen=True, tag="cfr.wheel_passed"):
    """A historical driver sets its marker aside, takes a new c, and is in `phase` next turn."""

    seat: int
    front: int
    c: int
    third: int
    phase: int


Event = (
    CfrDriverSeated
    | CfrChosen
    | CfrCarBuilt
    | CfrBiddingOpened
    | CfrBidPaid
    | CfrTieRolled
    | CfrGridFormed
    | CfrTurnBegan
    | CfrPlotsRevealed
    | CfrOrderFixed
    | CfrRedBroken
    | CfrAsked
    | CfrPaid
    | CfrRolled
    | CfrHeldBack
    | CfrDamaged
    | CfrWorn
    | CfrSkidded
    | CfrRouteChosen
    | CfrMoved
    | CfrBlocked
    | CfrStoppedBehind
    | CfrSpun
    | CfrMoveEnded
    | CfrLeftTrack
    | CfrConceded
    | CfrRaceStopped
    | CfrTacticRolled
    | CfrPaced
    | CfrWheelPassed
)
