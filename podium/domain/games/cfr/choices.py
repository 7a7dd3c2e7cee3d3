"""What each choice of a race costs, in figures and in words."""

from collections.abc import Sequence

from msgspec.structs import asdict

from podium.domain.games.cfr import actions as a
from podium.domain.games.cfr import limits, routes
from podium.domain.games.cfr.effects import CfrBill, CfrEffects, CfrOutlook
from podium.domain.games.cfr.moving import would_block
from podium.domain.games.cfr.quotes import Deed, Quoter, bill_of, roll_odds
from podium.domain.games.cfr.race import Race, RaceTurn, race_in_sight
from podium.domain.games.cfr.ruleset import FEWEST_POINTS
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import CfrCar
from podium.domain.matches.choices import counted, lane_name, plainly
from podium.domain.matches.game import ExplainedAction, Risk

_ROLLS = {
    "start_speed": "a start test",
    "acceleration": "an acceleration test",
    "top_speed": "a top speed test",
    "braking": "a brake test",
    "corner": "a roll for grip",
    "pass": "a forced pass",
}
# A plain failure is named by its roll's reason, and any other by its outcome.
_FAILURES = {
    "start_speed": "slow start",
    "acceleration": "engine damage",
    "top_speed": "engine damage",
    "braking": "brake damage",
    "pass": "held behind",
    "stalled": "stall",
    "spun": "spin",
    "crashed": "crash",
    "contact": "contact",
}
_FREE = CfrEffects(CfrBill())


def explain(turn: RaceTurn) -> Sequence[ExplainedAction]:
    race, actions = race_in_sight(turn), turn.legal_actions()
    car = race.cars[turn.seat]
    found: dict[a.Action, ExplainedAction] = {}
    if any(isinstance(action, a.CfrMove) for action in actions):
        quoter = Quoter(race, car)
        moves = (_move(race, car, quoter, route) for route in routes.every_route(race, car))
        found = {move.action: move for move in moves}
    elif plots := [action for action in actions if isinstance(action, a.CfrPlot)]:
        found = {plot.action: plot for plot in _plots(race, car, plots)}
    return [found.get(action) or _off_the_track(race, car, action) for action in actions]


def _plots(race: Race, car: CfrCar, plots: Sequence[a.CfrPlot]) -> list[ExplainedAction]:
    quoter, quotes = Quoter(race, car), {}
    ahead = quoter.landmark()
    for speed in {plot.speed for plot in plots}:
        beyond = limits.slowing_beyond(car, speed, speed)
        tests = () if beyond else limits.limits_passed(car, speed)
        deed = Deed(tuple(roll_odds(race.rules.rolls, test) for test in tests), beyond)
        outlook = quoter.after_plot(deed, speed)
        home = speed // MPH_PER_SPACE >= ahead.spaces and any(
            route.lap >= race.laps for route in quoter.open_routes(speed)
        )
        cost = quoter.bill(deed, finishes=home)
        quotes[speed] = CfrEffects(cost, home and not outlook.cost.crashes, outlook, ahead)
    return [
        _on_the_track(plot, f"Plot {plot.speed} mph{' and block' * plot.block}", quotes[plot.speed])
        for plot in plots
    ]


def _move(race: Race, car: CfrCar, quoter: Quoter, route: routes.Route) -> ExplainedAction:
    late = route.speed < car.speed
    deed = Deed(beyond=limits.slowing_beyond(car, car.speed, route.speed) if late else 0)
    if route.passes_after is not None:
        blocked = would_block(race, race.occupants()[route.path[route.passes_after]])
        passing = roll_odds(race.rules.rolls, "pass", race.rules.rolls.block_adds * blocked)
        deed = deed._replace(rolls=(passing,))
    home = route.lap >= race.laps
    cost = quoter.bill(deed, route.overs, home)
    effects = CfrEffects(cost, home and not cost.crashes, quoter.after_move(deed, route))
    way = _way(race, car, route)
    label = f"Brake late to {route.speed} mph and drive {way}" if late else f"Drive {way}"
    return _on_the_track(routes.move_along(route), label if route.path else "Stop here", effects)


def _way(race: Race, car: CfrCar, route: routes.Route) -> str:
    assert car.space is not None
    spaces, end = race.track.spaces, route.end
    lanes = max(2, 1 + max(space.lane for space in spaces.values() if space.front == end.front))
    rows = (end.row - spaces[car.space].row) % race.track.rows
    way = f"{counted(len(route.path), 'space')} to {lane_name(end.lane, lanes)}"
    way += f", {counted(rows, 'row')} on" * (rows != len(route.path))
    return way + ", with a slip" * bool(route.slip)


def _on_the_track(action: a.Action, label: str, effects: CfrEffects) -> ExplainedAction:
    outlook = effects.outlook
    assert outlook is not None
    note = _outlook_words(outlook) + " Takes the flag." * effects.finishes
    return ExplainedAction(action, label, note, _risk(outlook.cost), effects)


def _outlook_words(outlook: CfrOutlook) -> str:
    cost = _bill_words(outlook.cost)
    words = f"{cost[0].upper()}{cost[1:]}."
    if outlook.corners:
        worst, others = max(outlook.corners, key=lambda each: each.over), len(outlook.corners) - 1
        also = f", and {counted(others, 'more corner')}" * bool(others)
        words = f"{worst.over} too fast for {worst.name}{_when(worst.turn)}{also}: {cost}."
    if escape := outlook.escape:
        way = f"brake late to {escape.speed}" if escape.turn == 0 else f"plot {escape.speed} next"
        words += f" Or {way}: {_bill_words(escape.cost)}."
    return words


def _when(turn: int) -> str:
    return ("", " next turn")[turn] if turn < 2 else f" in {turn} turns"


def _bill_words(bill: CfrBill) -> str:
    if bill.crashes:
        return "a crash"
    parts = [f"{bill.wear} wear"] * bool(bill.wear)
    parts += [f"{_ROLLS[roll.reason]} ({roll.passes:.0%} safe)" for roll in bill.rolls]
    return " and ".join(parts + ["a spin"] * bill.spins) or "clear"


def _risk(bill: CfrBill) -> Risk:
    if bill.crashes or bill.spins or any(roll.reason == "corner" for roll in bill.rolls):
        return "danger"
    return "cost" if bill.wear or bill.rolls else "none"


def _off_the_track(race: Race, car: CfrCar, action: a.Action) -> ExplainedAction:
    skill = race.rules.skill
    match action:
        case a.CfrPay():
            return _payment(race, car, action)
        case a.CfrSetup():
            return _setup(race, action)
        case a.CfrBid(wear, points):
            worth = (wear or 0) * skill.half_points_per_wear
            worth += (points or 0) * skill.half_points_per_skill
            label = f"Bid {points} skill" if wear is None else f"Bid {wear} wear"
            note = f"Adds {worth / 2:g} to your bid for pole, and is spent whoever wins."
            effects = CfrEffects(CfrBill(wear or 0))
            return ExplainedAction(action, label, note, "cost" if worth else "none", effects)
        case a.CfrBreakRed():
            label = f"Change a red chip for {skill.green_per_red} green"
            return ExplainedAction(action, label, effects=_FREE)
    return plainly(action)


def _payment(race: Race, car: CfrCar, pay: a.CfrPay) -> ExplainedAction:
    assert race.due is not None
    spent = {"wear": pay.wear, "green": pay.green, "red": pay.red}
    chips = " and ".join(f"{count} {kind}" for kind, count in spent.items() if count)
    if not pay.roll:
        bill = CfrBill(pay.wear)
        label = f"Pay {chips or 'nothing'}"
        return ExplainedAction(pay, label, "Certain.", _risk(bill), CfrEffects(bill))
    rules, reason = race.rules, race.due.reason
    help_ = pay.green * rules.skill.green_takes_off + pay.red * rules.skill.red_takes_off
    roll = roll_odds(rules.rolls, reason, race.due.penalty - help_)
    damage = {"acceleration": car.engine_damage, "top_speed": car.engine_damage}
    damage["braking"] = car.brake_damage
    retires = reason in damage and damage[reason] + 1 >= rules.damage.retires_at
    note = f"{roll.passes:.0%} safe"
    for outcome, chance in roll.failures:
        failure = "retirement" if retires else _FAILURES[reason if outcome == "failed" else outcome]
        note += f", {chance:.0%} {failure}"
    bill = bill_of(pay.wear, [roll])
    label = f"Roll, with {chips}" if chips else "Roll"
    risk = "cost" if not roll.failures else "danger" if retires else _risk(bill)
    return ExplainedAction(pay, label, f"{note}.", risk, CfrEffects(bill))


def _setup(race: Race, setup: a.CfrSetup) -> ExplainedAction:
    """A legal set-up gives points to one attribute."""
    [(attribute, points)] = [item for item in asdict(setup).items() if item[1] is not None]
    table, level = race.rules.build, points - FEWEST_POINTS
    if attribute == "wear":
        bought = f"{table.wear_per_lap[level] * race.laps} wear"
    elif attribute == "skill":
        bought = f"{table.green_per_lap[level] * race.laps} green and {table.red[level]} red chips"
    else:
        name = attribute.replace("_", " ").capitalize()
        bought = f"{name} {getattr(table, attribute)[level]} mph"
    cost = counted(abs(points), "build point")
    note = f"Gives back {cost}." if points < 0 else f"Takes {cost}."
    return ExplainedAction(setup, bought, note, effects=_FREE)
