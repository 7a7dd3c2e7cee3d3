"""The quickest way through the next stretch of an empty track, with a price on wear."""

from functools import lru_cache

from podium.domain.games.cfr.foresight import covered_after, excess_beyond, open_routes
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.track import Space
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar

HORIZON_ROWS = 32
# One decision may weigh this many routes, which bounds the bot's thinking time.
MOST_ROUTES = 20_000
# From each place, only this many of the fastest speeds that work are weighed.
SPEEDS_TRIED = 3
MOST_EXCESS = 40
# With more wear than this a plan hardly runs out within the horizon, and need not count it.
SCARCE_WEAR = 4
ROWS_A_TURN = 5.5
LONGEST_MOVE = 12
TURNS_PER_MPH = 0.003
HOPELESS = 50.0

# A place is a space, whether the car is on the racing line, and the excess of speed that it has
# paid for in this corner.
Place = tuple[Space, bool, int]


@lru_cache(maxsize=30_000)
def _moves_from(place: Place, speed: int, line_bonus: int) -> tuple[tuple[Place, int, int], ...]:
    """Each affordable route gives its end, how often it crosses the line, and its wear."""
    space, on_line, covered = place
    return tuple(
        (
            (route.end, route.on_line, covered_after(route, space.corner, covered)),
            route.lap,
            excess_beyond(route, space.corner, covered) // MPH_PER_SPACE,
        )
        for route in open_routes(space, on_line, speed, line_bonus)
        if all(over <= MOST_EXCESS for _, over in route.overs)
    )


class Plan:
    """Costs are in turns. `wear_price` is the turns that one wear must save to be worth it."""

    def __init__(self, race: Race, car: CfrCar, wear_price: float) -> None:
        self.wear_price = wear_price
        self._car = car
        self._rows = race.track.rows
        self._bonus = race.rules.line_bonus
        self._finish = race.laps * self._rows
        horizon = car.lap * self._rows + race.space_of(car).row + HORIZON_ROWS
        self._horizon = horizon if horizon + LONGEST_MOVE < self._finish else self._finish
        self._counts_wear = car.wear <= SCARCE_WEAR
        self._weighed = 0
        self._moves: dict[tuple[Place, int, int, int], float] = {}
        self._stops: dict[tuple[Place, int, int, int], float] = {}

    def moving(self, place: Place, lap: int, wear: int, speed: int) -> float:
        """The cost of the rest of the stretch, starting with a move at `speed`."""
        key = place, lap, wear, speed
        best = self._moves.get(key)
        if best is None:
            best = HOPELESS
            if self._weighed >= MOST_ROUTES:
                return best
            moves = _moves_from(place, speed, self._bonus)
            self._weighed += len(moves) + 1
            for end, crossings, spent in moves:
                if spent > wear:
                    continue
                if (lap + crossings) * self._rows >= self._finish:
                    # Of the cars that finish in one turn, whoever began it in front wins.
                    cost = (self._rows - place[0].row) / LONGEST_MOVE
                else:
                    left = wear - spent if self._counts_wear else wear
                    cost = 1 + self.stopped(end, lap + crossings, left, speed)
                cost += spent * self.wear_price
                if cost < best:
                    best = cost
            self._moves[key] = best
        return best

    def stopped(self, place: Place, lap: int, wear: int, last_speed: int) -> float:
        """The cost of the rest of the stretch, from the end of a move."""
        key = place, lap, wear, last_speed
        best = self._stops.get(key)
        if best is None:
            past_horizon = lap * self._rows + place[0].row - self._horizon
            if past_horizon >= 0:
                best = -past_horizon / ROWS_A_TURN - last_speed * TURNS_PER_MPH
            else:
                best = self._best_plot(place, lap, wear, last_speed)
            self._stops[key] = best
        return best

    def _best_plot(self, place: Place, lap: int, wear: int, last_speed: int) -> float:
        car = self._car
        reach = last_speed + car.acceleration if last_speed else car.start_speed
        fastest = min(reach, car.top_speed)
        slowest = max(MPH_PER_SPACE, min(last_speed - car.deceleration, fastest))
        best, tried = HOPELESS, 0
        for speed in range(fastest, slowest - 1, -MPH_PER_SPACE):
            if (cost := self.moving(place, lap, wear, speed)) < HOPELESS:
                best, tried = min(best, cost), tried + 1
                if tried == SPEEDS_TRIED:
                    return best
        if wear and slowest > MPH_PER_SPACE:
            braked = self.moving(place, lap, wear - self._counts_wear, slowest - MPH_PER_SPACE)
            best = min(best, braked + self.wear_price)
        return best
