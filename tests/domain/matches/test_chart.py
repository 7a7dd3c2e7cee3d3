import math
import random

import pytest

from podium.domain.matches.chart import NEWCOMER, Finish, Tally, charts_of, ranked, tallies_after
from podium.domain.matches.game import Placing


def finish(players, places, scores=None, rated=True, game="pig"):
    scores = scores or [0] * len(places)
    podium = sorted(map(Placing, range(len(places)), places, scores), key=lambda each: each.place)
    return Finish(game, rated, tuple(players), tuple(podium))


def season(matches=300):
    luck = random.Random(1)
    sizes = [luck.randint(2, 5) for _ in range(matches)]
    return [finish(luck.sample("abcdefgh", n), luck.choices([1, 2, 3], k=n)) for n in sizes]


def test_f15_a_first_match_moves_two_newcomers_as_the_model_says():
    # Weng and Lin's update for two equals, worked out from the model's parameters.
    variance = 200**2 + 2**2
    spread = math.sqrt(2 * (variance + 100**2))
    gain = round(1000 * variance / spread / 2)
    doubt = round(1000 * math.sqrt(variance * (1 - (math.sqrt(variance) / spread) ** 3 / 4)))
    after = tallies_after({}, finish("ab", [2, 1], [7, 12]))
    assert after == {
        "a": Tally(7, 0, 1, 1_600_000 - gain, doubt),
        "b": Tally(12, 1, 1, 1_600_000 + gain, doubt),
    }
    assert (NEWCOMER.rating, after["a"].rating, after["b"].rating) == (1000, 956, 1083)


def test_f15_a_shared_first_place_is_a_win_for_both():
    after = tallies_after({}, finish("ab", [1, 1], [5, 5]))
    assert after["a"] == after["b"]
    assert (after["a"].wins, after["a"].skill) == (1, NEWCOMER.skill)


@pytest.mark.parametrize(
    "match",
    [finish("ab", [1, 2], rated=False), finish(["a", "b", None], [1, 2, 3]), finish("a", [1])],
)
def test_f15_only_rated_matches_among_people_count(match):
    assert charts_of([match]) == {}


def test_f15_equal_figures_share_a_rank_in_the_order_of_player_id():
    chart = {"d": Tally(9), "b": Tally(4), "a": Tally(4), "c": Tally(1, skill=1_700_000)}
    assert [row[:2] for row in ranked(chart)] == [(1, "d"), (2, "a"), (2, "b"), (4, "c")]
    assert [row[:2] for row in ranked(chart, "rating")] == [(1, "c"), (2, "a"), (2, "b"), (2, "d")]


def test_another_machines_last_bits_change_no_tally(monkeypatch):
    here, exp, luck = charts_of(season()), math.exp, random.Random(2)
    monkeypatch.setattr(math, "exp", lambda x: math.nextafter(exp(x), luck.choice([0, math.inf])))
    assert charts_of(season()) == here


def test_ratings_are_those_of_the_first_release():
    """A release of openskill that changed these would make audits disagree with stored charts."""
    chart = charts_of(season())["pig"]
    assert [(chart[player].skill, chart[player].doubt) for player in "abc"] == [
        (1641765, 68763),
        (1601474, 68508),
        (1577165, 66145),
    ]
