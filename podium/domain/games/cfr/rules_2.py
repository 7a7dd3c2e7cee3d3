"""How rules 2 differ from rules 1."""

from collections.abc import Sequence

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.cards import Tactic
from podium.domain.games.cfr.historical.flag import speed_to_the_flag
from podium.domain.games.cfr.historical.intent import look_ahead
from podium.domain.games.cfr.historical.pacing import Aim, read_notation
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.rules import FormulaRacing
from podium.domain.games.cfr.view import CfrCar
from podium.domain.matches.chance import Chance


class FormulaRacing2(FormulaRacing):
    def withdraw(self, state: Race, seat: int, chance: Chance) -> Sequence[e.Event]:
        """A resignation that leaves only one seat ends the race (C12)."""
        flow = Flow(state, chance)
        if state.cars[seat].out is None:
            flow.emit(e.CfrLeftTrack(seat, "retired", "resigned"))
        flow.emit(e.CfrConceded(seat))
        left = [car.seat for car in state.cars if car.seat not in flow.race.conceded]
        if len(left) == 1 and flow.race.phase != "over":
            flow.emit(e.CfrRaceStopped(left[0]))
        return self.carry_on(flow)

    def rank(self, race: Race, car: CfrCar) -> tuple[int, ...]:
        """Those who resign rank last, the latest first (C12). The grid parts level cars (C11)."""
        if car.seat in race.conceded and car.status != "finished":
            return 2, -race.conceded.index(car.seat)
        return *super().rank(race, car), _place_on_grid(race, car)

    def precedence(self, race: Race, car: CfrCar) -> tuple[int, ...]:
        """A historical driver has no speed for this turn yet, so its row uses last turn's (C4)."""
        if race.turn == 1:
            return -car.progress, _place_on_grid(race, car)
        if any(other.historical and other.progress == car.progress for other in race.racing()):
            return -car.progress, -car.last_speed, race.space_of(car).lanes_from_stripe
        return super().precedence(race, car)

    def take_aim(self, race: Race, car: CfrCar, tactic: Tactic) -> Aim:
        """A driver races whoever began the turn alongside, and ignores what is past the flag."""
        symbol, hurried, target, _ = read_notation(race, car, tactic, _began_in_company(race, car))
        if faster := speed_to_the_flag(race, car, symbol, above=target):
            hurried, target = False, faster
        return Aim(symbol, hurried, target, look_ahead(race, car, tactic, symbol, target))


def _place_on_grid(race: Race, car: CfrCar) -> int:
    return race.grid.index(car.seat) if car.seat in race.grid else len(race.grid)


def _began_in_company(race: Race, car: CfrCar) -> bool:
    row = race.space_of(car).row
    return any(
        other is not car
        and other.began is not None
        and race.track.spaces[other.began].row == row
        and other.status in ("running", "finished")
        for other in race.cars
    )
