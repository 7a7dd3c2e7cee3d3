"""Each way in which rules 2 differ, beside what rules 1 decide in the same position."""

import pytest

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrBid, CfrPlot, CfrSetup
from podium.domain.games.cfr.edition import EDITION, FIRST_EDITION
from podium.domain.games.cfr.historical.cards import DRIVERS, FIRST_DRIVERS
from podium.domain.matches.game import HISTORICAL
from podium.domain.matches.seats import HistoricalSeat
from podium.domain.refusals import BadContent
from tests.support.cfr import (
    PERSON,
    Bench,
    ace,
    car,
    cards,
    driver,
    lane,
    notation,
    only,
    racing,
    seed,
    strategy,
    track,
)

PLAIN = track("", "", "", notation=notation(60))
CORNER = ("....33", "....44")


def by_rules(play):
    return play(FIRST_EDITION), play(EDITION)


def test_c12_a_leader_who_resigns_loses_at_once():
    def play(edition):
        bench = racing(car("9a"), car("1a"), edition=edition)
        bench.resign(0)
        return bench.ranking, bench.to_act

    assert by_rules(play) == (([0, 1], [1]), ([1, 0], []))


def test_c12_the_latest_to_resign_ranks_first_of_them_and_a_finisher_keeps_its_place():
    cars = car("30a", 20, lap=2), car("9a"), car("7a"), car("5a"), car("1a")
    bench = racing(*cars)
    bench.plot(20, 20, 20, 20, 20)
    bench.move(["1b"])
    for seat in (1, 0, 3):
        bench.resign(seat)
    assert (bench.ranking, bench.to_act) == ([0, 2, 4, 3, 1], [2])
    assert only(e.CfrRaceStopped, bench.resign(2)) == [e.CfrRaceStopped(4)]
    assert (bench.ranking, bench.to_act) == ([0, 4, 2, 3, 1], [])


def test_c12_a_car_that_crashed_keeps_its_progress_until_its_seat_resigns():
    bench = racing(car("4a", 160), car("1a"), on=track("....1", "....1"))
    bench.plot(160, 20)
    bench.move(lane("a", 5, 12))
    assert (bench[0].status, bench.ranking, bench.to_act) == ("crashed", [0, 1], [1])
    bench.resign(0)
    assert (bench.ranking, bench.to_act) == ([1, 0], [])


def test_c12_a_race_can_stop_while_a_price_is_due():
    bench = racing(car("1a", 80), car("1b"), on=track("..3", "..3"))
    bench.plot(80, 20)
    bench.move(lane("a", 2, 5))
    bench.resign(1)
    view = bench.game.view(bench.race, 0)
    assert (view.phase, view.due, view.run, bench.to_act) == ("over", None, None, [])


def test_c4_on_turn_1_the_grid_decides_the_order_and_the_standings():
    def play(edition):
        deck = cards([driver(bid={"formula": "2", "pay": [{"chips": "wear"}]})])
        bench = Bench([PERSON, HistoricalSeat("ace")], PLAIN, deck=deck, edition=edition)
        bench.start()
        bench.do(CfrSetup(0, 0, 0, 0, 0, 0))
        bench.do(CfrBid(0, 0), dice=[1])
        bench.do(CfrPlot(20))
        return bench.race.grid, bench.race.order, bench.ranking

    assert by_rules(play) == (((1, 0), (0, 1), [0, 1]), ((1, 0), (1, 0), [1, 0]))


def test_c4_only_a_row_with_a_historical_driver_goes_by_last_turns_speeds():
    def play(edition):
        cars = ace("5a", 100), car("5b", 80), car("5c", 120), car("1a", 100), car("1b", 80)
        bench = racing(*cars, on=PLAIN, turn=2, edition=edition)
        bench.plot(120, 80, 80, 100)
        return bench.race.order

    assert by_rules(play) == ((1, 0, 2, 4, 3), (2, 0, 1, 4, 3))


@pytest.mark.parametrize(
    ("rival", "lap", "hurried"), [("3a", 0, (False, True)), ("2a", 1, (True, False))]
)
def test_h6_company_is_whoever_began_the_turn_alongside(rival, lap, hurried):
    def play(edition):
        on, deck = track(notation=notation(60, hurry=True)), cards(only=[strategy(hurry=True)])
        bench = racing(car(rival, 60, lap=lap), ace("3b", 40), on=on, deck=deck, edition=edition)
        bench.plot(60 if lap == 0 else 20)
        bench.move(lane("a", 4, 6) if lap == 0 else ["3a"])
        return bench.pace().hurried

    assert by_rules(play) == hurried


@pytest.mark.parametrize(
    ("braking", "left"), [(["green", "red", "wear"], (18, 0)), (["wear", "red"], (17, 1))]
)
def test_h6_d_consults_the_braking_line(braking, left):
    on = track("..333", "..333", notation=notation(60, hurry=True))
    deck = cards(only=[strategy(hurry=True, braking=braking)])
    bench = racing(ace("1a", 60, red=1), ace("1b"), on=on, deck=deck)
    bench.pace()
    bench.do(bench.choice_of(HISTORICAL))
    assert (bench[0].speed, (bench[0].wear, bench[0].red)) == (80, left)


@pytest.mark.parametrize(("red", "left"), [(1, (18, 0)), (0, (17, 0))])
def test_h7_a_red_chip_passes_a_brake_test(red, left):
    bench = racing(
        ace("1a", 120, red=red), on=PLAIN, deck=cards(only=[strategy(braking=["red", "wear"])])
    )
    assert (bench.pace().speed, (bench[0].wear, bench[0].red)) == (60, left)


@pytest.mark.parametrize(
    ("space", "lap", "symbols", "speed"),
    [
        ("26a", 2, [], 140),
        ("26a", 1, [], 60),
        ("20a", 2, [], 80),
        ("20a", 2, ["1w"], 100),
        ("12a", 2, ["1w"], 60),
    ],
)
def test_h11_a_driver_clears_the_last_corner_as_fast_as_its_plan_pays_for(
    space, lap, symbols, speed
):
    def play(edition):
        picture = ".2...................44"
        on = track(picture, picture, notation=notation(60, {"1w": 60}))
        deck = cards(only=[strategy(symbols=symbols)])
        return racing(ace(space, 100, lap=lap), on=on, deck=deck, edition=edition).pace().speed

    assert by_rules(play) == (60, speed)


@pytest.mark.parametrize(
    ("at", "reads", "said"),
    [
        (
            ace("4a", 80),
            {"1w+chance": 100},
            "is 1 space from Hairpin (limit 60 to 80 mph) and means to spend 1 wear and take a"
            " chance there. The target is 100 mph.",
        ),
        (
            ace("4a", 60),
            {},
            "is 1 space from Hairpin (limit 60 to 80 mph) and means to spend nothing there."
            " The target is 80 mph.",
        ),
        (
            ace("20a"),
            {},
            "is 15 spaces from Hairpin (limit 60 to 80 mph) and means to spend 2 wear there."
            " The target is 80 mph, but start speed makes it 60.",
        ),
        (
            ace("5b", 80),
            {"2w": 120},
            "is in Hairpin (limit 60 to 80 mph) and means to spend 2 wear there."
            " The target is 120 mph.",
        ),
        (
            ace("27a", 120, lap=2),
            {},
            "is 4 spaces from the flag with no corner to come. The target is 160 mph.",
        ),
    ],
)
def test_h10_a_reason_names_the_strategy_the_phase_and_the_corner(at, reads, said):
    on = track(*CORNER, notation=notation(80, reads))
    on["corners"][0]["name"] = "Hairpin"
    plan = strategy(symbols=["2w", "1w+chance"]) | {"name": "Gambler"}
    plan["phases"][0]["name"] = "Raise"
    bench = racing(at, on=on, deck=cards(only=[plan]))
    sentence = EDITION.describe(bench.pace(), bench.setup, ["Ace"])
    assert sentence == f'Ace, in the "Raise" phase of Gambler, {said}'


def bidding(formula="0", bonus=0):
    return {"formula": formula, "bonus": bonus, "pay": [{"chips": "green"}]}


def test_a_card_takes_speeds_in_mph_and_bids_in_half_points():
    build = {"acceleration": 60, "deceleration": 1, "top_speed": 180, "start_speed": 80}
    deck = cards([driver(build=build, bid=bidding("½Die + 1", "1.5"))])
    events = Bench([HistoricalSeat("ace")], PLAIN, deck=deck).start(dice=[3])
    (built,), (bid,) = only(e.CfrCarBuilt, events), only(e.CfrBidPaid, events)
    assert built == e.CfrCarBuilt(0, e.CfrBuild(1, 1, 1, 0), 60, 60, 180, 80, 18, 9, 1)
    assert (bid.green, bid.half_points) == (5, 8)


@pytest.mark.parametrize(("when", "holds"), [("W ≥ 2C", 1), ("w≤C OR W ≠ 3", 0), ("W>1.5C", 0)])
def test_a_condition_reads_as_printed(when, holds):
    phase = DRIVERS.load(cards(only=[strategy(until=when)])).strategies["plan"].phases[0]
    assert phase.until({"W": 3, "c": 1 if holds else 2}) == holds


@pytest.mark.parametrize(
    "deck",
    [
        cards([driver(build={"top_speed": 180})]),
        cards([driver(bid=bidding("1.5"))]),
        cards([driver(bid=bidding("½"))]),
        cards([driver(bid=bidding(bonus="1"))]),
        cards(only=[strategy(until="W ≥ 1")]),
        cards(only=[strategy(symbols=[{"when": "W > C", "symbols": ["1w"]}])]),
        cards(only=[strategy(braking=["red"])]),
        cards(only=[strategy(braking=["wear"] * 4)]),
    ],
)
def test_rules_1_refuse_what_only_rules_2_read(deck):
    DRIVERS.load(deck)
    with pytest.raises(BadContent):
        FIRST_DRIVERS.load(deck)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"build": {"top_speed": 170}}, "points of `top_speed`, or mph in steps of 20"),
        ({"build": {"acceleration": 3}}, "-1 to 2 points of `acceleration`"),
        ({"bid": bidding("1.25")}, "needs an operator"),
        ({"bid": bidding(bonus="die")}, "needs a number where it has 'die'"),
        ({"bid": bidding(bonus="20.5")}, "from 0 to 20"),
        ({"bid": bidding(bonus=1.5)}, 'halves as text, such as "1.5"'),
    ],
)
def test_a_mistake_in_a_printed_card_is_named(fields, message):
    with pytest.raises(BadContent, match=message):
        DRIVERS.load(cards([driver(**fields)]))


def test_rules_1_can_read_the_seeded_cards():
    """During an upgrade, an older node makes its matches from the seeds of a newer one."""
    strategies = FIRST_DRIVERS.load(seed("drivers", "classic")).strategies.values()
    assert min(len(phase.tactics) for plan in strategies for phase in plan.phases) >= 3
