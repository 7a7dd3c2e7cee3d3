import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrPay, CfrPlot
from podium.domain.games.cfr.ruleset import CfrCost
from tests.support.cfr import car, lane, only, racing, track

ROLL = CfrPay(roll=True)


def speeds(bench):
    return [plot.speed for plot in bench.legal if isinstance(plot, CfrPlot) and not plot.block]


def test_c4_a_plot_goes_from_20_to_one_step_past_the_free_maximum():
    assert speeds(racing(car("1a", 60))) == [20, 40, 60, 80, 100, 120]
    assert speeds(racing(car("1a", 160)))[-1] == 180
    assert speeds(racing(car("1a", 0))) == [20, 40, 60, 80]
    bench = racing(car("1a", 60))
    assert {bench.refuses(CfrPlot(speed)) for speed in (0, -20, 70, 140)} == {"C4"}


def test_c4_a_car_cannot_plot_slowing_that_it_cannot_pay_for():
    assert speeds(racing(car("1a", 160, wear=0)))[0] == 100
    assert speeds(racing(car("1a", 160, wear=2)))[0] == 60


def test_c4_slowing_that_top_speed_forces_is_free():
    bench = racing(car("1a", 180, top_speed=120, deceleration=20, wear=0))
    assert only(e.CfrPaid, bench.plot(120)) == []
    assert bench.race.phase == "move"


@pytest.mark.parametrize(("last", "start", "default"), [(0, 20, 20), (80, 60, 60), (160, 60, 120)])
def test_c4_the_default_is_the_free_plot_nearest_60(last, start, default):
    assert racing(car("1a", last, start_speed=start)).default == CfrPlot(default)


def test_c4_tests_are_rolled_in_grid_order_with_acceleration_first():
    bench = racing(car("1a", 120), car("9a", 60))
    events = bench.plot(180, 120, dice=[1, 1, 1, 2, 1, 3])
    assert [(roll.seat, roll.reason, roll.dice) for roll in only(e.CfrRolled, events)] == [
        (0, "acceleration", (1, 1)),
        (0, "top_speed", (1, 2)),
        (1, "acceleration", (1, 3)),
    ]
    assert (bench[0].speed, bench[1].speed) == (180, 120)


def test_c4_order_is_progress_then_speed_then_the_striped_side():
    cars = car("2a", 60), car("2b", 60), car("2c", 60), car("3a", 60), car("1a", 60, lap=1)
    bench = racing(*cars, on=track("....3", "....3", "....3", side="right"), turn=2)
    bench.plot(80, 60, 60, 20, 20)
    assert bench.race.order == (4, 3, 0, 2, 1)


@pytest.mark.parametrize(
    ("dice", "speed", "status"),
    [([4, 4], 80, "running"), ([4, 5], 40, "running"), ([5, 5], 0, "spun")],
)
def test_c5_a_start_test_passes_on_8_and_stalls_from_10(dice, speed, status):
    bench = racing(car("1a"), car("1b"))
    bench.plot(80, 60, dice=dice)
    assert (bench[0].speed, bench[0].status) == (speed, status)
    assert (0 in bench.race.order) == (status == "running")


def test_c5_a_failed_engine_test_gives_the_free_maximum_and_damage():
    bench = racing(car("1a", 120))
    bench.plot(180, dice=[4, 6])
    assert (bench[0].speed, bench[0].acceleration, bench[0].top_speed) == (160, 20, 160)
    bench = racing(car("1a", 120))
    bench.plot(180, dice=[4, 5, 4, 6])
    assert (bench[0].speed, bench[0].acceleration, bench[0].top_speed) == (160, 40, 140)


def test_c5_damage_takes_no_value_below_20():
    bench = racing(car("1a", 60, acceleration=20))
    bench.plot(100, dice=[6, 6])
    assert (bench[0].acceleration, bench[0].engine_damage) == (20, 1)


def test_c5_a_second_damage_of_one_kind_retires_the_car():
    for damage, speed, status in [
        ("engine_damage", 160, "retired"),
        ("brake_damage", 160, "running"),
        ("brake_damage", 40, "retired"),
    ]:
        bench = racing(car("1a", 100, wear=0, **{damage: 1}))
        bench.plot(speed, dice=[6, 6])
        assert bench[0].status == status


def test_c5_up_to_two_green_chips_or_one_red_help_a_roll():
    bench = racing(car("1a", 60, green=3, red=2))
    bench.plot(120)
    for chips in ({"green": 3}, {"green": 1, "red": 1}, {"red": 2}, {"green": -1}):
        assert bench.refuses(CfrPay(roll=True, **chips)) == "C5"
    (rolled,) = only(e.CfrRolled, bench.do(CfrPay(roll=True, green=2), dice=[5, 6]))
    assert (rolled.total, rolled.outcome, bench[0].green) == (9, "passed", 1)

    bench = racing(car("1a", 60, red=1))
    bench.plot(120)
    (rolled,) = only(e.CfrRolled, bench.do(CfrPay(roll=True, red=1), dice=[6, 6]))
    assert (rolled.total, bench[0].speed, bench[0].red) == (9, 120, 0)


def test_c5_a_failed_brake_test_costs_wear_and_deceleration_but_still_slows():
    bench = racing(car("1a", 120))
    bench.plot(60)
    bench.do(ROLL, dice=[4, 6])
    assert (bench[0].speed, bench[0].wear, bench[0].deceleration) == (60, 17, 20)


def test_c5_a_failed_brake_test_with_no_wear_is_a_spin():
    bench = racing(car("1a", 120, wear=0))
    bench.plot(60, dice=[4, 6])
    bench.move(lane("a", 2, 4))
    assert (bench[0].space, bench[0].status) == ("4a", "spun")


@pytest.mark.parametrize(
    ("plot", "costs"),
    [(100, [(1, False), (0, True)]), (80, [(2, False), (1, True)]), (60, [(2, True)])],
)
def test_c6_slowing_beyond_deceleration_has_a_price(plot, costs):
    bench = racing(car("1a", 160, green=1))
    bench.plot(plot)
    assert bench.race.due.costs == tuple(CfrCost(*cost) for cost in costs)


def test_c6_slowing_80_beyond_costs_three_wear_a_test_and_a_spin():
    bench = racing(car("1a", 160))
    bench.plot(40, dice=[1, 1])
    bench.move(lane("a", 2, 3))
    assert (bench[0].space, bench[0].wear, bench[0].status) == ("3a", 15, "spun")


def test_c6_even_gentle_late_braking_costs_the_first_row():
    bench = racing(car("1a", 100))
    bench.plot(100)
    bench.move(lane("a", 2, 4))
    assert bench.legal == [CfrPay(wear=1), ROLL]
    assert bench.default == CfrPay(wear=1)
    bench.do(CfrPay(wear=1))
    assert (bench[0].space, bench[0].speed, bench[0].wear) == ("4a", 60, 17)


def test_c6_late_braking_is_priced_with_the_plot_less_what_that_paid():
    bench = racing(car("1a", 160))
    bench.plot(100)
    bench.do(ROLL, dice=[1, 1])
    events = bench.move(lane("a", 2, 4))
    assert [(paid.wear, paid.roll) for paid in only(e.CfrPaid, events)] == [(2, False)]


def test_c6_braking_beyond_its_means_takes_all_the_wear_and_ends_in_a_spin():
    bench = racing(car("1a", 160, wear=1))
    bench.plot(160)
    bench.move(lane("a", 2, 4))
    assert (bench[0].space, bench[0].wear, bench[0].status) == ("4a", 0, "spun")


def test_a_seat_that_resigns_while_asked_lets_the_next_test_be_rolled():
    bench = racing(car("1a", 60, green=1), car("1b", 60), car("2a", 60))
    bench.plot(120, 120, 60)
    bench.resign(0, dice=[1, 1])
    assert (bench.race.order, bench[1].speed) == ((2, 1), 120)
