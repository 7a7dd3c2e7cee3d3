import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrBreakRed, CfrMove, CfrPace, CfrPlot
from podium.domain.games.cfr.edition import EDITION
from podium.domain.matches.game import HISTORICAL
from tests.support.cfr import ace, car, cards, driver, lane, notation, only, racing, strategy, track

SPEEDS = {"1w": 80, "2w": 100, "red": 80, "chance": 80, "1w+red": 100, "1w+chance": 100}
CORNER = ("..333", "..333")


def driving(*cars, reads=None, lanes=(), cheats=None, wheels=(), **plan):
    on = track(*lanes, notation=reads or notation(60, SPEEDS), wheels=list(wheels))
    deck = cards([driver(cheats=cheats or {})], only=[strategy(**plan)])
    return racing(*cars, on=on, deck=deck)


def judged(bench, dice=()):
    """Pace, then take the route that the driver's judgement picks."""
    bench.pace()
    return bench.do(bench.choice_of(HISTORICAL), dice)


@pytest.mark.parametrize(("dice", "tactic", "symbol"), [([3, 4], 1, "2w"), ([4, 4], 2, "1w")])
def test_h3_two_dice_choose_the_tactic_which_then_stays(dice, tactic, symbol):
    bench = driving(ace("1a", 80, tactic=None), symbols=["2w"], other=["1w"])
    paced = bench.pace(dice)
    assert (paced.tactic, paced.symbol) == (tactic, symbol)
    bench.do(bench.default)
    assert bench.pace().tactic == tactic


@pytest.mark.parametrize(("wear", "symbol"), [(11, "2w"), (10, "1w"), (5, None)])
def test_h4_a_bracket_counts_only_while_its_condition_holds(wear, symbol):
    brackets = [{"when": "W > 2c", "symbols": ["2w"]}, {"when": "W > c", "symbols": ["1w"]}]
    assert driving(ace("1a", 80, wear=wear, c=5), symbols=brackets).pace().symbol == symbol


@pytest.mark.parametrize(
    ("symbol", "dice", "wear", "red"),
    [
        ("1w", [], 17, 1),
        ("2w", [], 16, 1),
        ("red", [], 18, 0),
        ("1w+red", [], 17, 0),
        ("chance", [3, 3], 18, 1),
        ("1w+chance", [3, 3], 17, 1),
    ],
)
def test_h4_a_corner_is_paid_as_the_symbol_says_and_a_red_chip_needs_no_roll(
    symbol, dice, wear, red
):
    bench = driving(ace("1a", 80, red=1, green=2), lanes=CORNER, symbols=[symbol])
    rolls = only(e.CfrRolled, judged(bench, dice))
    assert (bench[0].wear, bench[0].red, bench[0].status) == (wear, red, "running")
    assert [roll.total for roll in rolls] == ([6] if dice else [])


@pytest.mark.parametrize(
    ("means", "symbol", "target"),
    [
        ({"red": 1}, "1w+red", 100),
        ({}, "2w", 100),
        ({"wear": 1}, "1w", 80),
        ({"wear": 0}, None, 60),
    ],
)
def test_h5_the_first_symbol_that_is_payable_and_listed_sets_the_target(means, symbol, target):
    paced = driving(ace("1a", 80, **means), symbols=["2w+chance", "1w+red", "2w", "1w"]).pace()
    assert (paced.symbol, paced.target, paced.speed) == (symbol, target, target)


def test_h5_a_driver_sets_its_speed_only_when_it_moves():
    bench = driving(ace("1a", 100), car("1b", 80), car("1c", 80), lanes=("", "", ""))
    bench.plot(120, 80)
    assert (bench[0].speed, bench[0].plotted) == (100, None)


@pytest.mark.parametrize(
    ("formula", "target"),
    [("100", 100), ("80+D", 140), ("40+D+D", 160), ("T-A", 120), ("S+10", 120), ("A-T", 20)],
)
def test_h6_a_speed_is_a_number_or_a_formula(formula, target):
    assert driving(ace("1a", 120, deceleration=60), reads=notation(formula)).pace().target == target


def test_h6_limiters_hold_down_a_single_speed_or_all_of_them():
    targets = [{"speed": "80+D", "limit": 100}, {"symbol": "1w", "speed": "100+D"}]
    for symbols, limit, target in [([], None, 100), (["1w"], None, 140), (["1w"], 120, 120)]:
        reads = {"targets": targets, "limit": limit}
        assert driving(ace("1a", 120), reads=reads, symbols=symbols).pace().target == target


@pytest.mark.parametrize(
    ("on_speed", "on_tactic", "cheat", "rival", "target"),
    [
        (True, True, False, ace("1b"), 80),
        (True, False, True, ace("1b"), 80),
        (True, False, False, ace("1b"), 60),
        (False, True, True, ace("1b"), 60),
        (True, True, False, ace("1b", status="spun"), 60),
        (True, True, False, ace("30b", lap=-1), 60),
    ],
)
def test_h6_two_exclamation_points_and_a_rival_add_20(on_speed, on_tactic, cheat, rival, target):
    reads, cheats = notation(60, hurry=on_speed), {"always_hurry": cheat}
    bench = driving(ace("1a", 60), rival, reads=reads, hurry=on_tactic, cheats=cheats)
    assert bench.pace().target == target


@pytest.mark.parametrize(
    ("outside", "slowing", "red", "left"),
    [
        ("..444", ["red"], 1, (18, 1)),
        ("..333", ["red", "wear"], 1, (18, 0)),
        ("..333", ["wear", "red"], 1, (17, 1)),
        ("..333", ["red", "wear"], 0, (17, 0)),
    ],
)
def test_h6_a_hurried_car_takes_a_lane_at_the_price_intended_or_pays_by_d(
    outside, slowing, red, left
):
    reads, lanes = notation(60, hurry=True), ("..3 3", outside)
    cars = ace("1a", 60, red=red), ace("1b")
    bench = driving(*cars, reads=reads, lanes=lanes, hurry=True, slowing=slowing)
    judged(bench)
    assert (bench[0].speed, (bench[0].wear, bench[0].red)) == (80, left)


@pytest.mark.parametrize(
    ("exceed", "green", "dice", "speed", "green_left"),
    [
        ([], 2, [], 100, 2),
        (["green", "test"], 2, [], 120, 1),
        (["test", "green"], 2, [4, 5], 120, 2),
        (["green", "test"], 0, [4, 5], 120, 0),
        (["green"], 0, [], 100, 0),
    ],
)
def test_h7_instructions_to_exceed_are_read_left_to_right(exceed, green, dice, speed, green_left):
    bench = driving(ace("1a", 60, green=green), reads=notation(200), exceed=exceed)
    assert (bench.pace(dice).speed, bench[0].green) == (speed, green_left)


@pytest.mark.parametrize(
    ("both", "green", "speed", "green_left"),
    [(False, 2, 160, 2), (True, 2, 180, 0), (True, 1, 160, 1)],
)
def test_h7_passing_both_limits_takes_and_and_a_chip_for_each(both, green, speed, green_left):
    bench = driving(
        ace("1a", 120, green=green), reads=notation(200), exceed=["green"], exceed_both=both
    )
    assert (bench.pace().speed, bench[0].green) == (speed, green_left)


@pytest.mark.parametrize(
    ("braking", "wear", "dice", "speed", "left"),
    [
        ([], 5, [], 100, (5, 1)),
        (["wear", "green"], 5, [], 60, (3, 1)),
        (["green", "wear"], 5, [], 60, (4, 0)),
        (["test"], 5, [1, 1], 60, (4, 1)),
        (["wear"], 1, [], 80, (0, 1)),
        (["wear"], 0, [], 100, (0, 1)),
    ],
)
def test_h7_braking_instructions_get_as_near_the_target_as_they_can(
    braking, wear, dice, speed, left
):
    bench = driving(ace("1a", 140, wear=wear, green=1), braking=braking)
    assert (bench.pace(dice).speed, (bench[0].wear, bench[0].green)) == (speed, left)


def test_h7_a_driver_never_plots_braking_that_would_spin_it():
    assert driving(ace("1a", 180, top_speed=180), braking=["test"]).pace([1, 1]).speed == 80


@pytest.mark.parametrize(("braking", "left"), [([], (17, 1)), (["green"], (18, 0))])
def test_h7_late_braking_follows_the_instructions_and_else_takes_wear(braking, left):
    bench = driving(ace("1a", 60, green=1), braking=braking)
    bench.pace()
    bench.move(["2a", "3a"])
    assert (bench[0].wear, bench[0].green) == left


def test_h7_a_stalled_driver_loses_its_move():
    bench = driving(ace("1a"), reads=notation(100), exceed=["test"])
    assert bench.pace([6, 6]).speed == 0
    assert (bench[0].status, bench.race.turn) == ("spun", 2)


@pytest.mark.parametrize(("force", "dice", "space"), [([], [], "3a"), ([2, 1], [4, 5], "6a")])
def test_h3_a_driver_forces_a_pass_only_if_its_instructions_say_so(force, dice, space):
    cars = ace("1a", 100, green=1), car("3a", 20)
    bench = driving(*cars, lanes=[""], reads=notation(100), force_pass=force)
    bench.plot(20)
    bench.move(["4a"])
    judged(bench, dice)
    assert bench[0].space == space


@pytest.mark.parametrize("block", [True, False])
def test_h3_a_driver_blocks_if_its_instructions_say_so(block):
    bench = driving(
        car("1a", 80), ace("3a", 20, green=1), lanes=[""], reads=notation(20), block=block
    )
    bench.plot(80)
    judged(bench)
    (rolled,) = only(e.CfrRolled, bench.move(lane("a", 2, 5), dice=[1, 1]))
    assert (rolled.total, bench[1].green) == (2 + 2 * block, 1 - block)


def test_h8_a_turn_is_a_pace_and_then_any_legal_route():
    bench = driving(ace("1a", 60, red=1))
    assert bench.legal == [CfrPace()]
    assert {bench.refuses(a) for a in (CfrPlot(60), CfrBreakRed(), CfrMove(("2a",)))} == {"H8"}
    bench.pace()
    assert {bench.refuses(CfrPace()), bench.refuses(CfrMove(("3a",)))} == {"C1"}
    bench.move(["2b", "3a", "4b"])
    assert bench[0].space == "4b"


def test_h8_the_wear_intended_buys_the_short_lane():
    lanes = ("..3 3", "..444")
    for symbols, wear, progress in [(["1w"], 17, 6), ([], 18, 5)]:
        bench = driving(ace("1a", 80), lanes=lanes, reads=notation(80, {"1w": 80}), symbols=symbols)
        judged(bench)
        assert (bench[0].wear, bench[0].progress) == (wear, progress)


@pytest.mark.parametrize(("lanes", "progress"), [((), 8), ((".......5", ".......6"), 7)])
def test_h8_a_slip_is_taken_unless_it_runs_into_a_price(lanes, progress):
    bench = driving(ace("1a", 120), car("2a", 120), lanes=lanes, reads=notation(120))
    bench.plot(120)
    bench.move(lane("b", 3, 8))
    judged(bench)
    assert bench[0].progress == progress


def test_h8_a_driver_ends_on_the_line_else_behind_a_car_else_on_the_striped_side():
    bench = driving(ace("1a", 60), lanes=("....3", "...>3"))
    judged(bench)
    assert bench[0].space == "4b"

    bench = driving(ace("1a", 120), car("3a", 100), reads=notation(120))
    bench.plot(100)
    bench.move(lane("b", 4, 8))
    judged(bench)
    assert bench[0].space == "7b"

    bench = driving(ace("1b", 60), lanes=(".......3", ".......3"))
    judged(bench)
    assert bench[0].space == "4a"


def wheel(front):
    return {"front": front, "c": [1, 11, 21, 31, 41]}


@pytest.mark.parametrize(
    ("front", "c", "tactic"), [(3, 11, None), (4, 11, None), (5, 5, 1), (1, 5, 1)]
)
def test_h9_passing_or_entering_a_wheel_sets_the_marker_aside_and_takes_c(front, c, tactic):
    bench = driving(ace("1a", 60, lap=1), wheels=[wheel(front)])
    judged(bench)
    assert (bench[0].historical.c, bench[0].historical.tactic) == (c, tactic)


@pytest.mark.parametrize(
    ("until", "phase", "after"),
    [("W < c", 1, 2), ("W > c", 1, 1), ("laps = 3", 3, 4), ("1", 4, 4)],
)
def test_h9_a_move_over_wheels_advances_one_phase_at_most_and_the_last_never_ends(
    until, phase, after
):
    bench = driving(ace("1a", 60, phase=phase), wheels=[wheel(2), wheel(4)], until=until)
    judged(bench)
    assert bench[0].historical.phase == after


@pytest.mark.parametrize(
    ("lanes", "lap", "third"),
    [("..3.....3", 0, 1), ("..3", 0, 2), ("..3.....3", 2, 3), ("..3", 2, 3)],
)
def test_h9_the_next_corner_decides_the_third(lanes, lap, third):
    bench = driving(ace("1a", 60, lap=lap), lanes=[lanes], wheels=[wheel(3)], until="third = 2")
    (passed,) = only(e.CfrWheelPassed, judged(bench))
    assert (passed.third, passed.phase) == (third, 2 if third == 2 else 1)


@pytest.mark.parametrize(
    ("last", "target", "exceed", "dice", "speed", "held_by"),
    [
        (100, 120, [], [], 120, None),
        (0, 120, [], [], 60, "start_speed"),
        (40, 120, [], [], 80, "acceleration"),
        (160, 200, [], [], 160, "top_speed"),
        (160, 40, [], [], 120, "deceleration"),
        (40, 100, ["test"], [6, 6], 80, "failed_test"),
    ],
)
def test_h10_a_move_explains_itself(last, target, exceed, dice, speed, held_by):
    reads = notation(20, {"1w": target})
    bench = driving(ace("1a", last, phase=2), reads=reads, symbols=["1w"], exceed=exceed)
    intent = e.CfrIntent("plan", None, 90, None)
    paced = e.CfrPaced(0, 2, 1, "1w", "n", False, target, speed, held_by, intent)
    assert bench.pace(dice) == paced


def test_h10_an_explanation_of_rules_1_reads_as_a_sentence():
    paced = e.CfrPaced(0, 2, 1, "1w", "n", True, 120, 80, "top_speed")
    assert EDITION.describe(paced, None, ["Ace"]) == (
        "Ace aims for 120 mph (phase 2, tactic 1, 1w, hurried), but top speed makes it 80."
    )
