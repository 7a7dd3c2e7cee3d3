"""Which corner a historical driver has in mind, and what it means to spend there (H10)."""

from podium.domain.games.cfr.events import CfrIntent
from podium.domain.games.cfr.historical.cards import Tactic
from podium.domain.games.cfr.historical.pacing import open_symbols
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.routes import free_routes, road_for
from podium.domain.games.cfr.track_document import MPH_PER_SPACE, Symbol
from podium.domain.games.cfr.view import CfrCar


def look_ahead(
    race: Race, car: CfrCar, tactic: Tactic, symbol: Symbol | None, target: int
) -> CfrIntent:
    assert car.historical is not None
    track, here, strategy = race.track, race.space_of(car), car.historical.strategy
    if here.corner and symbol and _pays_on_the_way_out(race, car, target):
        return CfrIntent(strategy, here.corner, 0, symbol)
    if not track.corners_left(car.progress, race.laps):
        return CfrIntent(strategy, None, (race.laps - car.lap) * track.rows - here.row, None)
    entry = next((entry for entry in track.entries if entry.front > here.front), track.entries[0])
    rows = (entry.row - here.row) % track.rows or track.rows
    # Far from a corner no symbol buys speed, so the notation lists none. The tactic has the plan.
    if symbol is None and rows * MPH_PER_SPACE > target:
        symbol = next(open_symbols(race, car, tactic), None)
    return CfrIntent(strategy, entry.corner, rows, symbol)


def _pays_on_the_way_out(race: Race, car: CfrCar, speed: int) -> bool:
    """Whether every way out of the corner that the car is in costs something at this speed."""
    corner, empty_road = race.space_of(car).corner, road_for(race, car)._replace(taken=())
    return all(corner in dict(route.overs) for route in free_routes(race, car, empty_road, speed))
