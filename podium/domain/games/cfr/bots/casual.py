"""A steady driver: it spreads its wear evenly, and rolls no dice that it can avoid."""

from podium.domain.games.cfr import limits
from podium.domain.games.cfr.actions import Action, CfrBid, CfrPay, CfrPlot, CfrSetup
from podium.domain.games.cfr.bills import Bill, bill_for
from podium.domain.games.cfr.foresight import covered_after, is_safe
from podium.domain.games.cfr.plotting import legal_speeds
from podium.domain.games.cfr.prices import payments
from podium.domain.games.cfr.race import Race, RaceTurn, race_in_sight
from podium.domain.games.cfr.routes import Route, every_route, move_along, road_for
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar, CfrDue

BUILD = CfrSetup(acceleration=1, deceleration=0, top_speed=0, start_speed=0, wear=1, skill=0)
# The bot keeps this much wear back for traffic.
RESERVE = 2


def casual_bot(turn: RaceTurn) -> Action:
    race = race_in_sight(turn)
    car = race.cars[turn.seat]
    if race.due:
        return safest_payment(race, car, race.due)
    if race.phase == "move":
        return move_along(min(every_route(race, car), key=lambda r: _rank(race, car, r)))
    if race.phase == "plot":
        return CfrPlot(_speed(race, car))
    if race.phase == "bid":
        return CfrBid(wear=0, skill=turn.luck.below(car.green // 3 + 1))
    return affordable_build(race, BUILD)


def affordable_build(race: Race, build: CfrSetup) -> CfrSetup:
    """A bot's build costs 2 points. If the ruleset gives fewer, the bot takes a plain car."""
    return build if race.rules.build.points >= 2 else CfrSetup(0, 0, 0, 0, 0, 0)


def safest_payment(race: Race, car: CfrCar, due: CfrDue) -> CfrPay:
    """The bot pays in wear if it can. If it must roll, it adds all the chips that it may."""
    ways = payments(race.rules, car, due.costs)
    return min(ways, key=lambda way: (way.roll, -way.red, -way.green))


def _allowance(race: Race, car: CfrCar) -> int:
    """The excess that the car's share of wear buys in the next corner."""
    corners = race.track.corners_left(car.progress, race.laps)
    spare = car.wear - min(RESERVE, max(0, corners - 1))
    return MPH_PER_SPACE * min(2, max(0, round(spare / max(1, corners))))


def _speed(race: Race, car: CfrCar) -> int:
    space, covered = race.space_of(car), road_for(race, car).covered[1]
    speeds = [speed for speed in legal_speeds(race, car) if speed <= limits.free_maximum(car)]
    if not space.corner and not race.track.corners_left(car.progress, race.laps):
        return speeds[-1]
    allowance, bonus = _allowance(race, car), race.rules.line_bonus
    for speed in reversed(speeds):
        safe = is_safe(space, car.on_line, covered, speed, car.deceleration, allowance, bonus)
        if safe or speed <= limits.free_minimum(car) - MPH_PER_SPACE:
            return speed
    return speeds[0]


def _rank(race: Race, car: CfrCar, route: Route) -> tuple[Bill, int, int, int, bool, int]:
    bill, end = bill_for(race, car, route), route.end
    allowance = _allowance(race, car)
    covered = covered_after(route, *road_for(race, car).covered)
    slowest, bonus = route.speed - car.deceleration, race.rules.line_bonus
    next_allowance = 0 if route.overs else allowance
    in_control = route.lap >= race.laps or is_safe(
        end, route.on_line, covered, slowest, car.deceleration, next_allowance, bonus
    )
    planned = allowance // MPH_PER_SPACE if route.speed == car.speed else 0
    unplanned = bill._replace(wear=max(0, bill.wear - planned) + (not in_control))
    return unplanned, -route.lap, -end.row, bill.wear, not end.starts_line, end.lanes_from_stripe
