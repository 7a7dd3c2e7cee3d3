"""Settling prices and tests, and what follows from each roll (C5 to C9)."""

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr import limits, prices
from podium.domain.games.cfr.actions import CfrPay
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.instructions import instructed_payment
from podium.domain.games.cfr.ruleset import CfrRollRules
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrDue, Reason
from podium.domain.refusals import IllegalAction


def charge(flow: Flow, due: CfrDue) -> None:
    """What is due is settled at once, unless a person has a choice to make."""
    car = flow.race.cars[due.seat]
    if car.historical:
        settle(flow, due, instructed_payment(flow.race, car, due))
    elif len(ways := prices.payments(flow.race.rules, car, due.costs)) == 1:
        settle(flow, due, ways[0])
    else:
        flow.emit(e.CfrAsked(due))


def pay(flow: Flow, due: CfrDue, payment: CfrPay) -> None:
    rules = flow.race.rules
    if payment not in prices.payments(rules, flow.race.cars[due.seat], due.costs):
        costs = ", or ".join(f"`wear` {c.wear}{' with `roll`' * c.roll}" for c in due.costs)
        chips = f"up to {rules.skill.most_green_on_a_roll} of your green chips, or one red"
        raise IllegalAction("C5", f"Pay {costs}. A roll may take {chips}.")
    settle(flow, due, payment)


def charge_braking(flow: Flow, seat: int, plotted: int, final: int) -> None:
    rules, car = flow.race.rules, flow.race.cars[seat]
    beyond = limits.slowing_beyond(car, plotted, final)
    costs = prices.braking_costs(rules, car, beyond)
    within_means = prices.affordable(costs, car.wear)
    if not within_means or prices.braking_price(rules, beyond).spin:
        flow.emit(e.CfrSkidded(seat))
    if not within_means:
        flow.emit(e.CfrPaid(seat, "braking", car.wear, False, 0, 0, None))
    else:
        charge(flow, CfrDue(seat, "braking", within_means))


def settle(flow: Flow, due: CfrDue, payment: CfrPay) -> None:
    seat, reason, rules = due.seat, due.reason, flow.race.rules
    wear, green, red = payment.wear, payment.green, payment.red
    flow.emit(e.CfrPaid(seat, reason, wear, payment.roll, green, red, due.space))
    # A historical driver's chip stands in for any roll but a forced pass (H4, H7).
    outright = flow.race.cars[seat].historical and (green or red) and reason != "pass"
    if not payment.roll or outright:
        return
    dice = flow.two_dice()
    help_ = green * rules.skill.green_takes_off + red * rules.skill.red_takes_off
    total = sum(dice) + due.penalty - help_
    outcome = outcome_of(rules.rolls, reason, total)
    flow.emit(e.CfrRolled(seat, reason, dice, total, outcome))
    if outcome != "passed":
        _suffer(flow, due, outcome)


def outcome_of(rolls: CfrRollRules, reason: Reason, total: int) -> e.Outcome:
    match reason:
        case "start_speed" if total > rolls.start:
            return "stalled" if total >= rolls.stall_from else "failed"
        case "acceleration" | "top_speed" if total > rolls.engine:
            return "failed"
        case "braking" if total > rolls.brake:
            return "failed"
        case "corner" if total > rolls.chance:
            return "crashed" if total >= rolls.crash_from else "spun"
        case "pass" if total > rolls.forced_pass:
            return "contact" if total == rolls.contact_on else "failed"
    return "passed"


def _suffer(flow: Flow, due: CfrDue, outcome: e.Outcome) -> None:
    match due.reason:
        case "start_speed":
            _fail_start(flow, due.seat, stalled=outcome == "stalled")
        case "acceleration" | "top_speed" as part:
            flow.emit(e.CfrHeldBack(due.seat, limits.free_maximum(flow.race.cars[due.seat])))
            _damage(flow, due.seat, part)
        case "braking":
            _fail_brakes(flow, due.seat)
        case "corner":
            assert due.space is not None
            lose_control(flow, due.seat, due.space, crashed=outcome == "crashed")
        case "pass":
            _fail_pass(flow, due, contact=outcome == "contact")


def _fail_start(flow: Flow, seat: int, stalled: bool) -> None:
    speed = limits.free_maximum(flow.race.cars[seat]) - flow.race.rules.failed_start_loss
    flow.emit(e.CfrHeldBack(seat, 0 if stalled else max(0, speed)))
    if stalled:
        flow.emit(e.CfrSpun(seat))


def _fail_brakes(flow: Flow, seat: int) -> None:
    wear = flow.race.rules.rolls.failed_brake_wear
    if flow.race.cars[seat].wear < wear:
        flow.emit(e.CfrSkidded(seat))
    _wear_down(flow, seat, wear)
    _damage(flow, seat, "deceleration")


def _fail_pass(flow: Flow, due: CfrDue, contact: bool) -> None:
    race = flow.race
    plotted = race.cars[due.seat].plotted
    assert race.run is not None
    assert due.space is not None
    assert plotted is not None
    if contact:
        for seat in (due.seat, race.occupants()[due.space].seat):
            _wear_down(flow, seat, race.rules.rolls.contact_wear)
    speed = race.run.driven * MPH_PER_SPACE
    flow.emit(e.CfrStoppedBehind(due.seat, speed))
    charge_braking(flow, due.seat, plotted, speed)


def _wear_down(flow: Flow, seat: int, wear: int) -> None:
    if lost := min(wear, flow.race.cars[seat].wear):
        flow.emit(e.CfrWorn(seat, lost))


def _damage(flow: Flow, seat: int, part: e.Part) -> None:
    rules, value = flow.race.rules.damage, getattr(flow.race.cars[seat], part)
    flow.emit(e.CfrDamaged(seat, part, min(value, max(rules.least, value - rules.drop))))
    car, brakes = flow.race.cars[seat], part == "deceleration"
    if (car.brake_damage if brakes else car.engine_damage) >= rules.retires_at:
        flow.emit(e.CfrLeftTrack(seat, "retired", "brakes" if brakes else "engine"))


def lose_control(flow: Flow, seat: int, space: str, crashed: bool) -> None:
    """A car spins or crashes in a corner space ahead, or just short of it if it is taken."""
    assert flow.race.run is not None
    drive(flow, seat, flow.race.run.ahead.index(space) + 1)
    flow.emit(e.CfrLeftTrack(seat, "crashed", "corner") if crashed else e.CfrSpun(seat))


def drive(flow: Flow, seat: int, steps: int) -> None:
    """The car moves `steps` along the route, or one fewer if it would stop on another car."""
    race, car = flow.race, flow.race.cars[seat]
    assert race.run is not None
    path = race.run.ahead[:steps]
    if race.run.may_pass and path and path[-1] in race.occupants() and steps < len(race.run.ahead):
        path = path[:-1]
    here, lap, on_line = race.space_of(car), car.lap, car.on_line
    for step in path:
        space = race.track.spaces[step]
        lap += space.front < here.front
        here, on_line = space, space.keeps_line(here, on_line)
    if path:
        flow.emit(e.CfrMoved(seat, path, lap, on_line))
