"""Where a car can go: the cheapest route to each outcome (C1, C7, C9, C10, C11).

The default move is one of these routes, so which of two equal routes is kept is a rule.
"""

from collections.abc import Container
from typing import Any, NamedTuple

from podium.domain.games.cfr.actions import CfrMove
from podium.domain.games.cfr.prices import FREE, corner_costs
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.track import Space
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar

# This lists, in order, each corner that a route takes too fast, with its worst excess there.
Overs = tuple[tuple[str, int], ...]


class Route(NamedTuple):
    speed: int
    path: tuple[str, ...]
    end: Space
    lap: int
    on_line: bool
    # In a forced pass, this many spaces come before the occupied one.
    passes_after: int | None
    overs: Overs
    # Strain ranks routes by price. It grows with more corners, and much more with worse excesses.
    strain: int

    @property
    def slip(self) -> int:
        return max(0, len(self.path) - self.speed // MPH_PER_SPACE)


class Road(NamedTuple):
    """What a search needs to know beside the spaces. `covered` is the excess already paid for."""

    line_bonus: int
    laps: int
    taken: Container[str] = ()
    covered: tuple[str | None, int] = (None, 0)


def standing(space: Space, speed: int, lap: int, on_line: bool) -> Route:
    return Route(speed, (), space, lap, on_line, None, (), 0)


def extend(road: Road, routes: list[Route], steps: int, forcing: bool = False) -> list[Route]:
    """The cheapest route to each outcome `steps` further on, or to the finish."""
    bonus, laps, taken, covered = road
    finished = [route for route in routes if route.lap >= laps]
    # Simulations spend their time in this loop, so it uses plain tuples laid out like `Route`.
    layer: list[Any] = [route for route in routes if route.lap < laps]
    for left in range(steps - 1, -1, -1):
        best: dict[object, Any] = {}
        for speed, path, here, lap, on_line, passing, overs, strain in layer:
            for space in here.next:
                new_lap = lap + 1 if space.front < here.front else lap
                if new_lap >= laps:
                    done = (*path, space.id)
                    finished.append(Route(speed, done, space, laps, False, passing, overs, strain))
                    continue
                passes = passing
                if space.id in taken:
                    if not forcing or passing is not None or not left:
                        continue
                    passes = len(path)
                line, new_overs, new_strain, worst = False, overs, strain, 0
                if corner := space.corner:
                    line = space.line_from is here and (on_line or space.first_on_line)
                    over = speed - space.speed - bonus * line
                    worst = overs[-1][1] if overs and overs[-1][0] == corner else 0
                    if over > worst and (corner != covered[0] or over > covered[1]):
                        new_overs = (*(overs[:-1] if worst else overs), (corner, over))
                        new_strain += over * over - worst * worst
                        worst = over
                key = (space, new_lap, line, passes, left and worst)
                if key not in best or new_strain < best[key][7]:
                    onward = (*path, space.id)
                    best[key] = (speed, onward, space, new_lap, line, passes, new_overs, new_strain)
        layer = list(best.values())
    return [*map(Route._make, layer), *_cheapest_finishes(finished)]


def _cheapest_finishes(finished: list[Route]) -> list[Route]:
    """It makes no difference where a car crosses the line, but it does whether it forces a pass."""
    best: dict[int | None, Route] = {}
    for route in sorted(finished, key=lambda route: route.strain):
        best.setdefault(route.passes_after, route)
    return list(best.values())


def slip_allowed(race: Race, car: CfrCar, speed: int) -> int:
    """The most spaces that a car can gain by slipping at `speed`."""
    slip = race.rules.slip
    if speed >= slip.speed:
        ahead = race.space_of(car).next[0].id
        for leader in race.cars:
            if leader.began == ahead and leader.moved and leader.speed >= speed:
                return slip.long_spaces if leader.speed >= slip.long_speed else slip.spaces
    return 0


def road_for(race: Race, car: CfrCar) -> Road:
    covered = 0
    while car.corner and corner_costs(race.rules, car, car.corner, covered + MPH_PER_SPACE) == FREE:
        covered += MPH_PER_SPACE
    taken = {other.space for other in race.cars if other.space and other is not car}
    return Road(race.rules.line_bonus, race.laps, taken, (car.corner, covered))


def free_routes(race: Race, car: CfrCar, road: Road, speed: int) -> list[Route]:
    start = standing(race.space_of(car), speed, car.lap, car.on_line)
    if speed == 0:
        return [start] if any(space.id in road.taken for space in start.end.next) else []
    return extend(road, [start], speed // MPH_PER_SPACE)


def routes_at(race: Race, car: CfrCar, road: Road, speed: int) -> list[Route]:
    """Every outcome at one speed: free routes or else forced passes, and then their slips."""
    routes = free_routes(race, car, road, speed)
    if speed and not routes:
        start = standing(race.space_of(car), speed, car.lap, car.on_line)
        routes = extend(road, [start], speed // MPH_PER_SPACE, forcing=True)
    slipping = routes
    for _ in range(slip_allowed(race, car, speed)):
        slipping = extend(road, [route for route in slipping if route.lap < race.laps], 1)
        routes = routes + slipping
    return routes


def every_route(race: Race, car: CfrCar) -> list[Route]:
    road = road_for(race, car)
    speeds = range(car.speed, -1, -MPH_PER_SPACE)
    return [route for speed in speeds for route in routes_at(race, car, road, speed)]


def move_along(route: Route) -> CfrMove:
    return CfrMove(route.path, route.speed)
