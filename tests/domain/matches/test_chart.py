import math
import random

import pytest
from msgspec.structs import replace

from podium.domain.matches.chart import NEWCOMER, Finish, Tally, charts_of, ranked, tallies_after
from podium.domain.matches.conduct import Conduct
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
        "a": Tally(7, 0, 1, 1_600_000 - gain, doubt, ("b",)),
        "b": Tally(12, 1, 1, 1_600_000 + gain, doubt, ("a",)),
    }
    assert (NEWCOMER.rating, after["a"].rating, after["b"].rating) == (1000, 956, 1083)


def test_f15_by_rules_1_a_shared_first_place_is_a_win_for_both():
    after = tallies_after({}, finish("ab", [1, 1], [5, 5]))
    assert after["a"] == replace(after["b"], rivals=("b",))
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


PLAYED, UNMOVED = Conduct(decisions=3), Conduct()
RESIGNED, TIMED_OUT = Conduct(decisions=2, left=True), Conduct(left=True, absent=True)


def by_rules_2(places, scores, conduct, chart=None):
    match = finish("abcde"[: len(places)], places, scores)
    return tallies_after(chart or {}, replace(match, rules=2, conduct=tuple(conduct)))


def figures(tallies):
    return [(tally.points, tally.wins, tally.rating) for tally in tallies.values()]


@pytest.mark.parametrize(
    ("places", "scores", "conduct", "due"),
    [
        ([1, 2], [9, 4], [PLAYED, PLAYED], [(9, 1, 1083), (4, 0, 956)]),
        ([1, 2], [9, 4], [PLAYED, RESIGNED], [(0, 0, 1000), (0, 0, 937)]),
        ([1, 2], [0, 0], [UNMOVED, TIMED_OUT], [(0, 0, 1000), (0, 0, 937)]),
        ([1, 2], [1, 0], [TIMED_OUT, TIMED_OUT], [(0, 0, 1000), (0, 0, 1000)]),
        ([1, 2], [9, 4], [RESIGNED, PLAYED], [(0, 0, 937), (0, 0, 1000)]),
        ([1, 2], [0, 9], [UNMOVED, Conduct(5, left=True)], [(0, 0, 1000), (0, 0, 937)]),
        ([1, 1], [0, 0], [UNMOVED, UNMOVED], [(0, 0, 1000), (0, 0, 1000)]),
        ([1, 1], [0, 0], [PLAYED, PLAYED], [(0, 0, 1000), (0, 0, 1000)]),
        ([1, 1], [5, 5], [PLAYED, PLAYED], [(5, 0, 1019), (5, 0, 1019)]),
        (
            [1, 2, 3],
            [2, 1, 0],
            [PLAYED, PLAYED, UNMOVED],
            [(1, 1, 1083), (0, 0, 956), (0, 0, 1000)],
        ),
    ],
)
def test_f15_idle_seats_and_shared_first_places(places, scores, conduct, due):
    assert figures(by_rules_2(places, scores, conduct)) == due


def test_f15_a_first_place_shared_by_some_is_a_win():
    assert [each.wins for each in by_rules_2([1, 1, 3], [1, 1, 0], [PLAYED] * 3).values()] == [
        1,
        1,
        0,
    ]


def test_f15_idle_seats_never_gain_and_change_nothing_for_those_who_beat_them():
    luck, chart = random.Random(3), charts_of(season(40))["pig"]
    chart["e"] = Tally(skill=-2_000_000)
    for _ in range(200):
        racers, idlers = luck.choice([(2, 1), (2, 3), (3, 2), (4, 1)])
        places = luck.sample(range(1, racers + 1), racers)
        alone = by_rules_2(places, [racers - n for n in places], [PLAYED] * racers, chart)
        places += range(racers + 1, racers + idlers + 1)
        conduct = [PLAYED] * racers + luck.choices([UNMOVED, RESIGNED, TIMED_OUT], k=idlers)
        after = by_rules_2(places, [len(places) - n for n in places], conduct, chart)
        assert alone.items() <= after.items()
        for player, how in list(zip(after, conduct, strict=True))[racers:]:
            was, now = chart[player], after[player]
            assert (now.points, now.wins, now.rivals) == (was.points, was.wins, was.rivals)
            assert now.rating < was.rating if how.left else now.rating == was.rating


def test_f15_a_row_is_provisional_until_five_different_rivals_have_played():
    def met(rivals, conduct=PLAYED):
        matches = (finish(["a", rival], [1, 2]) for rival in rivals)
        return charts_of(replace(m, rules=2, conduct=(PLAYED, conduct)) for m in matches)["pig"]

    assert met("bcde" * 5)["a"].provisional
    assert met("bcdefgh", RESIGNED)["a"].provisional
    assert not met("bcdef")["a"].provisional
