"""The run to the flag (H11). Notations know nothing of the lap, so there they lift for nothing."""

from msgspec.structs import replace

from podium.domain.games.cfr import limits
from podium.domain.games.cfr.bills import bill_for
from podium.domain.games.cfr.historical.cards import SPENDING
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.routes import Route, free_routes, road_for
from podium.domain.games.cfr.track_document import MPH_PER_SPACE, Symbol
from podium.domain.games.cfr.view import CfrCar


def speed_to_the_flag(race: Race, car: CfrCar, symbol: Symbol | None, above: int) -> int | None:
    """The best speed, if it is `above` this one, that clears the race's last corner as planned."""
    if car.lap < race.laps - 1 or race.track.corners_left(car.progress, race.laps) > 1:
        return None
    road, free = road_for(race, car), limits.free_maximum(car)
    best = None
    for speed in range(
        above + MPH_PER_SPACE, limits.tested_maximum(car, race.rules) + 1, MPH_PER_SPACE
    ):
        clear = [
            route
            for route in free_routes(race, car, road, speed)
            if is_past_the_last_corner(race, route) and _is_as_planned(race, car, route, symbol)
        ]
        best = speed if clear else best
        # A car that reaches the flag without a test gains nothing by taking one.
        if speed >= free and any(route.lap >= race.laps for route in clear):
            break
    return best


def is_past_the_last_corner(race: Race, route: Route) -> bool:
    if route.lap >= race.laps:
        return True
    progress = route.lap * race.track.length + route.end.front
    return route.end.corner is None and not race.track.corners_left(progress, race.laps)


def _is_as_planned(race: Race, car: CfrCar, route: Route, symbol: Symbol | None) -> bool:
    bill, plan = bill_for(race, replace(car, speed=route.speed), route), SPENDING[symbol]
    left_to_spend = max(0, plan.wear + plan.chance - car.corner_paid.wear - car.corner_paid.roll)
    return not bill.crash and bill.wear + bill.chances <= left_to_spend
