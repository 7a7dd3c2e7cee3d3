"""What a route would cost a car that pays with wear first."""

from typing import NamedTuple

from podium.domain.games.cfr import limits, prices
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.routes import Route, every_route
from podium.domain.games.cfr.view import CfrCar


class Bill(NamedTuple):
    """The worst kind of cost is the first field, so the smaller of two bills is the cheaper."""

    crash: bool = False
    spin: bool = False
    chances: int = 0
    forced_pass: bool = False
    brake_test: bool = False
    wear: int = 0


NO_BILL = Bill()


def bill_for(race: Race, car: CfrCar, route: Route) -> Bill:
    beyond = limits.slowing_beyond(car, car.speed, route.speed) if route.speed < car.speed else 0
    forced_pass = route.passes_after is not None
    if not (beyond or route.overs or forced_pass):
        return NO_BILL
    wear, chances, spin, brake_test = 0, 0, False, False
    if beyond:
        costs = prices.affordable(prices.braking_costs(race.rules, car, beyond), car.wear)
        spin = not costs or prices.braking_price(race.rules, beyond).spin
        wear, brake_test = (costs[0].wear, costs[0].roll) if costs else (car.wear, False)
    for corner, over in route.overs:
        costs = prices.affordable(
            prices.corner_costs(race.rules, car, corner, over), car.wear - wear
        )
        if not costs:
            return Bill(True, spin, chances, forced_pass, brake_test, wear)
        wear, chances = wear + costs[0].wear, chances + costs[0].roll
    return Bill(False, spin, chances, forced_pass, brake_test, wear)


def cheapest_route(race: Race, car: CfrCar) -> Route:
    """This is the default move. Of routes that cost the same, it takes the furthest."""

    def rank(route: Route) -> tuple[Bill, int, int, int]:
        bill = bill_for(race, car, route)
        return bill, -route.lap, -route.end.front, route.end.lanes_from_stripe

    return min(every_route(race, car), key=rank)
