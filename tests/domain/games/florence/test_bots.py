from itertools import combinations
from statistics import fmean

import pytest

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.grid import cells_for, points, scoring_lines
from podium.domain.games.florence.odds import UnknownHand
from podium.domain.matches.chance import shuffled
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.simulation import play_matches, summarise
from tests.support.florence import BOX, FLORENCE, chance, choice, position

TENS = "b10 b10 b10 / b10 b10 b10 / b10 b10 b10"
THINKERS = pytest.mark.parametrize("level", ["casual", "strong"])


@THINKERS
def test_a_bot_completes_a_trio(level):
    state = position("y5:dante y3:dante . / . . . / . . .", hand="y8 J y9:dante")
    assert choice(level, state, chance()) == s.FlorencePlay("y9:dante", 2)


@THINKERS
def test_a_bot_with_nothing_to_play_draws_if_it_can(level):
    assert choice(level, position(TENS), chance()) == s.FlorenceDraw()
    assert choice(level, position(TENS, deck=""), chance()) == s.FlorencePass()


@THINKERS
def test_a_bot_answers_a_pass_with_a_pass_only_when_it_is_ahead(level):
    assert choice(level, position(scores=(1, 0), idle_passes=1), chance()) == s.FlorencePass()
    assert choice(level, position(scores=(0, 1), idle_passes=1), chance()) != s.FlorencePass()


@THINKERS
def test_a_bot_plays_its_last_card_to_win_and_never_to_lose(level):
    assert choice(level, position(TENS, hand="J", scores=(0, 11)), chance()).cell == 4
    assert choice(level, position(TENS, hand="J", scores=(0, 13)), chance()) == s.FlorenceDraw()


def test_the_strong_bot_does_not_set_up_its_rivals_trio():
    table = "y5:dante . . / . . . / . . ."
    state = position(table, hand="y3:dante g7", rival="y9:dante r1", deck="", rival_deck="")
    assert points(scoring_lines(state.grid, *_laid(state, choice("casual", state, chance())))) == 1
    card, cell = _laid(state, choice("strong", state, chance()))
    assert not scoring_lines(state.grid, card, cell)


def _laid(state, play):
    return state.card_set.cards[play.card], play.cell


@pytest.mark.parametrize("seed", range(40))
def test_an_unknown_hands_best_score_is_the_mean_over_every_hand(seed):
    luck = chance(seed)
    few = [c for c in FLORENCE.cards.values() if c.theme in ("dante", "giotto", "music", None)]
    grid = shuffled(shuffled(few, luck)[: 9 - seed % 3] + [None] * (seed % 3), luck)
    cards = shuffled(few, luck)[:9]
    best = [
        max((points(scoring_lines(grid, card, n)) for n in cells_for(grid, card)), default=0)
        for card in cards
    ]
    expected = fmean(max(hand) for hand in combinations(best, 3))
    assert UnknownHand(cards, 3).best_score(grid) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("better", "worse", "least"),
    [("casual", "random", 0.9), ("strong", "random", 0.9), ("strong", "casual", 0.6)],
)
@pytest.mark.slow
def test_each_level_beats_the_ones_below(better, worse, least):
    outcomes = list(play_matches(BOX, [BotSeat(better), BotSeat(worse)], 20, seed=1))
    assert summarise(outcomes).contenders[0].win_rate.value >= least
