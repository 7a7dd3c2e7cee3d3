"""How a historical driver pays, by its symbol and its die-roll instructions (H4, H6, H7)."""

from podium.domain.games.cfr.actions import CfrPay
from podium.domain.games.cfr.historical.card_document import CfrInstructions
from podium.domain.games.cfr.historical.cards import SPENDING
from podium.domain.games.cfr.prices import Costs
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.view import NOTHING, CfrCar, CfrDue


def instructions_of(race: Race, car: CfrCar) -> CfrInstructions:
    assert car.historical is not None
    return race.phase_of(car.historical).instructions


def instructed_payment(race: Race, car: CfrCar, due: CfrDue) -> CfrPay:
    """A driver pays whatever falls due during a move as its cards instruct."""
    if due.reason == "pass":
        return CfrPay(roll=True, green=passing_chips(race, car) or 0)
    if due.reason == "braking":
        return braking_payment(race, car, due.costs) or wear_first(due.costs)
    assert due.space is not None
    return corner_payment(race, car, race.track.spaces[due.space].corner, due.costs)


def wear_first(costs: Costs) -> CfrPay:
    return CfrPay(costs[0].wear, costs[0].roll)


def passing_chips(race: Race, car: CfrCar) -> int | None:
    """The green chips to force a pass with; None if the driver would not try."""
    most = min(car.green, race.rules.skill.most_green_on_a_roll)
    return next((green for green in instructions_of(race, car).force_pass if green <= most), None)


def braking_payment(race: Race, car: CfrCar, costs: Costs) -> CfrPay | None:
    """The first braking instruction that fits one of `costs` and can be paid."""
    for way in instructions_of(race, car).braking:
        green, red = int(way == "green"), int(way == "red")
        for cost in costs:
            if cost.roll == (way != "wear") and green <= car.green and red <= car.red:
                return CfrPay(cost.wear, cost.roll, green, red)
    return None


def corner_payment(race: Race, car: CfrCar, corner: str | None, costs: Costs) -> CfrPay:
    """A driver first spends what its symbol planned. If that is too little and it hurried, it
    follows its "D" instruction. Failing both, it pays with wear first.
    """
    assert car.historical is not None
    plan = SPENDING[car.historical.symbol]
    paid = car.corner_paid if corner == car.corner else NOTHING
    may_roll = plan.chance and (car.red > 0 or not plan.red)

    def as_planned(most_wear: int) -> CfrPay | None:
        for cost in costs:
            if paid.wear + cost.wear <= most_wear and (may_roll or not cost.roll):
                return CfrPay(cost.wear, cost.roll, red=int(cost.roll and plan.red))
        return None

    if payment := as_planned(plan.wear):
        return payment
    for way in race.phase_of(car.historical).slowing if car.historical.hurried else ():
        if way == "wear" and (payment := as_planned(plan.wear + 1)):
            return payment
        if way == "red" and car.red and (cost := next((c for c in costs if c.roll), None)):
            return CfrPay(cost.wear, roll=True, red=1)
    cost = costs[0]
    return CfrPay(cost.wear, cost.roll, red=int(cost.roll and car.red > 0))
