import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrBid, CfrSetup
from podium.domain.games.cfr.edition import EDITION
from podium.domain.matches.game import Persona
from podium.domain.matches.seats import HistoricalSeat
from podium.domain.refusals import Malformed
from tests.support.cfr import PERSON, Bench, cards, driver, notation, only, strategy, track

ON = track(notation=notation(60))
PLANS = {
    "card-b": [strategy("first"), strategy("twin")],
    "card-c": [strategy("second")],
    "card-d": [strategy("third")],
    "card-e": [strategy("spare")],
    "card-a": [strategy("lowest"), strategy("lowest-twin")],
}
LIKES = ("first", "second", "third")


def strategies_of(drivers, on=ON, laps=3):
    seats = [HistoricalSeat(card["id"]) for card in drivers]
    bench = Bench([*seats, PERSON], on, laps, cards(drivers, **PLANS))
    return [seated.historical.strategy for seated in only(e.CfrDriverSeated, bench.start())]


def test_h1_drivers_take_their_first_free_strategy_and_else_the_lowest_card():
    drivers = [driver(f"d{n}", LIKES) for n in range(4)]
    assert strategies_of(drivers) == ["first", "second", "third", "lowest"]


def test_h1_taking_one_strategy_takes_its_whole_card():
    drivers = [driver("one", LIKES), driver("two", ("twin", "third", "second"))]
    assert strategies_of(drivers) == ["first", "third"]


@pytest.mark.parametrize(
    ("value", "laps", "chosen"),
    [
        ("zero", 5, "first"),
        ("half", 2, "first"),
        ("half", 3, "third"),
        ("laps", 1, "first"),
        ("laps", 2, "third"),
    ],
)
def test_h1_preferences_reverse_from_a_track_value(value, laps, chosen):
    assert strategies_of([driver("one", LIKES, reverse_at=2)], ON | {"value": value}, laps) == [
        chosen
    ]


def test_h1_a_driver_has_its_cards_car_and_cheats():
    card = driver(build={"top_speed": 2}, cheats={"wear_per_lap": 1, "green_per_lap": 2, "red": 1})
    bench = Bench([HistoricalSeat(), PERSON], ON, deck=cards([card]))
    bench.start(dice=[1])
    assert (bench[0].top_speed, bench[0].wear, bench[0].green, bench[0].red) == (200, 21, 15, 2)
    assert [EDITION.persona(bench.race, seat) for seat in (0, 1)] == [Persona("ace", "Ace"), None]


def test_h1_chance_picks_among_the_drivers_that_nobody_named():
    deck = cards([driver(name, LIKES) for name in ("a", "b", "c")], **PLANS)
    bench = Bench([HistoricalSeat(), HistoricalSeat("b"), HistoricalSeat(), PERSON], ON, deck=deck)
    bench.start(dice=[2, 1])
    assert [bench[seat].historical.driver for seat in range(3)] == ["c", "b", "a"]


@pytest.mark.parametrize(
    ("names", "on", "message"),
    [
        (["nobody"], ON, "no driver 'nobody'. Choose from: ace"),
        (["ace", "ace"], ON, "one seat only"),
        ([None, None], ON, "1 historical seats at most"),
        ([None], track(), "need a track that has `notations`"),
    ],
)
def test_h1_a_lineup_that_cannot_be_filled_is_refused(names, on, message):
    with pytest.raises(Malformed, match=message):
        EDITION.check_lineup(Bench([HistoricalSeat(name) for name in names], on).setup)


def bid_of(die=1, pay=("wear",), **bid):
    sources = [
        {"chips": s} if isinstance(s, str) else {"chips": s[0], "at_most": s[1]} for s in pay
    ]
    card = driver(build={"skill": 1}, bid={"pay": sources, **bid})
    bench = Bench([HistoricalSeat("ace")], ON | {"value": "half"}, deck=cards([card]))
    (paid,) = only(e.CfrBidPaid, bench.start(dice=[die]))
    assert (bench[0].wear, bench[0].green, bench[0].red) == (
        18 - paid.wear,
        12 - paid.green,
        2 - paid.red,
    )
    return paid.half_points, paid.wear, paid.green, paid.red


def test_h1_a_bid_is_a_formula_or_is_looked_up_by_the_die():
    assert bid_of(4, formula="die + laps + value") == (18, 9, 0, 0)
    assert bid_of(2, by_die=["0", "W/6", "0", "0", "0", "0"]) == (6, 3, 0, 0)
    assert bid_of(formula="1 - laps") == (0, 0, 0, 0)


def test_h1_a_bid_is_paid_in_the_cards_order():
    assert bid_of(formula="10", pay=["green", ("red", 1), "wear"]) == (20, 3, 11, 1)
    assert bid_of(formula="2", pay=["red", "green"]) == (4, 0, 1, 1)


@pytest.mark.parametrize(
    ("pay", "paid"),
    [
        ([("green", 3), "wear"], (4, 1, 2, 0)),
        ([("green", 3), ("red", 1), "wear"], (4, 0, 1, 1)),
        ([("green", 3), ("red", 0), "wear"], (4, 1, 2, 0)),
        ([("green", 3), ("wear", 0)], (3, 0, 3, 0)),
        (["red", "wear"], (3, 0, 0, 1)),
    ],
)
def test_h2_an_odd_half_point_is_paid_with_a_larger_chip_if_green_makes_the_change(pay, paid):
    assert bid_of(formula="2", pay=pay) == paid


def test_h1_a_bonus_costs_nothing():
    assert bid_of(formula="1", bonus=2) == (6, 1, 0, 0)


def test_h2_a_bid_is_capped_at_what_the_driver_can_pay():
    assert bid_of(formula="99", pay=["green"]) == (12, 0, 12, 0)


def test_h2_people_bid_before_historical_bids_are_rolled():
    card = driver(bid={"formula": "die", "pay": [{"chips": "wear"}]})
    bench = Bench([HistoricalSeat("ace"), PERSON], ON, deck=cards([card]))
    bench.start()
    bench.do(CfrSetup(0, 0, 0, 0, 0, 0))
    bids = only(e.CfrBidPaid, bench.do(CfrBid(1, 0), dice=[2]))
    assert ([(bid.seat, bid.die) for bid in bids], bench.race.grid) == ([(1, None), (0, 2)], (0, 1))


def test_h9_on_the_grid_a_driver_has_phase_1_no_tactic_and_start_c():
    bench = Bench([HistoricalSeat("ace")], ON, laps=2)
    bench.start(dice=[1])
    started = bench[0].historical
    assert (started.phase, started.tactic, started.c) == (1, None, 6)
