"""How each event changes a race. Nothing here consults a rule or rolls a die."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.ruleset import CfrCost
from podium.domain.games.cfr.view import NOTHING, CfrCar, CfrRun


def evolve(race: Race, event: e.Event) -> Race:
    return _EFFECTS[type(event)](race, event)


def _put(race: Race, car: CfrCar) -> tuple[CfrCar, ...]:
    cars = list(race.cars)
    cars[car.seat] = car
    return tuple(cars)


def _change(race: Race, seat: int, **changes: object) -> Race:
    return replace(race, cars=_put(race, replace(race.cars[seat], **changes)))


def _spend(race: Race, seat: int, wear: int = 0, green: int = 0, red: int = 0) -> Race:
    car = race.cars[seat]
    green, red = car.green - green, car.red - red
    skill = green + red * race.rules.skill.green_per_red
    return _change(race, seat, wear=car.wear - wear, green=green, red=red, skill=skill)


def _drive(race: Race, seat: int, **changes: object) -> Race:
    driver = race.cars[seat].historical
    assert driver is not None
    return _change(race, seat, historical=replace(driver, **changes))


def _drop_tests(race: Race, seat: int) -> Race:
    return replace(race, tests=tuple(test for test in race.tests if test[0] != seat))


def _forget_secrets(race: Race) -> Race:
    return replace(race, secrets=(None,) * len(race.cars))


def _chosen(race: Race, event: e.CfrChosen) -> Race:
    secrets = list(race.secrets)
    secrets[event.seat] = event.secret
    return replace(race, secrets=tuple(secrets))


def _car_built(race: Race, event: e.CfrCarBuilt) -> Race:
    return _change(
        _spend(race, event.seat, -event.wear, -event.green, -event.red),
        event.seat,
        acceleration=event.acceleration,
        deceleration=event.deceleration,
        top_speed=event.top_speed,
        start_speed=event.start_speed,
    )


def _grid_formed(race: Race, event: e.CfrGridFormed) -> Race:
    for seat, space in zip(event.seats, event.spaces, strict=True):
        progress = race.track.spaces[space].front - race.track.length
        race = _change(race, seat, space=space, last_space=space, progress=progress)
    return replace(race, grid=event.seats)


def _turn_began(race: Race, event: e.CfrTurnBegan) -> Race:
    cars = tuple(
        replace(
            car,
            began=car.space,
            last_speed=car.speed,
            plotted=None,
            # We note this now, because the phase that a wheel brings begins only next turn (H9).
            blocks=race.phase_of(car.historical).instructions.block if car.historical else False,
            moved=False,
            braking_paid=NOTHING,
        )
        for car in race.cars
    )
    return replace(_forget_secrets(race), phase="plot", turn=event.turn, cars=cars)


def _plots_revealed(race: Race, event: e.CfrPlotsRevealed) -> Race:
    for plot in event.plots:
        speed = plot.speed
        race = _change(
            race, plot.seat, speed=speed, plotted=speed, blocks=plot.block, status="running"
        )
    tests = tuple((plot.seat, test) for plot in event.plots for test in plot.tests)
    return replace(_forget_secrets(race), phase="tests", tests=tests)


def _paid(race: Race, event: e.CfrPaid) -> Race:
    car, run = race.cars[event.seat], race.run
    race = _spend(race, car.seat, event.wear, event.green, event.red)
    if event.reason == "braking":
        race = _change(race, car.seat, braking_paid=_added(car.braking_paid, event))
    elif run and event.reason == "pass":
        run = replace(run, may_pass=True)
    elif run and event.space:
        corner = race.track.spaces[event.space].corner
        before = car.corner_paid if corner == car.corner else NOTHING
        race = _change(race, car.seat, corner=corner, corner_paid=_added(before, event))
        run = replace(run, paid_for=run.ahead.index(event.space) + 1)
    return replace(race, due=None, run=run, tests=race.tests[1:])


def _added(before: CfrCost, event: e.CfrPaid) -> CfrCost:
    return CfrCost(before.wear + event.wear, before.roll or event.roll)


def _held_back(race: Race, event: e.CfrHeldBack) -> Race:
    race = _drop_tests(race, event.seat)
    return _change(race, event.seat, speed=event.speed, plotted=event.speed)


def _damaged(race: Race, event: e.CfrDamaged) -> Race:
    tally = "brake_damage" if event.part == "deceleration" else "engine_damage"
    count = getattr(race.cars[event.seat], tally) + 1
    return _change(race, event.seat, **{event.part: event.value, tally: count})


def _route_chosen(race: Race, event: e.CfrRouteChosen) -> Race:
    car = race.cars[event.seat]
    cars = race.cars if car.speed == event.speed else _put(race, replace(car, speed=event.speed))
    return replace(race, cars=cars, run=CfrRun(car.seat, event.path, car.progress))


def _moved(race: Race, event: e.CfrMoved) -> Race:
    car, run, spaces = race.cars[event.seat], race.run, race.track.spaces
    assert run is not None
    end, steps = event.path[-1], len(event.path)
    car = replace(
        car,
        space=end,
        last_space=end,
        lap=event.lap,
        on_line=event.on_line,
        progress=event.lap * race.track.length + spaces[end].front,
    )
    if car.corner is not None and spaces[end].corner != car.corner:
        car = replace(car, corner=None, corner_paid=NOTHING)
    paid_for = max(0, run.paid_for - steps)
    run = replace(run, ahead=run.ahead[steps:], driven=run.driven + steps, paid_for=paid_for)
    return replace(race, cars=_put(race, car), run=run)


def _stopped_behind(race: Race, event: e.CfrStoppedBehind) -> Race:
    assert race.run is not None
    return replace(_change(race, event.seat, speed=event.speed), run=replace(race.run, ahead=()))


def _spun(race: Race, event: e.CfrSpun) -> Race:
    race = _change(race, event.seat, status="spun", speed=0, skidding=False)
    return replace(race, run=replace(race.run, ahead=())) if race.run else race


def _move_ended(race: Race, event: e.CfrMoveEnded) -> Race:
    cars = _put(race, replace(race.cars[event.seat], moved=True))
    return replace(race, cars=cars, order=race.order[1:], run=None)


def _left_track(race: Race, event: e.CfrLeftTrack) -> Race:
    car, run, due = race.cars[event.seat], race.run, race.due
    finished = event.status == "finished"
    out = len(race.cars) - len(race.racing()) + 1
    race = _change(
        _drop_tests(race, car.seat),
        car.seat,
        status=event.status,
        space=None,
        out=out,
        speed=car.speed if finished else 0,
        moved=car.moved or finished,
        skidding=False,
    )
    nothing_to_pass = due is not None and due.reason == "pass" and due.space == car.space
    return replace(
        race,
        phase="over" if out == len(race.cars) else race.phase,
        order=tuple(seat for seat in race.order if seat != car.seat),
        run=None if run and run.seat == car.seat else run,
        due=None if nothing_to_pass or (due and due.seat == car.seat) else due,
    )


def _race_stopped(race: Race, event: e.CfrRaceStopped) -> Race:
    return replace(_forget_secrets(race), phase="over", order=(), run=None, due=None, tests=())


def _paced(race: Race, event: e.CfrPaced) -> Race:
    car = race.cars[event.seat]
    assert car.historical is not None
    driver = replace(car.historical, symbol=event.symbol, hurried=event.hurried)
    status = "running" if car.status == "spun" and event.speed else car.status
    car = replace(car, speed=event.speed, plotted=event.speed, historical=driver, status=status)
    return replace(race, cars=_put(race, car))


_EFFECTS: dict[type[e.Event], Callable[[Race, Any], Race]] = {
    e.CfrDriverSeated: lambda race, event: _change(race, event.seat, historical=event.historical),
    e.CfrChosen: _chosen,
    e.CfrCarBuilt: _car_built,
    e.CfrBiddingOpened: lambda race, event: replace(_forget_secrets(race), phase="bid"),
    e.CfrBidPaid: lambda race, event: _spend(race, event.seat, event.wear, event.green, event.red),
    e.CfrTieRolled: lambda race, event: race,
    e.CfrGridFormed: _grid_formed,
    e.CfrTurnBegan: _turn_began,
    e.CfrPlotsRevealed: _plots_revealed,
    e.CfrOrderFixed: lambda race, event: replace(race, phase="move", order=event.seats),
    e.CfrRedBroken: lambda race, event: _spend(race, event.seat, green=-event.green, red=1),
    e.CfrAsked: lambda race, event: replace(race, due=event.due),
    e.CfrPaid: _paid,
    e.CfrRolled: lambda race, event: race,
    e.CfrHeldBack: _held_back,
    e.CfrDamaged: _damaged,
    e.CfrWorn: lambda race, event: _spend(race, event.seat, wear=event.wear),
    e.CfrSkidded: lambda race, event: _change(race, event.seat, skidding=True),
    e.CfrRouteChosen: _route_chosen,
    e.CfrMoved: _moved,
    e.CfrBlocked: lambda race, event: _spend(race, event.seat, green=event.green),
    e.CfrStoppedBehind: _stopped_behind,
    e.CfrSpun: _spun,
    e.CfrMoveEnded: _move_ended,
    e.CfrLeftTrack: _left_track,
    e.CfrConceded: lambda race, event: replace(race, conceded=(*race.conceded, event.seat)),
    e.CfrRaceStopped: _race_stopped,
    e.CfrTacticRolled: lambda race, event: _drive(race, event.seat, tactic=event.tactic),
    e.CfrPaced: _paced,
    e.CfrWheelPassed: lambda race, event: _drive(
        race, event.seat, tactic=None, c=event.c, phase=event.phase
    ),
}
