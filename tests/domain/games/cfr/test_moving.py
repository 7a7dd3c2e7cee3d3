import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrMove, CfrPay, CfrPlot
from podium.domain.games.cfr.edition import FIRST_EDITION
from podium.domain.games.cfr.ruleset import CfrCost
from tests.support.cfr import car, lane, only, racing, track

ROLL = CfrPay(roll=True)
CORNER = track("..333", "..444")
ONE_LANE = track("")


def at(speed, on=CORNER, space="1a", **fields):
    bench = racing(car(space, speed, **fields), on=on)
    bench.plot(speed)
    return bench


def test_c1_every_20_mph_is_a_space():
    bench = at(60, track())
    assert bench.refuses(CfrMove(lane("a", 2, 7))) == "C1"
    assert bench.refuses(CfrMove(lane("a", 2, 3), 60)) == "C1"
    assert bench.refuses(CfrMove(lane("a", 2, 5), 80)) == "C6"
    bench.move(["2b", "3a", "4b"])
    assert (bench[0].space, bench[0].progress, bench.race.turn) == ("4b", 4, 2)


def test_c1_a_step_goes_straight_on_or_one_lane_over():
    bench = at(20, track("", "", ""))
    assert bench.legal == [CfrMove(("2a",), 20), CfrMove(("2b",), 20)]
    assert {bench.refuses(CfrMove((step,))) for step in ("2c", "3a", "1b", "nowhere")} == {"C1"}


def test_c1_the_inside_lane_is_shorter():
    bench = at(60, track("..3 3", "..444"))
    assert {move.path[-1] for move in bench.legal if move.speed == 60} >= {"5a", "4b"}


@pytest.mark.parametrize(
    ("speed", "costs"),
    [(80, [(1, False), (0, True)]), (100, [(2, False), (1, True)]), (120, [(2, True)])],
)
def test_c7_entering_a_corner_too_fast_has_a_price(speed, costs):
    bench = at(speed, green=1)
    bench.move(lane("a", 2, 1 + speed // 20))
    assert bench.race.due.costs == tuple(CfrCost(*cost) for cost in costs)


def test_c7_80_over_or_a_price_that_cannot_be_paid_is_a_crash():
    for bench in (at(140), at(100, wear=0)):
        bench.move(lane("a", 2, 1 + bench[0].speed // 20))
        assert (bench[0].status, bench[0].last_space) == ("crashed", "3a")


@pytest.mark.parametrize(
    ("dice", "status", "space"),
    [
        ([3, 3], "running", "5a"),
        ([3, 4], "spun", "3a"),
        ([4, 5], "spun", "3a"),
        ([4, 6], "crashed", None),
    ],
)
def test_c5_a_chance_passes_on_6_spins_to_9_and_then_crashes(dice, status, space):
    bench = at(80, wear=0)
    bench.move(lane("a", 2, 5), dice=dice)
    assert (bench[0].status, bench[0].space) == (status, space)


def test_c7_a_corner_is_paid_once_at_its_worst_excess_with_one_chance():
    bench = at(100, track("..434", ""))
    bench.move(lane("a", 2, 6))
    bench.do(ROLL, dice=[1, 1])
    assert (bench[0].space, bench[0].wear) == ("6a", 17)


def test_c7_each_corner_of_a_move_is_paid():
    bench = at(100, track("..4.4"))
    bench.move(lane("a", 2, 6))
    bench.do(CfrPay(wear=1))
    bench.do(CfrPay(wear=1))
    assert (bench[0].space, bench[0].wear) == ("6a", 16)


def test_c7_payments_stand_until_the_car_leaves_even_after_a_spin():
    bench = at(80, track("..222.2"), start_speed=80)
    bench.move(lane("a", 2, 5))
    bench.do(CfrPay(wear=1, roll=True), dice=[4, 4])
    bench.plot(80)
    bench.move(lane("a", 4, 7))
    assert (bench[0].space, bench[0].wear) == ("6a", 17)
    assert (bench.race.due.space, bench.race.due.costs[0]) == ("7a", CfrCost(2))


def test_c7_the_racing_line_gives_20_to_a_car_that_enters_from_its_start_and_stays():
    lined = track(".>333", "..333")
    assert only(e.CfrAsked, at(80, lined).move(["2a", "3a", "4a", "5a"])) == []
    for path, first_paid in [(["2b", "3a", "4a", "5a"], "3a"), (["2a", "3a", "4b", "5a"], "4b")]:
        (asked,) = only(e.CfrAsked, at(80, lined).move(path))
        assert asked.due.space == first_paid


def test_c7_the_line_holds_from_one_turn_to_the_next():
    bench = at(40, track(".>111"))
    bench.move(lane("a", 2, 3))
    bench.plot(40)
    bench.move(lane("a", 4, 5))
    assert (bench[0].space, bench[0].wear) == ("5a", 18)


def test_c8_a_spun_car_starts_again_as_from_the_grid():
    bench = at(80, wear=0)
    bench.move(lane("a", 2, 5), dice=[4, 4])
    assert (bench[0].speed, bench.legal[-1]) == (0, CfrPlot(80))
    bench.plot(60)
    assert bench[0].status == "running"


def test_c8_a_crashed_car_leaves_the_track():
    bench = racing(car("2a", 140), car("1a", 40), on=track("..3"))
    bench.plot(140, 40)
    bench.move(lane("a", 3, 9))
    bench.move(lane("a", 2, 3))
    assert (bench[0].space, bench[1].space) == (None, "3a")


def behind(on=ONE_LANE, block=False, passer=(), **blocker):
    """Seat 0 is to move at 80 from 1a, and seat 1 has moved to 4a."""
    bench = racing(car("1a", 80, **dict(passer)), car("3a", 20, **blocker), on=on)
    bench.act(0, CfrPlot(80))
    bench.act(1, CfrPlot(20, block))
    bench.move(["4a"])
    return bench


def test_c9_cars_do_not_share_a_space():
    assert behind().refuses(CfrMove(lane("a", 2, 4))) == "C9"


def test_c9_a_car_with_a_free_route_cannot_force_a_pass():
    assert behind(track()).refuses(CfrMove(lane("a", 2, 5))) == "C9"


def test_c9_a_forced_pass_goes_through_on_8():
    bench = behind()
    bench.move(lane("a", 2, 5), dice=[4, 4])
    assert (bench[0].space, bench[0].wear) == ("5a", 18)


@pytest.mark.parametrize(("dice", "contact"), [([4, 5], 1), ([5, 5], 0)])
def test_c9_a_failed_pass_brakes_late_and_on_9_both_cars_pay(dice, contact):
    bench = behind()
    bench.move(lane("a", 2, 5), dice=dice)
    bench.do(CfrPay(wear=1))
    assert (bench[0].space, bench[0].speed) == ("3a", 40)
    assert (bench[0].wear, bench[1].wear) == (17 - contact, 18 - contact)


def test_c9_a_block_adds_2_and_costs_a_green_chip():
    bench = behind(block=True, green=2)
    (rolled,) = only(e.CfrRolled, bench.move(lane("a", 2, 5), dice=[4, 4]))
    assert (rolled.total, rolled.outcome, bench[1].green) == (10, "failed", 1)
    assert racing(car("1a")).refuses(CfrPlot(60, block=True)) == "C9"


def test_c9_a_spun_car_does_not_block():
    bench = racing(car("1a", 80), car("4a", green=1), on=ONE_LANE)
    bench.act(0, CfrPlot(80))
    bench.act(1, CfrPlot(80, block=True))
    bench.do(ROLL, dice=[6, 6])
    assert only(e.CfrBlocked, bench.move(lane("a", 2, 5), dice=[4, 4])) == []


def test_c9_one_pass_in_a_move():
    bench = racing(car("1a", 100), car("3a", 20), car("4a", 20), on=ONE_LANE)
    bench.plot(100, 20, 20)
    bench.move(["5a"])
    bench.move(["4a"])
    assert bench.refuses(CfrMove(lane("a", 2, 6))) == "C9"
    assert [move.speed for move in bench.legal] == [40, 20]


def test_c9_stopping_behind_is_legal_even_after_no_spaces():
    assert at(40).refuses(CfrMove(())) == "C9"
    bench = racing(car("1a", 40, wear=0), car("2a"), on=ONE_LANE)
    bench.plot(40, 80, dice=[6, 6])
    bench.move([], dice=[1, 1])
    assert (bench[0].space, bench[0].speed, bench[0].status) == ("1a", 0, "running")


def test_c9_a_car_that_spins_while_passing_stops_short():
    bench = behind(track("...3"), passer={"wear": 0})
    bench.move(lane("a", 2, 5), dice=[1, 1, 4, 4])
    assert (bench[0].space, bench[0].status) == ("3a", "spun")


def test_c9_no_pass_is_left_to_force_once_the_other_car_resigns():
    bench = racing(car("1a", 80, green=1), car("2a", 20), car("20a", lap=-1), on=track(""))
    bench.plot(80, 20, 20)
    bench.move(["3a"])
    bench.move(lane("a", 2, 5))
    assert bench.race.due.reason == "pass"
    bench.resign(1)
    assert (bench[0].space, bench[0].green) == ("5a", 1)


def following(leader, follower, space="1a", on=None):
    bench = racing(car(space, follower, top_speed=200), car("2a", leader, top_speed=200), on=on)
    bench.plot(follower, leader)
    bench.move(["3b", *lane("b", 4, 2 + leader // 20)])
    return bench


@pytest.mark.parametrize(
    ("leader", "follower", "space", "gain"),
    [
        (120, 120, "1a", 1),
        (180, 120, "1a", 2),
        (160, 160, "1a", 1),
        (120, 140, "1a", 0),
        (160, 100, "1a", 0),
        (120, 120, "1b", 0),
    ],
)
def test_c10_a_slip_needs_a_leader_straight_ahead_and_no_slower(leader, follower, space, gain):
    bench = following(leader, follower, space)
    reach = 1 + follower // 20 + gain
    assert bench.refuses(CfrMove(lane("a", 2, reach + 1))) in ("C10", "C1")
    assert max(len(move.path) for move in bench.legal) == reach - 1
    bench.move(lane("a", 2, reach))
    assert (bench[0].progress, bench[0].speed) == (reach, follower)


def test_c10_slip_spaces_must_be_free_and_pay_for_corners():
    bench = following(120, 120, on=track(".......5", ".......6"))
    assert bench.refuses(CfrMove(lane("b", 2, 8))) == "C10"
    bench.move(lane("a", 2, 8))
    assert bench.race.due.space == "8a"


def test_c10_a_leader_that_spins_gives_no_slip():
    bench = following(120, 120, on=track("", ".......5"))
    bench.do(ROLL, dice=[4, 4])
    assert bench.refuses(CfrMove(lane("a", 2, 8))) == "C10"


def test_c11_a_car_finishes_as_it_crosses_the_line_and_pays_for_nothing_beyond():
    bench = at(160, track("11", "11"), "29a", lap=2)
    bench.move(["30a", "1a"])
    assert (bench[0].status, bench[0].space, bench[0].wear) == ("finished", None, 18)
    assert (bench.race.phase, bench.to_act) == ("over", [])


def test_c11_finishers_rank_by_crossing_and_the_rest_by_progress_then_by_who_lasted():
    cars = car("5a"), car("5b"), car("29a", 160, lap=2), car("30b", 20, lap=2), car("6a")
    bench = racing(*cars, edition=FIRST_EDITION)
    for seat in (4, 0, 1):
        bench.resign(seat)
    bench.plot(160, 20)
    bench.move(["1b"])
    bench.move(["30a", "1a"])
    assert bench.ranking == [3, 2, 4, 1, 0]
    assert [placing.score for placing in bench.game.standings(bench.race)] == [4, 3, 2, 1, 0]


def test_c11_cars_still_running_after_40_turns_a_lap_retire():
    bench = racing(car("1a", 20), car("1b", 20), laps=2, turn=79)
    for row in (2, 3):
        bench.plot(20, 20)
        bench.move([f"{row}a"])
        bench.move([f"{row}b"])
    assert ([c.status for c in bench.race.cars], bench.ranking) == (["retired"] * 2, [0, 1])


def test_the_default_move_is_the_cheapest_route():
    assert at(80).default.path[1:] == ("3b", "4b", "5b")
    assert at(160, track(".....3", ".....3")).default == CfrMove(lane("a", 2, 5), 80)
