"""A historical driver sets its speed: tactic, symbol, target, and how near it gets (H3 to H7)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr import limits, paying, prices
from podium.domain.games.cfr.actions import CfrPay
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.cards import SPENDING, Tactic
from podium.domain.games.cfr.historical.instructions import braking_payment, instructions_of
from podium.domain.games.cfr.historical.wheels import third_of_race
from podium.domain.games.cfr.notations import Notation
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.track_document import MPH_PER_SPACE, Symbol
from podium.domain.games.cfr.view import CfrCar, CfrDue

Bill = list[tuple[CfrDue, CfrPay]]


class Aim(NamedTuple):
    """What a driver makes of its tactic and the track."""

    symbol: Symbol | None
    hurried: bool
    target: int
    intent: e.CfrIntent | None = None


def set_pace(flow: Flow, seat: int, take_aim: Callable[[Race, CfrCar, Tactic], Aim]) -> None:
    number = _reset_tactic(flow, seat)
    race, car = flow.race, flow.race.cars[seat]
    assert car.historical is not None
    phase, notation = car.historical.phase, _notation_for(race, car).id
    tactic = race.phase_of(car.historical).tactics[number - 1]
    symbol, hurried, target, intent = take_aim(race, car, tactic)
    speed, held_by = _aim_for(flow, car, target)
    flow.emit(
        e.CfrPaced(seat, phase, number, symbol, notation, hurried, target, speed, held_by, intent)
    )
    if speed == 0 and flow.race.cars[seat].out is None:
        flow.emit(e.CfrMoveEnded(seat))


def _reset_tactic(flow: Flow, seat: int) -> int:
    driver = flow.race.cars[seat].historical
    assert driver is not None
    if driver.tactic is not None:
        return driver.tactic
    dice, tactics = flow.two_dice(), flow.race.phase_of(driver).tactics
    number = next(n for n, tactic in enumerate(tactics, 1) if sum(dice) in tactic.rolls)
    flow.emit(e.CfrTacticRolled(seat, dice, number))
    return number


def _notation_for(race: Race, car: CfrCar) -> Notation:
    notation = race.space_of(car).notation
    assert notation is not None
    return notation


def read_notation(race: Race, car: CfrCar, tactic: Tactic, has_company: bool) -> Aim:
    """The first open symbol that the notation lists gives the target. Company may hurry it."""
    assert car.historical is not None
    notation, cheats = (
        _notation_for(race, car),
        race.cards.drivers[car.historical.driver].card.cheats,
    )
    symbol = next((s for s in open_symbols(race, car, tactic) if s in notation.targets), None)
    hurried = (
        has_company and notation.targets[symbol].hurry and (tactic.hurry or cheats.always_hurry)
    )
    target = target_speed(car, notation, symbol, car.last_speed) + MPH_PER_SPACE * hurried
    return Aim(symbol, hurried, target)


def open_symbols(race: Race, car: CfrCar, tactic: Tactic) -> Iterator[Symbol]:
    """The tactic's symbols that count, and that the car can pay."""
    assert car.historical is not None
    third = third_of_race(race, car.progress)
    values = {"W": car.wear, "c": car.historical.c, "laps": race.laps, "third": third}
    for symbol, condition in tactic.symbols:
        plan = SPENDING[symbol]
        payable = plan.wear <= car.wear and plan.red <= car.red
        if payable and (condition is None or condition(values)):
            yield symbol


def target_speed(car: CfrCar, notation: Notation, symbol: Symbol | None, last_speed: int) -> int:
    values = {"D": car.deceleration, "A": car.acceleration, "T": car.top_speed, "S": last_speed}
    return notation.targets[symbol].speed(values)


def _aim_for(flow: Flow, car: CfrCar, target: int) -> tuple[int, e.Shortfall | None]:
    """The speed that the car gets, and what kept it from the target."""
    held_by: e.Shortfall | None
    if target > limits.free_maximum(car):
        speed, bill = _speeding_up(flow.race, car, target)
        held_by = limits.limits_passed(car, speed + MPH_PER_SPACE)[-1] if speed < target else None
    elif target < limits.free_minimum(car):
        speed, bill = _slowing_down(flow.race, car, target)
        held_by = "deceleration" if speed > target else None
    else:
        return target, None
    for due, payment in bill:
        paying.settle(flow, due, payment)
        after = flow.race.cars[car.seat]
        if after.plotted is not None or after.out is not None:
            return after.speed, "failed_test"
    return speed, held_by


def _speeding_up(race: Race, car: CfrCar, target: int) -> tuple[int, Bill]:
    instructions = instructions_of(race, car)
    speed = min(target, limits.tested_maximum(car, race.rules))
    passed = limits.limits_passed(car, speed)
    if len(passed) == 1 or instructions.exceed_both:
        for way in instructions.exceed:
            if way == "test" or car.green >= len(passed):
                payment = CfrPay(roll=True, green=int(way == "green"))
                return speed, [
                    (CfrDue(car.seat, limit, prices.A_ROLL), payment) for limit in passed
                ]
    return limits.free_maximum(car), []


def _slowing_down(race: Race, car: CfrCar, target: int) -> tuple[int, Bill]:
    """The car brakes as near to the target as an instruction can pay for, but never into a spin."""
    free = limits.free_minimum(car)
    for speed in range(target, free, MPH_PER_SPACE):
        costs = prices.affordable(prices.braking_costs(race.rules, car, free - speed), car.wear)
        payment = braking_payment(race, car, costs)
        if payment and not prices.braking_price(race.rules, free - speed).spin:
            return speed, [(CfrDue(car.seat, "braking", costs), payment)]
    return free, []
