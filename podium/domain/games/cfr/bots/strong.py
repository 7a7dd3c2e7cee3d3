"""A driver that plans its speed and wear a few corners ahead, and spends skill on safe tests."""

from podium.domain.games.cfr import limits
from podium.domain.games.cfr.actions import Action, CfrBid, CfrPlot, CfrSetup
from podium.domain.games.cfr.bills import Bill, bill_for
from podium.domain.games.cfr.bots.casual import affordable_build, safest_payment
from podium.domain.games.cfr.bots.planning import SCARCE_WEAR, Plan
from podium.domain.games.cfr.foresight import covered_after
from podium.domain.games.cfr.plotting import legal_speeds
from podium.domain.games.cfr.race import Race, RaceTurn, race_in_sight
from podium.domain.games.cfr.routes import Route, move_along, road_for, routes_at
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar

BUILD = CfrSetup(acceleration=1, deceleration=0, top_speed=0, start_speed=0, wear=2, skill=-1)
GREEN_FOR_A_SAFE_TEST = 2
# These prices are in turns. That of wear holds when the car has one wear for each corner.
WEAR_PRICE = 0.16
TEST_PRICE = 0.18
SLIP_WORTH = 0.08
_FORCED_PASS, _BRAKE_TEST, _SPIN, _CHANCE, _CRASH = 0.4, 0.5, 2.0, 4.0, 200.0


def strong_bot(turn: RaceTurn) -> Action:
    race = race_in_sight(turn)
    car = race.cars[turn.seat]
    if race.due:
        return safest_payment(race, car, race.due)
    if race.phase == "move":
        return move_along(_route(race, car))
    if race.phase == "plot":
        return CfrPlot(_speed(race, car))
    if race.phase == "bid":
        return CfrBid(wear=0, skill=0)
    return affordable_build(race, BUILD)


def _plan(race: Race, car: CfrCar) -> Plan:
    """Wear costs more the less of it there is for each corner to come."""
    corners = race.track.corners_left(car.progress, race.laps)
    return Plan(race, car, min(1.0, WEAR_PRICE * (corners + 0.2) / (car.wear + 0.2)))


def _wear_after(car: CfrCar, spent: int) -> int:
    return max(0, car.wear - spent) if car.wear <= SCARCE_WEAR or spent >= car.wear else car.wear


def _safe_tests(car: CfrCar) -> int:
    return car.red + car.green // GREEN_FOR_A_SAFE_TEST


def _speed(race: Race, car: CfrCar) -> int:
    plan = _plan(race, car)
    place = race.space_of(car), car.on_line, road_for(race, car).covered[1]
    tests = 0 if car.engine_damage else _safe_tests(car)
    # Chips are worth nothing at the flag, so they get cheaper as it nears.
    laps_left = race.laps - car.progress / race.track.length
    test_price = TEST_PRICE * min(1.0, 0.3 + laps_left / max(1, tests))
    costs = {}
    for speed in reversed(legal_speeds(race, car)):
        passed = len(limits.limits_passed(car, speed))
        braking = max(0, limits.free_minimum(car) - speed) // MPH_PER_SPACE
        if passed <= tests and braking <= 2:
            cost = plan.moving(place, car.lap, _wear_after(car, braking), speed)
            cost += passed * test_price + braking * plan.wear_price
            costs[speed] = cost + _BRAKE_TEST * (braking > car.wear)
    return min(costs, key=lambda speed: (costs[speed], speed))


def _route(race: Race, car: CfrCar) -> Route:
    """Late braking is weighed only until a route with no danger in it is found."""
    plan, road = _plan(race, car), road_for(race, car)
    leaders = {other.space for other in race.cars if other.moved and other.status == "running"}
    costs: list[tuple[float, Route]] = []
    for speed in range(car.speed, -1, -MPH_PER_SPACE):
        settled = False
        for route in routes_at(race, car, road, speed):
            bill = bill_for(race, car, route)
            cost = bill.wear * plan.wear_price + _risk(car, bill)
            settled = settled or cost <= 2 * plan.wear_price
            if route.lap < race.laps:
                place = route.end, route.on_line, covered_after(route, *road.covered)
                cost += plan.stopped(place, route.lap, _wear_after(car, bill.wear), speed)
                cost -= SLIP_WORTH * (speed >= 100 and route.end.next[0].id in leaders)
            else:
                cost -= 1
            costs.append((cost + route.end.lanes_from_stripe / 1000, route))
        if settled and speed < car.speed:
            break
    return min(costs, key=lambda found: found[0])[1]


def _risk(car: CfrCar, bill: Bill) -> float:
    brake_test = _BRAKE_TEST * (1 if _safe_tests(car) else 2) * (1 + 5 * car.brake_damage)
    return (
        bill.crash * _CRASH
        + bill.spin * _SPIN
        + bill.chances * _CHANCE
        + bill.forced_pass * _FORCED_PASS
        + bill.brake_test * brake_test
    )
