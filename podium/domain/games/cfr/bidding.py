"""The bids for pole, and the grid (C3, H2)."""

from collections.abc import Mapping

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrBid
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.entering import historical_bid
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.view import CfrCar
from podium.domain.refusals import IllegalAction

NO_BID = CfrBid(0, 0)


def _so_far(race: Race, seat: int) -> CfrBid:
    secret = race.secrets[seat]
    return secret if isinstance(secret, CfrBid) else CfrBid()


def legal_bids(race: Race, car: CfrCar) -> list[CfrBid]:
    if _so_far(race, car.seat).wear is None:
        return [CfrBid(wear=wear) for wear in range(car.wear + 1)]
    return [CfrBid(skill=skill) for skill in range(car.skill + 1)]


def choose_bid(flow: Flow, car: CfrCar, bid: CfrBid) -> None:
    before = _so_far(flow.race, car.seat)
    wear = before.wear if bid.wear is None else bid.wear
    if wear is None or (before.wear is not None and bid.skill is None):
        raise IllegalAction("C3", "Bid `wear` and then `skill`, or both at once; 0 is a bid.")
    if not (0 <= wear <= car.wear and 0 <= (bid.skill or 0) <= car.skill):
        raise IllegalAction("C3", f"Bid 0 to {car.wear} wear and 0 to {car.skill} skill.")
    flow.emit(e.CfrChosen(car.seat, CfrBid(wear, bid.skill)))


def form_grid(flow: Flow) -> None:
    people = [_spend_bid(flow, car) for car in flow.race.people()]
    drivers = [historical_bid(flow, car) for car in flow.race.racing() if car.historical]
    seats = _ranked(flow, {bid.seat: bid.half_points for bid in people + drivers})
    flow.emit(e.CfrGridFormed(tuple(seats), flow.race.track.document.grid[: len(seats)]))


def _spend_bid(flow: Flow, car: CfrCar) -> e.CfrBidPaid:
    """Skill is paid in green chips, breaking red ones only when those run out."""
    bid, worth = _so_far(flow.race, car.seat), flow.race.rules.skill
    wear, skill = bid.wear or 0, bid.skill or 0
    while flow.race.cars[car.seat].green < skill:
        flow.emit(e.CfrRedBroken(car.seat, worth.green_per_red))
    half_points = wear * worth.half_points_per_wear + skill * worth.half_points_per_skill
    paid = e.CfrBidPaid(car.seat, half_points, wear, skill, 0)
    flow.emit(paid)
    return paid


def _ranked(flow: Flow, totals: Mapping[int, int]) -> list[int]:
    """Seats rank by their totals, highest first. Those that tie roll as often as it takes."""
    seats = []
    for total in sorted(set(totals.values()), reverse=True):
        tied = sorted(seat for seat in totals if totals[seat] == total)
        if len(tied) > 1:
            rolls = [e.CfrTieRolled(seat, flow.two_dice()) for seat in tied]
            for roll in rolls:
                flow.emit(roll)
            tied = _ranked(flow, {roll.seat: sum(roll.dice) for roll in rolls})
        seats.extend(tied)
    return seats
