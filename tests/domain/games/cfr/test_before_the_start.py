import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrBid, CfrBreakRed, CfrPace, CfrPlot, CfrSetup
from tests.support.cfr import GAME, PERSON, Bench, car, only, racing, seed

ZEROS = CfrSetup(0, 0, 0, 0, 0, 0)


def setting_up(seats=1, **terms):
    bench = Bench([PERSON] * seats, **terms)
    bench.start()
    return bench


def bidding(seats=1):
    bench = setting_up(seats)
    for seat in range(seats):
        bench.act(seat, ZEROS)
    return bench


@pytest.mark.parametrize(
    ("points", "bought"),
    [
        ((0, 0, 0, 0, 0, 0), (40, 40, 160, 60, 18, 9, 1)),
        ((-1, -1, -1, -1, -1, -1), (20, 20, 140, 20, 15, 6, 0)),
        ((1, 1, 1, 1, -1, -1), (60, 60, 180, 100, 15, 6, 0)),
        ((2, 2, -1, -1, 1, -1), (80, 80, 140, 20, 21, 6, 0)),
        ((-1, -1, 2, 2, -1, 1), (20, 20, 200, 120, 15, 12, 2)),
        ((-1, -1, 0, 0, 2, 2), (20, 20, 160, 60, 24, 15, 3)),
    ],
)
def test_c2_build_points_buy_the_values_of_the_table(points, bought):
    bench = setting_up()
    bench.do(CfrSetup(*points))
    c = bench[0]
    speeds = c.acceleration, c.deceleration, c.top_speed, c.start_speed
    assert (*speeds, c.wear, c.green, c.red) == bought
    assert c.skill == c.green + 3 * c.red


def test_c2_wear_and_green_go_by_the_lap_and_red_by_the_race():
    bench = setting_up(laps=1)
    bench.do(ZEROS)
    assert (bench[0].wear, bench[0].green, bench[0].red) == (6, 3, 1)


def test_c2_a_set_up_spends_at_most_two_points():
    bench = setting_up()
    assert bench.refuses(CfrSetup(1, 1, 1, 0, 0, 0)) == "C2"
    assert bench.refuses(CfrSetup(acceleration=3)) == "C2"
    assert bench.refuses(CfrSetup(acceleration=-2)) == "C2"


def test_c2_one_attribute_at_a_time_never_leads_to_a_dead_end():
    bench = setting_up()
    bench.do(CfrSetup(acceleration=2))
    bench.do(CfrSetup(deceleration=2))
    assert bench.legal == [CfrSetup(top_speed=points) for points in (-1, 0, 1)]
    assert bench.refuses(CfrSetup(top_speed=2)) == "C2"
    assert bench.refuses(CfrSetup(acceleration=1)) == "C2"


def test_c2_the_default_is_all_zeros_whatever_was_chosen():
    bench = setting_up()
    bench.do(CfrSetup(2, 2))
    bench.do(bench.default)
    assert (bench.race.phase, bench[0].acceleration, bench[0].deceleration) == ("bid", 40, 40)


def test_c2_set_ups_show_only_when_all_are_in():
    bench = setting_up(2)
    (chosen,) = bench.act(0, CfrSetup(2, 0, 0, 0, 0, 0))
    assert GAME.redact(chosen, 1) == GAME.redact(chosen, None) == e.CfrChosen(0, None)
    assert GAME.view(bench.race, 0).secret == GAME.redact(chosen, 0).secret == chosen.secret
    assert (bench.to_act, bench[0].acceleration) == ([1], 0)
    bench.act(1, ZEROS)
    assert bench[0].acceleration == 80


def test_c2_a_red_chip_breaks_into_three_green():
    bench = racing(car("1a", red=1))
    bench.do(CfrBreakRed())
    assert (bench[0].green, bench[0].red, bench[0].skill) == (3, 0, 3)
    assert bench.refuses(CfrBreakRed()) == "C2"


def test_c2_the_numbers_come_from_the_ruleset():
    ruleset = seed("ruleset", "standard")
    ruleset["build"] |= {"points": 3, "top_speed": [100, 120, 240, 260]}
    bench = setting_up(ruleset=ruleset)
    bench.do(CfrSetup(1, 1, 1, 0, 0, 0))
    assert bench[0].top_speed == 240


def test_c3_wear_counts_one_and_skill_a_half_and_bids_are_spent():
    bench = bidding(2)
    bench.act(0, CfrBid(wear=0, skill=3))
    events = bench.act(1, CfrBid(wear=2, skill=0))
    assert [bid.half_points for bid in only(e.CfrBidPaid, events)] == [3, 4]
    assert [(c.space, c.lap, c.wear, c.green) for c in bench.race.cars] == [
        ("30b", -1, 18, 6),
        ("30a", -1, 16, 9),
    ]


def test_c3_a_bid_is_wear_and_then_skill_within_the_cars_means():
    bench = bidding()
    assert bench.legal == [CfrBid(wear=wear) for wear in range(19)]
    assert {bench.refuses(bid) for bid in (CfrBid(skill=1), CfrBid(19), CfrBid(-1))} == {"C3"}
    bench.do(CfrBid(wear=1))
    assert bench.legal == [CfrBid(skill=skill) for skill in range(13)]
    assert {bench.refuses(CfrBid(wear=2)), bench.refuses(CfrBid(skill=13))} == {"C3"}
    assert bench.default == CfrBid(0, 0)


def test_c3_a_bid_beyond_the_green_chips_breaks_a_red():
    bench = bidding()
    bench.do(CfrBid(0, 10))
    assert (bench[0].green, bench[0].red) == (2, 0)


def test_c3_dice_break_ties_as_often_as_it_takes():
    bench = bidding(3)
    bench.act(0, CfrBid(0, 0))
    bench.act(1, CfrBid(0, 0))
    bench.act(2, CfrBid(0, 0), dice=[3, 3, 1, 1, 2, 4, 1, 2, 6, 6])
    assert bench.race.grid == (2, 0, 1)


def test_an_action_of_another_phase_is_refused():
    assert setting_up().refuses(CfrPlot(60)) == "C2"
    assert bidding().refuses(CfrBreakRed()) == "C3"
    assert racing(car("1a")).refuses(CfrPace()) == "C4"


def test_the_others_set_up_without_a_seat_that_resigns():
    bench = setting_up(3)
    bench.act(1, ZEROS)
    bench.act(2, ZEROS)
    bench.resign(0)
    bench.act(1, CfrBid(0, 0))
    bench.act(2, CfrBid(1, 0))
    assert (bench.race.grid, bench.ranking) == ((2, 1), [2, 1, 0])
