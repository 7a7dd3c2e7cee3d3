import msgspec
import pytest

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.edition import EDITION
from podium.domain.matches.game import Placing
from podium.domain.refusals import IllegalAction
from tests.support.florence import (
    GAME,
    after,
    chance,
    decide,
    evolved,
    play,
    position,
    setup_of,
)

DRAW, PASS = s.FlorenceDraw(), s.FlorencePass()
TENS = "b10 b10 b10 / b10 b10 b10 / b10 b10 b10"


def broken_rule(state, action):
    assert action not in GAME.legal_actions(state, state.active)
    with pytest.raises(IllegalAction) as raised:
        decide(state, action)
    return raised.value.facts["rule"]


def lines(table, code, cell):
    played = play(position(table, hand=f"{code} g3"), code, cell)[0]
    return [(line.cells, line.combo, line.points) for line in played.lines]


def test_f4_the_lines_are_the_rows_the_columns_and_the_diagonals():
    through = [[cells for cells, _, _ in lines(TENS, "J", cell)] for cell in range(9)]
    assert through[4] == [(3, 4, 5), (1, 4, 7), (0, 4, 8), (2, 4, 6)]
    assert through[0] == [(0, 1, 2), (0, 3, 6), (0, 4, 8)]
    assert through[8] == [(6, 7, 8), (2, 5, 8), (0, 4, 8)]
    assert [len(found) for found in through] == [3, 2, 3, 2, 4, 2, 3, 2, 3]


@pytest.mark.parametrize("cell", [-1, 9])
def test_f4_there_is_no_other_cell(cell):
    assert broken_rule(position(), s.FlorencePlay("y1", cell)) == "F4"


@pytest.mark.parametrize("code", ["y9", "J"])
def test_f5_while_a_cell_is_free_nothing_is_replaced(code):
    state = position("y1 y1 y1 / y1 y1 y1 / y1 . y1", hand=code)
    assert broken_rule(state, s.FlorencePlay(code, 0)) == "F5"
    assert GAME.legal_actions(state, 0) == [s.FlorencePlay(code, 7), DRAW, PASS]


@pytest.mark.parametrize(
    ("code", "laid"),
    [("y6", "y5"), ("y5", "y5"), ("r5", "y5"), ("J", "y10"), ("r1", "J"), ("J", "J2")],
)
def test_f6_a_card_replaces(code, laid):
    state = position(TENS.replace("b10", laid, 1), hand=f"{code} g3")
    assert play(state, code, 0)[0].replaced == laid
    assert GAME.view(after(state, s.FlorencePlay(code, 0)), None).table[0] == code


@pytest.mark.parametrize("code", ["y4", "r4", "r6"])
def test_f6_a_lower_card_or_a_higher_one_of_another_colour_does_not(code):
    state = position(TENS.replace("b10", "y5", 1), hand=code)
    assert broken_rule(state, s.FlorencePlay(code, 0)) == "F6"


def test_f7_a_play_or_a_pass_ends_the_turn():
    assert GAME.to_act(after(position(), s.FlorencePlay("y1", 0))) == (1,)
    assert GAME.to_act(after(position(), PASS)) == (1,)
    assert GAME.default_action(position(), 0) == PASS


def test_f7_after_a_draw_only_that_card_can_be_played():
    state = after(position(deck="g7 g8"), DRAW)
    drawn = GAME.view(state, 0).drawn
    assert GAME.view(state, 0).hand == ("y1", "y2", drawn)
    assert GAME.legal_actions(state, 0) == [*(s.FlorencePlay(drawn, n) for n in range(9)), PASS]
    assert broken_rule(state, s.FlorencePlay("y1", 0)) == "F7"
    assert broken_rule(state, DRAW) == "F7"


def test_f7_a_drawn_card_that_is_not_played_stays_in_the_hand():
    state = after(position(deck="g7"), DRAW, PASS, s.FlorencePlay("r1", 0))
    assert {s.FlorencePlay("g7", 1), s.FlorencePlay("y1", 1)} <= set(GAME.legal_actions(state, 0))


def test_f7_no_draw_from_an_empty_deck():
    assert broken_rule(position(deck=""), DRAW) == "F7"


@pytest.mark.parametrize("code", ["r1", "g1", "nobody", ""])
def test_f7_only_a_card_in_the_hand_is_played(code):
    assert broken_rule(position(), s.FlorencePlay(code, 0)) == "F7"


@pytest.mark.parametrize(
    ("row", "code", "scored"),
    [
        ("y5:dante y3:dante", "y9:dante", ("theme_trio", 6)),
        ("y9:dante y9:dante", "y3:dante", ("theme_trio", 6)),
        ("y5:dante y3:dante", "J", ("age_trio", 3)),
        ("y5:dante J", "y9:dante", ("age_trio", 3)),
        ("y5:dante y3:dante", "y9:giotto", ("age_trio", 3)),
        ("J J", "r1", ("age_trio", 3)),
        ("J J", "J", ("age_trio", 3)),
        ("y5 r5", "J", ("age_pair", 1)),
        ("J r5", "y1", ("age_pair", 1)),
        ("y5 r5", "y1", ("age_pair", 1)),
        ("r5 y5", "y1", ("age_pair", 1)),
        (". y5", "y1", ("age_pair", 1)),
        ("y5 .", "J", ("age_pair", 1)),
        ("r5 r6", "y1", None),
        (". .", "J", None),
    ],
)
def test_f8_a_line_scores_its_best_combo_only(row, code, scored):
    assert lines(f". {row} / . . . / . . .", code, 0) == ([((0, 1, 2), *scored)] if scored else [])


def test_f8_the_player_scores_every_line_through_the_cell_and_no_other():
    table = "y1 y2 y4 / y5:dante . y3:dante / r1 y6 b1"
    state = position(table, hand="y9:dante g3", scores=(2, 5), laid_by=(1,) * 9)
    assert GAME.view(after(state, s.FlorencePlay("y9:dante", 4)), None).scores == (2 + 11, 5)


def test_f8_a_combo_scores_anew_when_one_of_its_cards_is_replaced():
    assert lines("y1 y2 y3 / r1 g1 r2 / b1 b2 g2", "y7", 0) == [((0, 1, 2), "age_trio", 3)]


def test_f9_an_empty_hand_ends_the_match_and_the_higher_score_wins():
    state = position("y5 . . / . . . / . . .", hand="y1", scores=(3, 5))
    events = play(state, "y1", 1)
    assert events[-1] == s.FlorenceEnded("empty_hand")
    assert GAME.to_act(evolved(state, events)) == ()
    assert GAME.view(evolved(state, events), 0).active is None
    assert GAME.standings(evolved(state, events)) == (Placing(1, 1, 5), Placing(0, 2, 4))


def test_f9_the_match_ends_when_a_turn_leaves_neither_player_a_play_or_a_draw():
    last_draw = after(position(TENS, deck="g1", rival_deck=""), DRAW)
    assert GAME.to_act(last_draw) == (0,)
    assert decide(last_draw, PASS) == [s.FlorencePassed(0), s.FlorenceEnded("no_moves")]
    last_play = position(TENS, hand="g10 y1", deck="", rival_deck="")
    assert play(last_play, "g10", 0)[-1] == s.FlorenceEnded("no_moves")


@pytest.mark.parametrize(
    "way_on", [{"deck": "g1"}, {"rival_deck": "g1"}, {"hand": "J"}, {"rival": "r10"}]
)
def test_f9_the_match_goes_on_while_either_player_can_play_or_draw(way_on):
    state = position(TENS, **{"deck": "", "rival_deck": "", **way_on})
    assert decide(state, PASS) == [s.FlorencePassed(0)]


def test_f9_two_passes_in_a_row_without_drawing_end_the_match():
    assert after(position(), PASS, PASS).ending == "both_passed"
    assert after(position(), DRAW, PASS, PASS).ending is None
    assert after(position(), PASS, DRAW, PASS, PASS).ending is None
    assert after(position(), PASS, s.FlorencePlay("r1", 0), PASS).ending is None


def test_f9_equal_scores_share_first_place():
    state = after(position(scores=(7, 7)), PASS, PASS)
    assert GAME.standings(state) == (Placing(0, 1, 7), Placing(1, 1, 7))


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("scores", [(9, 0), (0, 9), (4, 4)])
def test_f9_a_player_who_resigns_is_second_whatever_the_score_and_the_turn(seat, scores):
    state = after(position(scores=scores), DRAW)
    state = evolved(state, GAME.withdraw(state, seat, chance()))
    other = 1 - seat
    assert GAME.to_act(state) == ()
    assert GAME.standings(state) == (
        Placing(other, 1, scores[other]),
        Placing(seat, 2, scores[seat]),
    )


def test_f10_nobody_else_sees_a_hand():
    state = after(position(deck="g7"), DRAW)
    assert GAME.view(state, 0).hand == ("y1", "y2", "g7")
    assert GAME.view(state, None).hand is None
    for seat in (1, None):
        seen = msgspec.json.encode(GAME.view(state, seat))
        assert not [code for code in (b"y1", b"y2", b"g7") if code in seen]
        assert GAME.redact(s.FlorenceDrew(0, "g7"), seat) == s.FlorenceDrew(0, None)
    assert GAME.redact(s.FlorenceDrew(0, "g7"), 0) == s.FlorenceDrew(0, "g7")


def test_f10_both_hands_are_shown_when_the_match_is_over():
    assert GAME.view(after(position(), PASS, PASS), None).hands == (("y1", "y2"), ("r1", "r2"))


def test_a_play_is_told_with_what_it_scored_and_why():
    scored = (s.FlorenceLine((3, 4, 5), "theme_trio", 6), s.FlorenceLine((1, 4, 7), "age_pair", 1))
    event = s.FlorencePlayed(1, "dante", 4, scored, "giglio")
    assert EDITION.describe(event, setup_of(), ["Ada", "Bo"]) == (
        "Bo plays Dante Alighieri in the centre in place of Giglio, "
        "and scores 7 points for 1 theme trio and 1 colour pair."
    )


def test_a_hidden_draw_is_told_without_its_card():
    assert EDITION.describe(s.FlorenceDrew(0, None), setup_of(), ["Ada"]) == "Ada draws a card."
