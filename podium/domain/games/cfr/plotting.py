"""Plotting speeds, the tests that plots call for, and the order of moving (C4)."""

from collections.abc import Callable

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr import limits, paying, prices
from podium.domain.games.cfr.actions import CfrPlot
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar, CfrDue, Reason
from podium.domain.refusals import IllegalAction

# Of two cars, the one with the lower precedence moves first.
Precedence = Callable[[Race, CfrCar], tuple[int, ...]]


def legal_speeds(race: Race, car: CfrCar) -> list[int]:
    return [speed for speed in _within_reach(race, car) if _can_brake_to(race, car, speed)]


def _within_reach(race: Race, car: CfrCar) -> range:
    return range(MPH_PER_SPACE, limits.tested_maximum(car, race.rules) + 1, MPH_PER_SPACE)


def _can_brake_to(race: Race, car: CfrCar, speed: int) -> bool:
    beyond = limits.free_minimum(car) - speed
    if beyond <= 0:
        return True
    return bool(prices.affordable(prices.braking_costs(race.rules, car, beyond), car.wear))


def legal_plots(race: Race, car: CfrCar) -> list[CfrPlot]:
    blocking = (False, True) if car.green >= race.rules.rolls.block_green else (False,)
    speeds = legal_speeds(race, car)
    return [CfrPlot(speed, block) for block in blocking for speed in speeds]


def default_plot(race: Race, car: CfrCar) -> CfrPlot:
    wanted = race.rules.default_speed
    return CfrPlot(min(max(wanted, limits.free_minimum(car)), limits.free_maximum(car)))


def choose_plot(flow: Flow, car: CfrCar, plot: CfrPlot) -> None:
    race = flow.race
    if plot.speed not in _within_reach(race, car) or not _can_brake_to(race, car, plot.speed):
        speeds = ", ".join(map(str, legal_speeds(race, car)))
        raise IllegalAction("C4", f"Plot one of these speeds: {speeds}.")
    if plot.block and car.green < race.rules.rolls.block_green:
        raise IllegalAction("C9", "You do not have the green skill to block.")
    flow.emit(e.CfrChosen(car.seat, plot))


def reveal_plots(flow: Flow, precedence: Precedence) -> None:
    race, plots = flow.race, []
    for seat in race.grid:
        car, plot = race.cars[seat], race.secrets[seat]
        if isinstance(plot, CfrPlot) and car.out is None:
            tests: tuple[Reason, ...] = limits.limits_passed(car, plot.speed)
            if plot.speed < limits.free_minimum(car):
                tests = ("braking",)
            plots.append(e.CfrRevealedPlot(seat, plot.speed, plot.block, tests))
    if plots:
        flow.emit(e.CfrPlotsRevealed(tuple(plots)))
    else:
        fix_order(flow, precedence)


def take_test(flow: Flow, seat: int, reason: Reason) -> None:
    if reason == "braking":
        speed = flow.race.cars[seat].speed
        paying.charge_braking(flow, seat, speed, speed)
    else:
        paying.charge(flow, CfrDue(seat, reason, prices.A_ROLL))


def fix_order(flow: Flow, precedence: Precedence) -> None:
    """A person left standing by a start test does not move."""
    race = flow.race
    movers = [car for car in race.racing() if car.historical or car.speed]
    movers.sort(key=lambda car: precedence(race, car))
    flow.emit(e.CfrOrderFixed(tuple(car.seat for car in movers)))
