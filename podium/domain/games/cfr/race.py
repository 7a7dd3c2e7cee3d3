"""The state of a race."""

from typing import Any

from podium.domain.games.cfr.actions import Action, CfrOptions
from podium.domain.games.cfr.historical.cards import Cards, Phase
from podium.domain.games.cfr.ruleset import CfrRuleset
from podium.domain.games.cfr.track import Space, Track
from podium.domain.games.cfr.view import (
    CfrCar,
    CfrDue,
    CfrHistorical,
    CfrRun,
    CfrView,
    Reason,
    Secret,
    Stage,
)
from podium.domain.matches.game import Lineup, Turn
from podium.domain.matches.seats import Seat
from podium.domain.records import Record

RaceTurn = Turn[CfrOptions, Any, CfrView, Action]


class Race(Record, frozen=True):
    track: Track
    rules: CfrRuleset
    cards: Cards
    laps: int
    seats: tuple[Seat, ...]
    cars: tuple[CfrCar, ...]
    phase: Stage = "setup"
    turn: int = 0
    grid: tuple[int, ...] = ()
    order: tuple[int, ...] = ()
    run: CfrRun | None = None
    due: CfrDue | None = None
    secrets: tuple[Secret | None, ...] = ()
    # The revealed plots still call for these tests, which are settled in this order.
    tests: tuple[tuple[int, Reason], ...] = ()
    # These seats have conceded, in this order.
    conceded: tuple[int, ...] = ()

    def space_of(self, car: CfrCar) -> Space:
        assert car.space is not None
        return self.track.spaces[car.space]

    def occupants(self) -> dict[str, CfrCar]:
        return {car.space: car for car in self.cars if car.space is not None}

    def racing(self) -> list[CfrCar]:
        return [car for car in self.cars if car.out is None]

    def people(self) -> list[CfrCar]:
        """The cars still racing that people or ordinary bots drive."""
        return [car for car in self.cars if car.historical is None and car.out is None]

    def phase_of(self, driver: CfrHistorical) -> Phase:
        return self.cards.strategies[driver.strategy].phases[driver.phase - 1]


def empty_race(lineup: Lineup[CfrOptions]) -> Race:
    track, count = lineup.content["track"], len(lineup.seats)
    cars = tuple(CfrCar(seat=seat, progress=-track.length) for seat in range(count))
    rules, cards, laps = lineup.content["ruleset"], lineup.content["drivers"], lineup.options.laps
    return Race(track, rules, cards, laps, lineup.seats, cars, secrets=(None,) * count)


def race_in_sight(turn: RaceTurn) -> Race:
    """The race as far as a bot's view shows it, so that bots can consult the rules."""
    content, view = turn.setup.content, turn.view
    return Race(
        content["track"],
        content["ruleset"],
        content["drivers"],
        view.laps,
        turn.setup.seats,
        view.cars,
        view.phase,
        view.turn,
        view.grid,
        view.order,
        view.run,
        view.due,
    )
