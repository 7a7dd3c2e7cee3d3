"""Every number of the base game, kept as content so that it can be put right without code."""

from typing import Annotated

from msgspec import Meta

from podium.domain.games.cfr.track_document import MPH_PER_SPACE, Mph, Name
from podium.domain.ledger.content import ContentKind
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.refusals import BadContent

FEWEST_POINTS, MOST_POINTS = -1, 2

Few = Annotated[int, Meta(ge=0, le=5)]
AtLeastOne = Annotated[int, Meta(ge=1, le=5)]
Chips = Annotated[int, Meta(ge=0, le=20)]
Total = Annotated[int, Meta(ge=0, le=20)]
Change = Annotated[int, Meta(ge=0, le=100, multiple_of=MPH_PER_SPACE)]
# The four values are what -1, 0, 1 and 2 build points buy.
Speeds = tuple[Mph, Mph, Mph, Mph]
Amounts = tuple[Chips, Chips, Chips, Chips]


class CfrCost(Record, frozen=True):
    """Some wear, with or without a roll of the dice."""

    wear: Chips = 0
    roll: bool = False


class CfrPrice(Record, frozen=True):
    """What it costs to be `by` mph beyond a limit: any one of `costs`, and perhaps a spin."""

    by: Mph
    costs: Annotated[tuple[CfrCost, ...], Meta(min_length=1, max_length=4)]
    spin: bool = False


Prices = Annotated[tuple[CfrPrice, ...], Meta(min_length=1, max_length=10)]


class CfrBuildRules(Record, frozen=True):
    """The build points to spend, and what -1, 0, 1 and 2 of them buy (C2)."""

    points: Annotated[int, Meta(ge=0, le=12)]
    acceleration: Speeds
    deceleration: Speeds
    top_speed: Speeds
    start_speed: Speeds
    wear_per_lap: Amounts
    green_per_lap: Amounts
    red: Amounts


class CfrSkillRules(Record, frozen=True):
    """What chips are worth: in green chips, in a bid (C3), and off a roll (C5)."""

    green_per_red: AtLeastOne
    half_points_per_wear: AtLeastOne
    half_points_per_skill: AtLeastOne
    most_green_on_a_roll: Few
    green_takes_off: Few
    red_takes_off: Few


class CfrRollRules(Record, frozen=True):
    """The highest total that passes each roll, and where its worse outcomes begin (C5, C9)."""

    start: Total
    stall_from: Total
    engine: Total
    brake: Total
    failed_brake_wear: Few
    chance: Total
    crash_from: Total
    forced_pass: Total
    contact_on: Total
    contact_wear: Few
    block_adds: Few
    block_green: Few


class CfrDamageRules(Record, frozen=True):
    """What damage takes off a value, the least it leaves, and how many of a kind retire a car."""

    drop: Change
    least: Mph
    retires_at: AtLeastOne


class CfrSlipRules(Record, frozen=True):
    """The spaces gained from `speed` on, and behind a leader who did `long_speed` (C10)."""

    speed: Mph
    spaces: Annotated[int, Meta(ge=0, le=3)]
    long_speed: Mph
    long_spaces: Annotated[int, Meta(ge=0, le=3)]


class CfrRuleset(Record, frozen=True):
    """The base game's numbers.

    Slowing beyond the last row of `braking` costs as that row. Cornering beyond the last row of
    `cornering` is a crash. `test_gain` is how far a test can take a car past a limit.
    """

    id: Id
    name: Name
    build: CfrBuildRules
    skill: CfrSkillRules
    rolls: CfrRollRules
    damage: CfrDamageRules
    test_gain: Change
    failed_start_loss: Change
    braking: Prices
    cornering: Prices
    line_bonus: Change
    slip: CfrSlipRules
    turns_per_lap: Annotated[int, Meta(ge=1, le=100)]
    default_speed: Mph


def prepare_ruleset(ruleset: CfrRuleset) -> CfrRuleset:
    for name, prices in (("braking", ruleset.braking), ("cornering", ruleset.cornering)):
        for row, price in enumerate(prices, 1):
            if price.by != row * MPH_PER_SPACE:
                raise BadContent(f"Row {row} of `{name}` must have `by` {row * MPH_PER_SPACE}.")
    if any(price.spin for price in ruleset.cornering):
        raise BadContent("Only a row of `braking` can have `spin`.")
    return ruleset


RULESET = ContentKind("ruleset", CfrRuleset, prepare_ruleset)
