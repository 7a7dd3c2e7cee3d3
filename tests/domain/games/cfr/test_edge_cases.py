"""Where two rulings meet, or a car has exactly enough or just too little."""

import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrBid, CfrMove, CfrPace, CfrPay, CfrPlot, CfrSetup
from podium.domain.games.cfr.edition import FIRST_EDITION
from podium.domain.games.cfr.ruleset import CfrCost
from tests.support.cfr import (
    PERSON,
    Bench,
    ace,
    car,
    cards,
    lane,
    notation,
    only,
    racing,
    strategy,
    track,
)

ROLL = CfrPay(roll=True)


def driving(*cars, lanes=(), speed=80, **plan):
    on = track(*lanes, notation=notation(speed, {"1w+red": speed, "1w": speed}))
    return racing(*cars, on=on, deck=cards(only=[strategy(**plan)]))


@pytest.mark.parametrize(("skill", "green", "red"), [(9, 0, 1), (12, 0, 0)])
def test_c3_a_car_can_bid_all_that_it_has_and_breaks_no_red_that_it_need_not(skill, green, red):
    bench = Bench([PERSON])
    bench.start()
    bench.do(CfrSetup(0, 0, 0, 0, 0, 0))
    bench.do(CfrBid(18, skill))
    assert (bench[0].wear, bench[0].green, bench[0].red) == (0, green, red)


def test_c4_the_plot_of_a_seat_that_resigns_is_not_shown():
    bench = racing(car("1a"), car("1b"), car("2a"))
    bench.act(0, CfrPlot(80))
    bench.resign(0)
    (revealed,) = only(e.CfrPlotsRevealed, bench.plot(60, 60))
    assert ([plot.seat for plot in revealed.plots], bench[0].status) == ([1, 2], "retired")


@pytest.mark.parametrize(("dice", "wear"), [([4, 5], 1), ([5, 5], 0)])
def test_c5_a_brake_test_passes_on_9_and_the_last_wear_pays_for_a_failure(dice, wear):
    bench = racing(car("1a", 100, wear=1))
    bench.plot(40)
    bench.do(ROLL, dice)
    assert (bench[0].wear, bench[0].skidding) == (wear, False)


@pytest.mark.parametrize(
    ("damage", "speed", "plan", "cause"),
    [
        ("brake_damage", 20, {"braking": ["test"]}, "brakes"),
        ("engine_damage", 140, {"exceed": ["test"]}, "engine"),
    ],
)
def test_c5_a_driver_that_breaks_down_setting_its_pace_takes_nobody_elses_move(
    damage, speed, plan, cause
):
    bench = driving(ace("5a", 80, **{damage: 1}), car("1a"), speed=speed, **plan)
    bench.plot(60)
    *_, left, paced = bench.do(CfrPace(), [6, 6])
    assert (left.cause, paced.speed, paced.held_by) == (cause, 0, "failed_test")
    assert bench.race.order == (1,)


def test_c6_late_braking_is_by_whole_spaces():
    bench = racing(car("1a", 60))
    bench.plot(60)
    assert bench.refuses(CfrMove(("2a", "3a"), 30)) == "C6"


def test_c7_wear_paid_after_a_chance_brings_no_second_chance():
    bench = racing(car("1a", 100), on=track("..432"))
    bench.plot(100)
    bench.move(lane("a", 2, 6))
    bench.do(ROLL, dice=[1, 1])
    assert (bench[0].space, bench[0].wear) == ("6a", 16)


def test_c7_what_was_paid_in_a_corner_is_gone_by_the_next_lap():
    bench = racing(car("1a", 80), on=track("..3"))
    bench.plot(80)
    bench.move(lane("a", 2, 5))
    bench.do(CfrPay(wear=1))
    assert (bench[0].corner, bench[0].corner_paid) == (None, CfrCost())


def test_c7_what_was_paid_in_one_corner_does_not_count_in_the_next():
    bench = racing(car("3a", 80, corner="c3", corner_paid=CfrCost(2)), on=track("..2.32"))
    bench.plot(80)
    bench.move(lane("a", 4, 7))
    bench.do(CfrPay(wear=1))
    assert bench.race.due.costs[0] == CfrCost(1)


def test_c9_a_driver_with_no_green_chip_cannot_block():
    bench = driving(car("1a", 80), ace("3a", 20), lanes=[""], speed=20, block=True)
    bench.plot(80)
    bench.pace()
    bench.move(["4a"])
    assert only(e.CfrBlocked, bench.move(lane("a", 2, 5), dice=[4, 4])) == []


def test_c9_a_third_car_that_resigns_leaves_a_price_due():
    bench = racing(car("1a", 80), car("1b"), on=track("..3", "..3"), edition=FIRST_EDITION)
    bench.plot(80, 20)
    bench.move(lane("a", 2, 5))
    assert [type(event) for event in bench.resign(1)] == [e.CfrLeftTrack]
    assert bench.race.due.seat == 0


def test_c10_a_leader_that_takes_the_flag_still_gives_a_slip():
    bench = racing(car("24a", 120, lap=2), car("25a", 120, lap=2))
    bench.plot(120, 120)
    bench.move(lane("a", 26, 31))
    bench.move(lane("a", 25, 31))
    assert bench[0].status == "finished"


def test_c11_a_lapped_car_beyond_the_line_is_not_in_a_finishers_way():
    bench = racing(car("30a", 20, lap=2), car("1a", 20, lap=2), on=track(""))
    bench.plot(20, 20)
    bench.move(["1a"])
    assert (bench[0].status, bench[1].space) == ("finished", "1a")


def test_c8_a_spun_driver_is_running_once_it_has_a_speed():
    bench = driving(ace("1a", status="spun"))
    bench.pace()
    assert (bench[0].status, bench[0].speed) == ("running", 60)


def test_h7_a_braking_instruction_for_a_green_chip_is_skipped_without_one():
    bench = driving(ace("1a", 140), braking=["green", "wear"])
    assert (bench.pace().speed, bench[0].wear, bench[0].green) == (80, 17, 0)


@pytest.mark.parametrize(
    ("lanes", "symbols", "red", "dice", "left"),
    [
        ("..3", ["1w+red"], 1, [], (17, 1)),
        ("..2.2", ["1w+red"], 1, [], (15, 0)),
        ("..3", [], 1, [], (17, 1)),
        ("..1", [], 1, [], (16, 0)),
        ("..1", [], 0, [3, 3], (16, 0)),
    ],
)
def test_h7_a_red_chip_goes_only_on_a_chance_and_only_while_there_is_one(
    lanes, symbols, red, dice, left
):
    bench = driving(ace("1a", 80, red=red), lanes=[lanes], symbols=symbols)
    bench.pace()
    bench.move(lane("a", 2, 5), dice=dice)
    assert (bench[0].wear, bench[0].red) == left


@pytest.mark.parametrize(
    ("symbol", "dice", "left"), [("red", [], (17, 0)), ("chance", [3, 3], (17, 1))]
)
def test_h6_slowing_by_wear_adds_one_wear_to_the_planned_chance(symbol, dice, left):
    on = track("......3", "......3", notation=notation(60, {symbol: 80}, hurry=True))
    deck = cards(only=[strategy(symbols=[symbol], hurry=True, slowing=["wear"])])
    bench = racing(ace("5a", 80, red=1), ace("5b", 60), on=on, deck=deck)
    assert bench.pace().speed == 100
    bench.move(lane("a", 6, 10), dice=dice)
    assert (bench[0].wear, bench[0].red) == left


@pytest.mark.parametrize("blocks_at_first", [False, True])
def test_h9_a_new_phase_changes_blocking_only_from_the_next_turn(blocks_at_first):
    plan = strategy(until="1", block=not blocks_at_first)
    plan["phases"][0]["instructions"] = {"block": blocks_at_first}
    on = track(notation=notation(20), wheels=[{"front": 6, "c": [1] * 5}])
    field = ace("5a", 20, green=3), car("4a", 60), car("5b", 20)
    bench = racing(*field, on=on, deck=cards(only=[plan]))
    bench.plot(60, 20)
    bench.pace()
    bench.move(["6a"])
    assert bench[0].historical.phase == 2
    bench.move(["6b"])
    events = bench.move(["5a", "6a", "7a"], dice=[1, 1])
    assert bool(only(e.CfrBlocked, events)) == blocks_at_first
    assert (bench.race.turn, bench[0].blocks) == (2, not blocks_at_first)
