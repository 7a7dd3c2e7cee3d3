"""Historical drivers enter a race: who they are, their strategies and their bids (H1, H2)."""

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrOptions
from podium.domain.games.cfr.building import build_car
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.card_document import CfrBidCard, CfrDriverCard
from podium.domain.games.cfr.historical.cards import Cards, Strategy
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.view import CfrCar, CfrHistorical
from podium.domain.matches.chance import roll_die
from podium.domain.matches.game import Lineup
from podium.domain.matches.seats import HistoricalSeat
from podium.domain.refusals import Malformed


def check_lineup(lineup: Lineup[CfrOptions]) -> None:
    cards: Cards = lineup.content["drivers"]
    seats = [seat for seat in lineup.seats if isinstance(seat, HistoricalSeat)]
    named = [seat.driver for seat in seats if seat.driver is not None]
    for driver in named:
        if driver not in cards.drivers:
            detail = f"There is no driver {driver!r}. Choose from: {', '.join(cards.drivers)}."
            raise Malformed(detail, code="unknown_content")
        if named.count(driver) > 1:
            raise Malformed(f"The driver {driver!r} can take one seat only.")
    if len(seats) > (most := min(len(cards.drivers), cards.card_count)):
        raise Malformed(f"These drivers and strategy cards fill {most} historical seats at most.")
    if seats and not lineup.content["track"].annotated:
        raise Malformed("Historical drivers need a track that has `notations`.")


def seat_drivers(flow: Flow) -> None:
    race = flow.race
    seats = {n: seat for n, seat in enumerate(race.seats) if isinstance(seat, HistoricalSeat)}
    spare = sorted(race.cards.drivers.keys() - {seat.driver for seat in seats.values()})
    taken: set[str] = set()
    for number, seat in seats.items():
        card = race.cards.drivers[seat.driver or spare.pop(flow.chance.below(len(spare)))].card
        strategy = _preferred_strategy(race, card, taken)
        taken.add(strategy.card)
        c = race.track.document.start_c[race.laps - 1]
        driver = CfrHistorical(card.id, card.name, card.stars, strategy.id, c)
        flow.emit(e.CfrDriverSeated(number, driver))
        build_car(flow, number, card.build, card.cheats)


def _preferred_strategy(race: Race, driver: CfrDriverCard, taken: set[str]) -> Strategy:
    strategies = race.cards.strategies
    preferred = [strategies[wanted] for wanted in driver.strategies]
    if driver.reverse_at is not None and race.track.value(race.laps) >= driver.reverse_at:
        preferred.reverse()
    return next(s for s in (*preferred, *strategies.values()) if s.card not in taken)


def historical_bid(flow: Flow, car: CfrCar) -> e.CfrBidPaid:
    race, worth = flow.race, flow.race.rules.skill
    assert car.historical is not None
    driver, die = race.cards.drivers[car.historical.driver], roll_die(flow.chance)
    values = {"die": die, "laps": race.laps, "value": race.track.value(race.laps), "W": car.wear}
    wanted = max(0, int(2 * driver.bid_by_die[die - 1](values)))
    half_points = {
        "wear": worth.half_points_per_wear,
        "green": worth.half_points_per_skill,
        "red": worth.half_points_per_skill * worth.green_per_red,
    }
    spent = _chips_for(wanted, car, driver.card.bid, half_points)
    total = sum(spent[chips] * half_points[chips] for chips in spent) + driver.bonus_half_points
    paid = e.CfrBidPaid(car.seat, total, spent["wear"], spent["green"], spent["red"], die)
    flow.emit(paid)
    return paid


def _chips_for(
    owing: int, car: CfrCar, bid: CfrBidCard, half_points: dict[str, int]
) -> dict[str, int]:
    """A driver pays in the order on its card, and never more than it owes."""
    spent, too_large = dict.fromkeys(half_points, 0), []
    for source in bid.pay:
        chips = source.chips
        held = getattr(car, chips) - spent[chips]
        most = held if source.at_most is None else min(held, source.at_most)
        count = min(most, owing // half_points[chips])
        spent[chips] += count
        owing -= count * half_points[chips]
        if count < most:
            too_large.append(chips)
    # A remainder is settled with one larger chip, and green ones taken back as change.
    for chips in too_large if owing else ():
        change, odd = divmod(half_points[chips] - owing, half_points["green"])
        if not odd and change <= spent["green"]:
            return spent | {chips: spent[chips] + 1, "green": spent["green"] - change}
    return spent
