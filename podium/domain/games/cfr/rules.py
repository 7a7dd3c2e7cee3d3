"""The course of a race, from set-up to the last car home: rules 1, on which rules 2 build."""

from collections.abc import Sequence

from msgspec.structs import astuple

from podium.domain.games.cfr import actions as a
from podium.domain.games.cfr import bidding, building, moving, paying, plotting, prices, routes
from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.bills import cheapest_route
from podium.domain.games.cfr.evolution import evolve
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.cards import Tactic
from podium.domain.games.cfr.historical.entering import seat_drivers
from podium.domain.games.cfr.historical.pacing import Aim, read_notation, set_pace
from podium.domain.games.cfr.race import Race, empty_race
from podium.domain.games.cfr.view import CfrCar, CfrView
from podium.domain.matches.chance import Chance
from podium.domain.matches.game import NoFacts, Placing, Podium, Setup
from podium.domain.refusals import IllegalAction

_RULINGS = {
    a.CfrSetup: "C2",
    a.CfrBid: "C3",
    a.CfrPlot: "C4",
    a.CfrPay: "C5",
    a.CfrMove: "C1",
    a.CfrPace: "H8",
}


class FormulaRacing:
    evolve = staticmethod(evolve)

    def initial(self, setup: Setup[a.CfrOptions, NoFacts]) -> Race:
        return empty_race(setup)

    def start(self, state: Race, chance: Chance) -> Sequence[e.Event]:
        flow = Flow(state, chance)
        seat_drivers(flow)
        return self.carry_on(flow)

    def decide(self, state: Race, seat: int, action: a.Action, chance: Chance) -> Sequence[e.Event]:
        flow, car = Flow(state, chance), state.cars[seat]
        _check_kind(state, car, action)
        match action:
            case a.CfrPace():
                set_pace(flow, seat, self.take_aim)
            case a.CfrMove():
                moving.begin_move(flow, car, action)
            case a.CfrPlot():
                plotting.choose_plot(flow, car, action)
            case a.CfrPay() if state.due:
                paying.pay(flow, state.due, action)
            case a.CfrBreakRed():
                flow.emit(e.CfrRedBroken(seat, state.rules.skill.green_per_red))
            case a.CfrSetup():
                building.choose_setup(flow, seat, action)
            case a.CfrBid():
                bidding.choose_bid(flow, car, action)
        return self.carry_on(flow)

    def withdraw(self, state: Race, seat: int, chance: Chance) -> Sequence[e.Event]:
        flow = Flow(state, chance)
        if state.cars[seat].out is None:
            flow.emit(e.CfrLeftTrack(seat, "retired", "resigned"))
        return self.carry_on(flow)

    def to_act(self, state: Race) -> Sequence[int]:
        if state.due:
            return (state.due.seat,)
        return state.order[:1] if state.phase in ("move", "over") else _still_choosing(state)

    def legal_actions(self, state: Race, seat: int) -> Sequence[a.Action]:
        car = state.cars[seat]
        kind = _kind_awaited(state, car)
        breaking = [a.CfrBreakRed()] if car.red else []
        if state.due:
            return [*prices.payments(state.rules, car, state.due.costs), *breaking]
        if kind is a.CfrMove:
            return [routes.move_along(route) for route in routes.every_route(state, car)]
        if kind is a.CfrPlot:
            return [*plotting.legal_plots(state, car), *breaking]
        if kind is a.CfrSetup:
            return building.legal_setups(state, seat)
        return bidding.legal_bids(state, car) if kind is a.CfrBid else [a.CfrPace()]

    def default_action(self, state: Race, seat: int) -> a.Action:
        car = state.cars[seat]
        kind = _kind_awaited(state, car)
        if state.due:
            return prices.payments(state.rules, car, state.due.costs)[0]
        if kind is a.CfrMove:
            return routes.move_along(cheapest_route(state, car))
        if kind is a.CfrPlot:
            return plotting.default_plot(state, car)
        if kind is a.CfrSetup:
            return building.ALL_ZEROS
        return bidding.NO_BID if kind is a.CfrBid else a.CfrPace()

    def standings(self, state: Race) -> Podium:
        count = len(state.cars)
        ranked = enumerate(sorted(state.cars, key=lambda car: self.rank(state, car)), 1)
        return tuple(Placing(car.seat, place, count - place) for place, car in ranked)

    def view(self, state: Race, seat: int | None) -> CfrView:
        return CfrView(
            state.phase,
            state.turn,
            state.laps,
            state.cars,
            state.grid,
            state.order,
            state.run,
            state.due,
            None if seat is None else state.secrets[seat],
        )

    def redact(self, event: e.Event, seat: int | None) -> e.Event | None:
        if isinstance(event, e.CfrChosen) and event.seat != seat:
            return e.CfrChosen(event.seat, None)
        return event

    def precedence(self, race: Race, car: CfrCar) -> tuple[int, ...]:
        """The order of moving. A historical driver's `speed` is still last turn's."""
        return -car.progress, -car.speed, race.space_of(car).lanes_from_stripe

    def take_aim(self, race: Race, car: CfrCar, tactic: Tactic) -> Aim:
        row = race.space_of(car).row
        has_company = any(
            other is not car and other.status == "running" and race.space_of(other).row == row
            for other in race.cars
        )
        return read_notation(race, car, tactic, has_company)

    def rank(self, race: Race, car: CfrCar) -> tuple[int, ...]:
        """The lowest rank wins. Cars of equal rank stay in seat order."""
        out = len(race.cars) + 1 if car.out is None else car.out
        return (0, out) if car.status == "finished" else (1, -car.progress, -out)

    def carry_on(self, flow: Flow) -> list[e.Event]:
        """The race runs on until it needs somebody's decision."""
        while flow.race.due is None and flow.race.phase != "over":
            race = flow.race
            if race.run:
                moving.continue_move(flow, race.run)
            elif race.phase == "move":
                if race.order:
                    break
                _next_turn(flow)
            elif race.tests:
                plotting.take_test(flow, *race.tests[0])
            elif race.phase == "tests":
                plotting.fix_order(flow, self.precedence)
            elif _still_choosing(race):
                break
            else:
                _reveal(flow, self.precedence)
        return flow.events


def _kind_awaited(race: Race, car: CfrCar) -> type[a.Action]:
    if race.due:
        return a.CfrPay
    if race.phase == "move":
        return a.CfrPace if car.plotted is None else a.CfrMove
    if race.phase == "plot":
        return a.CfrPlot
    return a.CfrSetup if race.phase == "setup" else a.CfrBid


def _check_kind(race: Race, car: CfrCar, action: a.Action) -> None:
    kind = _kind_awaited(race, car)
    if isinstance(action, a.CfrBreakRed) and kind in (a.CfrPlot, a.CfrPay):
        if not car.red:
            raise IllegalAction("C2", "You have no red chip to break.")
    elif not isinstance(action, kind):
        raise IllegalAction(_RULINGS[kind], f"Your action now is `{kind.__struct_config__.tag}`.")


def _still_choosing(race: Race) -> list[int]:
    """The seats whose set-up, bid or plot is not complete."""
    return [
        car.seat
        for car in race.people()
        if (secret := race.secrets[car.seat]) is None or None in astuple(secret)
    ]


def _reveal(flow: Flow, precedence: plotting.Precedence) -> None:
    if flow.race.phase == "setup":
        building.reveal_setups(flow)
    elif flow.race.phase == "bid":
        bidding.form_grid(flow)
        _next_turn(flow)
    else:
        plotting.reveal_plots(flow, precedence)


def _next_turn(flow: Flow) -> None:
    race = flow.race
    if race.turn < race.rules.turns_per_lap * race.laps:
        flow.emit(e.CfrTurnBegan(race.turn + 1))
        return
    # A car that goes out later ranks higher. The last seat goes first, so that cars which are level
    # end up in seat order.
    for car in reversed(race.racing()):
        flow.emit(e.CfrLeftTrack(car.seat, "retired", "turn_limit"))
