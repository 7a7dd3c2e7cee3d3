from dataclasses import replace
from datetime import date

import pytest

from podium.domain.games.formula_elf import events as e
from podium.domain.games.formula_elf.actions import ElfGear, ElfRoll, ElfVroom
from podium.domain.games.formula_elf.edition import EDITION
from podium.domain.games.formula_elf.options import ElfFacts
from podium.domain.matches.chance import SeededChance, shuffled
from podium.domain.matches.game import Entrant, Placing
from podium.domain.matches.referee import settle_options
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table
from podium.domain.refusals import Malformed
from podium.system.installed import seeded_box
from tests.support.elf import GAME, on_track

AGES = [Entrant(), Entrant(date(1980, 5, 1)), Entrant(), Entrant(date(2015, 1, 1))]


def started(grid, entrants=AGES, seed=1):
    box = seeded_box(EDITION, {"grid": grid})
    return Table(box, [BotSeat()] * len(entrants), seed, entrants=entrants).match


def test_e2_karts_start_on_the_grid_behind_the_line():
    race = started("seat_order").state
    assert [(kart.space, kart.lap) for kart in race.karts] == [(s, -1) for s in race.track.grid]


def test_e2_a_kart_finishes_only_after_all_its_laps():
    race = on_track("B A | .", laps=2)
    race.drive(4)
    race.drive(4)
    assert (race.view.round, race.places) == (2, [None, None])


def test_e3_the_youngest_is_first_and_those_without_a_date_are_last():
    match = started("youngest_first")
    assert match.setup.facts == ElfFacts(age_order=(3, 1, 0, 2))
    assert match.state.order == (3, 1, 0, 2)
    assert match.state.karts[3].space == match.state.track.grid[0]


@pytest.mark.parametrize("born", [date(1980, 1, 1), date(1980, 5, 1), date(1980, 12, 31)])
def test_e3_those_born_in_one_year_line_up_in_seat_order(born):
    assert started("youngest_first", [AGES[0], AGES[1], Entrant(born)]).state.order == (1, 2, 0)


@pytest.mark.parametrize("grid", ["seat_order", "random"])
def test_e3_other_grids_tell_nothing_of_ages(grid):
    assert started(grid).setup.facts == ElfFacts(age_order=(0, 1, 2, 3))


def test_e3_a_random_grid_is_the_ledgers_shuffle_of_the_seats():
    matches = [started("random", seed=seed) for seed in range(4)]
    for match in matches:
        assert list(match.state.order) == shuffled(range(4), SeededChance(match.seed, seq=2))
    assert len({match.state.order for match in matches}) > 1


def test_e3_a_rated_match_has_a_random_grid():
    assert settle_options(EDITION, {"grid": "seat_order"}, rated=True).grid == "random"


@pytest.mark.parametrize("order", [(), (0,), (0, 0), (1, 2), (-1, 0), (0, 1, 2)])
def test_e3_facts_must_order_every_seat(order):
    with pytest.raises(Malformed, match="age_order"):
        GAME.initial(replace(on_track("A B").setup, facts=ElfFacts(order)))


def test_e4_the_order_is_fixed_for_the_round_and_then_follows_progress():
    race = on_track("C . A . . .", ". B . . . .")
    race.drive(4)
    race.drive(2, 3, 4, 5)
    assert (race.view.order, race.view.active) == ((0, 1, 2), 2)
    assert race.drive(4)[-2:] == [e.ElfRoundStarted(2, (1, 0, 2)), e.ElfTurnStarted(1)]


def test_e11_the_furthest_at_the_end_of_the_round_wins_not_the_first_over():
    race = on_track(". A | . .", "B . | . .")
    race.drive(4)
    assert race.places == [None, None]
    race.drive(2, 3, 4)
    assert race.places == [2, 1]
    assert (race.view.phase, race.spaces, GAME.to_act(race.race)) == ("over", [None, None], [])
    assert GAME.standings(race.race) == (Placing(1, 1, score=1), Placing(0, 2, score=0))


def test_e11_a_finisher_leaves_the_track_and_the_last_kart_takes_the_free_place():
    race = on_track("C . . B A | .")
    for _ in range(3):
        race.drive(4)
    assert (race.places, race.view.order) == ([1, None, None], (1, 2))
    assert race.drive(4)[0] == e.ElfMoved(1, ("a1",), spun=False, lap=1)
    race.drive(4)
    assert race.places == [1, 2, 3]


def test_e11_a_kart_over_the_line_may_still_vroom():
    race = on_track("B A | .", boost=3)
    race.drive(4)
    race.act(ElfVroom(take=True))
    race.drive(2, 4)
    assert race.spaces[0] == "a3"


def test_e12_those_who_resign_fill_the_places_from_the_bottom():
    race = on_track("D C B A")
    assert race.resign(1) == [e.ElfPlaced(1, 4, resigned=True)]
    assert [placing.seat for placing in GAME.standings(race.race)] == [0, 2, 3, 1]
    race.resign(3)
    race.resign(0)
    assert (race.places, race.view.phase) == ([2, 4, 1, 3], "over")


def test_e12_a_resigned_kart_neither_blocks_nor_has_a_turn():
    race = on_track("C A B .", dice=[4])
    race.resign(1)
    assert race.view.dice == (4,)
    assert race.move("a3") == [e.ElfMoved(0, ("a3",), False, lap=0), e.ElfTurnStarted(2)]


@pytest.mark.parametrize("steps", [0, 1, 2], ids=["dice", "rolling", "vroom"])
def test_e12_resigning_in_any_phase_of_a_turn_passes_it_on(steps):
    race = on_track("C B A", boost=3)
    for step in [lambda: race.roll(4), lambda: race.move("a4")][:steps]:
        step()
    race.resign(0)
    view = race.view
    assert (view.active, view.phase, view.dice, view.rerolls_left) == (1, "dice", (), 2)


def test_e12_the_last_to_move_ends_the_round_by_resigning():
    race = on_track("D . C . B . A | .")
    for _ in range(3):
        race.drive(4)
    race.resign(3)
    assert (race.places, race.view.round, race.view.order) == ([1, None, None, 4], 2, (1, 2))


def test_e12_a_kart_on_the_podium_keeps_its_place():
    race = on_track("C . B . A | .")
    for _ in range(3):
        race.drive(4)
    assert race.resign(0) == []
    race.resign(1)
    assert race.places == [1, 3, 2]


def test_e12_over_the_line_is_not_yet_on_the_podium():
    race = on_track("C . B . A | .")
    race.drive(4)
    race.resign(0)
    assert race.places == [3, None, None]


def test_e12_gears_are_shown_when_the_only_seat_still_choosing_resigns():
    race = on_track("C B A", level="advanced")
    race.choose(4, 5)
    assert race.resign(2)[1:] == [e.ElfGearsRevealed((4, 5, None)), e.ElfTurnStarted(0)]


def test_e12_the_secret_gear_of_a_seat_that_resigns_is_never_shown():
    race = on_track("C B A", level="advanced")
    race.choose(6, 5)
    assert race.resign(0) == [e.ElfPlaced(0, 3, resigned=True)]
    revealed = race.act(ElfGear(2), seat=2)[1:]
    assert revealed == [e.ElfGearsRevealed((None, 5, 2)), e.ElfTurnStarted(1)]
    assert (race.view.karts[0].gear, race.view.karts[0].gears_used) == (None, ())


def test_e12_a_race_that_ends_while_gears_are_secret_shows_none():
    race = on_track("B A", level="advanced")
    race.choose(6)
    race.resign(1)
    assert [kart.gear for kart in race.view.karts] == [None, None]


def test_e15_all_choose_at_once_and_nobody_sees_a_gear_until_all_have():
    race = on_track("C B A", level="advanced")
    assert GAME.to_act(race.race) == [0, 1, 2]
    (chosen,) = race.act(ElfGear(5), seat=1)
    assert GAME.to_act(race.race) == [0, 2]
    for viewer, gear in [(1, 5), (0, None), (None, None)]:
        kart = GAME.view(race.race, viewer).karts[1]
        assert (kart.gear, kart.gear_chosen, kart.gears_used) == (gear, True, ())
        assert GAME.redact(chosen, viewer) == e.ElfGearChosen(1, gear)
    race.act(ElfGear(2), seat=2)
    assert race.act(ElfGear(4), seat=0)[1] == e.ElfGearsRevealed((4, 5, 2))
    assert [(k.gear, k.gears_used) for k in race.view.karts] == [(4, (4,)), (5, (5,)), (2, (2,))]


def test_e15_the_gear_fixes_the_dice_of_an_extra_turn_too():
    race = on_track("B A", level="advanced", boost=3)
    race.choose(2, 4)
    assert (race.legal(), race.refuses(ElfRoll(3))) == ([ElfRoll(2)], "E15")
    race.drive(2, 4)
    race.act(ElfVroom(take=True))
    assert (race.legal(), race.refuses(ElfRoll(3))) == ([ElfRoll(2)], "E15")


def play_round(race, gear):
    race.choose(gear, gear)
    race.drive(*[2] * gear)
    return race.drive(*[2] * gear)


def test_e15_a_face_up_card_cannot_be_chosen():
    race = on_track("B A", level="advanced")
    play_round(race, 1)
    assert race.legal() == [ElfGear(gear) for gear in range(2, 7)]
    assert [race.refuses(ElfGear(gear), seat=0) for gear in (0, 1, 7)] == ["E15"] * 3


def test_e16_four_face_up_cards_come_back_at_the_end_of_the_round():
    race = on_track("B A", level="advanced")
    for gear in (6, 5, 4):
        play_round(race, gear)
    assert race.view.karts[0].gears_used == (6, 5, 4)
    assert play_round(race, 3)[1:3] == [e.ElfGearsReturned(0), e.ElfGearsReturned(1)]
    assert len(race.legal()) == 6


def test_standings_in_mid_race_go_by_progress():
    race = on_track("A . B C")
    assert GAME.standings(race.race) == (Placing(2, 1, 2), Placing(1, 2, 1), Placing(0, 3, 0))
