"""A move: checking its route, then driving it from one thing to settle to the next."""

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr import paying, prices, routes
from podium.domain.games.cfr.actions import CfrMove
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.wheels import pass_wheels
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar, CfrDue, CfrRun
from podium.domain.refusals import IllegalAction


def begin_move(flow: Flow, car: CfrCar, move: CfrMove) -> None:
    path, finishes = _follow(flow.race, car, move.path)
    speed = _speed_of(car, move, finishes)
    slip = max(0, len(path) - speed // MPH_PER_SPACE)
    if slip and slip > routes.slip_allowed(flow.race, car, speed):
        allowed = len(path) - slip + routes.slip_allowed(flow.race, car, speed)
        rule = "C10" if slip <= flow.race.rules.slip.long_spaces else "C1"
        raise IllegalAction(rule, f"At {speed} mph your path can have {allowed} spaces at most.")
    _check_traffic(flow.race, car, path[:-1] if finishes else path, speed)
    flow.emit(e.CfrRouteChosen(car.seat, path, speed, slip))
    if speed < car.speed:
        paying.charge_braking(flow, car.seat, car.speed, speed)


def _follow(race: Race, car: CfrCar, path: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """The path as far as the finish, and whether it gets there."""
    here, lap = race.space_of(car), car.lap
    for count, step in enumerate(path, 1):
        space = race.track.spaces.get(step)
        if space is None or space not in here.next:
            choices = " or ".join(onward.id for onward in here.next)
            raise IllegalAction("C1", f"Step {count} leaves {here.id}, so it goes to {choices}.")
        lap += space.front < here.front
        if lap >= race.laps:
            return path[:count], True
        here = space
    return path, False


def _speed_of(car: CfrCar, move: CfrMove, finishes: bool) -> int:
    covered = car.speed if finishes else min(car.speed, len(move.path) * MPH_PER_SPACE)
    if move.speed is None:
        return covered
    if move.speed % MPH_PER_SPACE or not 0 <= move.speed <= car.speed:
        raise IllegalAction("C6", f"Move at {car.speed} mph, or brake by a multiple of 20.")
    if move.speed > covered:
        spaces = move.speed // MPH_PER_SPACE
        raise IllegalAction("C1", f"At {move.speed} mph your path needs {spaces} spaces.")
    return move.speed


def _check_traffic(race: Race, car: CfrCar, path: tuple[str, ...], speed: int) -> None:
    taken = {other.space for other in race.cars if other is not car}
    if speed == 0 and not any(space.id in taken for space in race.space_of(car).next):
        raise IllegalAction("C9", "You can stop dead only right behind another car.")
    if taken.isdisjoint(path):
        return
    met = [count for count, step in enumerate(path, 1) if step in taken]
    if met[-1] >= speed // MPH_PER_SPACE:
        rule = "C9" if met[-1] == speed // MPH_PER_SPACE else "C10"
        raise IllegalAction(rule, f"{path[met[-1] - 1]} is taken: end, and slip, on free spaces.")
    if len(met) > 1:
        raise IllegalAction("C9", "A move can force its way through one occupied space only.")
    if routes.free_routes(race, car, routes.road_for(race, car), speed):
        raise IllegalAction("C9", "There is a free route, so you cannot force a pass.")


def continue_move(flow: Flow, run: CfrRun) -> None:
    """The car drives to its next forced pass or corner price and is charged, or ends its move."""
    race, car = flow.race, flow.race.cars[run.seat]
    taken = () if run.may_pass else {other.space for other in race.cars if other is not car}
    here, lap, on_line = race.space_of(car), car.lap, car.on_line
    for before, step in enumerate(run.ahead):
        space = race.track.spaces[step]
        lap += space.front < here.front
        if lap >= race.laps:
            break
        if step in taken:
            paying.drive(flow, car.seat, before)
            _force_pass(flow, car.seat, step)
            return
        here, on_line = space, space.keeps_line(here, on_line)
        if space.corner and before >= run.paid_for:
            over = car.speed - space.speed - race.rules.line_bonus * on_line
            costs = prices.corner_costs(race.rules, car, space.corner, over)
            if costs != prices.FREE:
                paying.drive(flow, car.seat, before)
                _enter_too_fast(flow, car.seat, step, prices.affordable(costs, car.wear))
                return
    paying.drive(flow, car.seat, len(run.ahead))
    _end_move(flow, run)


def _enter_too_fast(flow: Flow, seat: int, space: str, costs: prices.Costs) -> None:
    if costs:
        paying.charge(flow, CfrDue(seat, "corner", costs, space))
    else:
        paying.lose_control(flow, seat, space, crashed=True)


def would_block(race: Race, car: CfrCar) -> bool:
    return car.blocks and car.status != "spun" and car.green >= race.rules.rolls.block_green


def _force_pass(flow: Flow, seat: int, space: str) -> None:
    rolls, other = flow.race.rules.rolls, flow.race.occupants()[space]
    blocked = would_block(flow.race, other)
    if blocked:
        flow.emit(e.CfrBlocked(other.seat, seat, rolls.block_green))
    paying.charge(flow, CfrDue(seat, "pass", prices.A_ROLL, space, rolls.block_adds * blocked))


def _end_move(flow: Flow, run: CfrRun) -> None:
    car = flow.race.cars[run.seat]
    if car.lap >= flow.race.laps:
        flow.emit(e.CfrLeftTrack(car.seat, "finished", "flag"))
        return
    if car.skidding:
        flow.emit(e.CfrSpun(car.seat))
    if car.historical:
        pass_wheels(flow, car, run.from_progress)
    flow.emit(e.CfrMoveEnded(car.seat))
