"""The route that a historical driver takes (H8). No audit depends on it, so it may improve."""

from podium.domain.games.cfr.actions import CfrMove, CfrPace
from podium.domain.games.cfr.bills import NO_BILL, Bill, bill_for
from podium.domain.games.cfr.historical.cards import SPENDING
from podium.domain.games.cfr.historical.flag import is_past_the_last_corner
from podium.domain.games.cfr.historical.instructions import instructions_of, passing_chips
from podium.domain.games.cfr.historical.pacing import target_speed
from podium.domain.games.cfr.race import Race, RaceTurn, race_in_sight
from podium.domain.games.cfr.routes import Route, move_along, road_for, routes_at
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar

# A driver would give this much to avoid each thing, where one unplanned wear is 10.
_WEAR, _SPACE_LOST, _CHIP, _FORCED_PASS, _BRAKE_TEST = 10, 4, 6, 8, 25
_SPIN, _RISK_OF_THE_END, _CRASH = 80, 200, 2000


def historical_bot(turn: RaceTurn, sees_the_flag: bool) -> CfrPace | CfrMove:
    """A driver that `sees_the_flag` will not lift after the last corner, whatever it reads."""
    car = turn.view.cars[turn.seat]
    if car.plotted is None:
        return CfrPace()
    return move_along(judge_route(race_in_sight(turn), car, sees_the_flag))


def judge_route(race: Race, car: CfrCar, sees_the_flag: bool) -> Route:
    road, will_force = road_for(race, car), passing_chips(race, car) is not None
    best: tuple[tuple[int, ...], Route] | None = None
    for speed in range(car.speed, -1, -MPH_PER_SPACE):
        lost = (car.speed - speed) // MPH_PER_SPACE * _SPACE_LOST
        if best and best[0][0] <= lost + _CHIP:
            break
        routes = [
            r for r in routes_at(race, car, road, speed) if will_force or r.passes_after is None
        ]
        least_strain = min((route.strain for route in routes), default=0)
        for route in routes:
            if route.slip and route.strain > least_strain:
                continue
            rank = _rank(race, car, route, lost, sees_the_flag)
            if best is None or rank < best[0]:
                best = rank, route
    assert best is not None
    return best[1]


def _rank(race: Race, car: CfrCar, route: Route, lost: int, sees_the_flag: bool) -> tuple[int, ...]:
    """The route with the least trouble wins, and then the furthest. Ties go to the racing line,
    next turn's speed, a slip and the stripes, in that order.
    """
    bill, end = bill_for(race, car, route), route.end
    trouble = lost if bill is NO_BILL else lost + _trouble(race, car, route, bill)
    if route.lap >= race.laps:
        return trouble, -route.lap
    assert car.historical is not None
    assert end.notation is not None
    symbol = car.historical.symbol
    if route.overs or end.corner or symbol not in end.notation.targets:
        symbol = None
    next_speed = target_speed(car, end.notation, symbol, route.speed)
    if sees_the_flag and is_past_the_last_corner(race, route):
        next_speed = max(car.top_speed, route.speed)
    trouble += max(0, route.speed - car.deceleration - next_speed) // MPH_PER_SPACE * _WEAR
    return (
        trouble,
        -route.lap,
        -end.row,
        -(end.starts_line or route.on_line),
        -min(next_speed, car.top_speed, route.speed + car.acceleration),
        -_lines_up_a_slip(race, route),
        route.strain,
        end.lanes_from_stripe,
    )


def _trouble(race: Race, car: CfrCar, route: Route, bill: Bill) -> int:
    if bill.crash:
        return _CRASH
    assert car.historical is not None
    plan = SPENDING[car.historical.symbol]
    intended = plan.wear + plan.chance if route.overs else 0
    trouble = max(0, bill.wear + bill.chances - intended) * _WEAR
    if route.speed < car.speed:
        trouble = max(trouble, _CHIP)
    unguarded = bill.chances - car.red - (plan.chance and not plan.red)
    trouble += max(0, unguarded) * _RISK_OF_THE_END + bill.spin * _SPIN
    braking = instructions_of(race, car).braking
    if bill.brake_test and not (
        (car.green and "green" in braking) or (car.red and "red" in braking)
    ):
        trouble += _RISK_OF_THE_END if car.brake_damage else _BRAKE_TEST
    return trouble + bill.forced_pass * _FORCED_PASS


def _lines_up_a_slip(race: Race, route: Route) -> bool:
    if route.speed < race.rules.slip.speed - MPH_PER_SPACE:
        return False
    ahead = route.end.next[0].id
    return any(car.space == ahead and car.status == "running" for car in race.cars)
