"""The rules of a championship, by example and over seeded random seasons."""

import itertools
import random
from collections import Counter

import pytest

from podium.domain.championships import commands as c
from podium.domain.championships.schedule import fixtures_of
from podium.domain.championships.standings import awards_for, standings
from podium.domain.championships.state import replay
from podium.domain.ledger.entry import ENGINE
from podium.domain.matches.seats import BotSeat, HistoricalSeat, InviteSeat, MySeat, OpenSeat
from podium.domain.refusals import Refusal
from tests.support.championships import CREATOR, Paper, terms_for

ME, OPEN, BOT, BEA = MySeat(), OpenSeat(), BotSeat(), InviteSeat("bea")


def refusal(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    return caught.value.code


@pytest.mark.parametrize(
    ("places", "points"),
    [
        ((1, 2, 3, 4), [10, 6, 3, 0]),
        ((1, 1, 3, 4), [8, 8, 3, 0]),
        ((1, 2, 2, 4), [10, 4, 4, 0]),
        ((1, 2, 3, 3), [10, 6, 1, 1]),
        ((1, 1, 2, 3), [8, 8, 3, 0]),
    ],
)
def test_a_shared_place_splits_the_points_that_it_covers(places, points):
    assert [award.points for award in awards_for(dict(enumerate(places)), (10, 6, 3))] == points


def test_level_points_go_to_whoever_has_more_wins():
    cup = Paper(terms_for([BOT] * 3, rounds=2, points=(4, 2, 0)))
    cup.play([2, 1, 3])
    cup.play([2, 3, 1])
    assert cup.table() == [(1, 1, 4), (1, 2, 4), (3, 0, 4)]


def test_level_records_go_to_whoever_won_their_meeting():
    cup = Paper(terms_for([BOT] * 4, "round_robin", rounds=1, points=(2, 0)))
    beats = {(1, 0), (0, 2), (0, 3), (1, 2), (3, 1), (2, 3)}
    while ready := cup.now.ready():
        a, b = cup.now.field(ready[0])
        cup.play({a: 1, b: 2} if (a, b) in beats else {a: 2, b: 1})
    assert cup.table() == [(1, 1, 4), (2, 0, 4), (3, 2, 2), (4, 3, 2)]
    assert cup.now.ending == "completed"


@pytest.mark.parametrize("count", range(2, c.MAX_ENTRANTS + 1))
def test_a_round_robin_is_complete_and_even_handed(count):
    fixtures = fixtures_of("championship:x", terms_for([BOT] * count, "round_robin", rounds=2))
    assert sorted(f.entrants for f in fixtures) == list(itertools.permutations(range(count), 2))
    first_round = [f.entrants for f in fixtures if f.round == 0]
    assert len(set(map(frozenset, first_round))) == count * (count - 1) // 2
    first, second = (Counter(seat) for seat in zip(*first_round, strict=True))
    assert all(abs(first[n] - second[n]) <= 1 for n in range(count))


def test_a_series_gives_everyone_every_seat_and_draws_lots_for_the_first():
    terms = terms_for([BOT] * 4, rounds=4)
    seatings = [f.entrants for f in fixtures_of("championship:x", terms)]
    assert all(sorted(seat) == [0, 1, 2, 3] for seat in zip(*seatings, strict=True))
    poles = Counter(fixtures_of(f"championship:{n}", terms)[0].entrants[0] for n in range(400))
    assert all(70 < poles[entrant] < 130 for entrant in range(4))


def test_pairs_with_nobody_in_common_play_side_by_side():
    assert Paper(terms_for([BOT] * 6, "round_robin")).now.ready() == [0, 1, 2]


def test_it_starts_when_the_last_place_is_taken():
    cup = Paper(terms_for([ME, BEA, OPEN]))
    assert refusal(cup.submit, "cy", c.Join(1)) == "not_invited"
    assert refusal(cup.submit, "bea", c.Join(2)) == "not_invited"
    assert cup.submit("cy", c.Join(2)) == [c.Joined(2, "cy")]
    assert cup.submit("cy", c.Withdraw(2)) == [c.Left(2)]
    assert refusal(cup.begin, 0) == "fixture_not_ready"
    cup.submit("bea", c.Join(1))
    assert cup.submit("di", c.Join(2)) == [c.Joined(2, "di"), c.Started()]
    assert refusal(cup.submit, CREATOR, c.Abort()) == "championship_started"


@pytest.mark.parametrize(
    ("actor", "command", "reason"),
    [
        ("bea", c.Decline(1), "declined"),
        (CREATOR, c.Abort(), "called_off"),
        (ENGINE, c.Abort(), "expired"),
    ],
)
def test_it_can_end_before_it_starts(actor, command, reason):
    cup = Paper(terms_for([ME, BEA]))
    assert refusal(cup.submit, "cy", command).startswith("not_")
    assert cup.submit(actor, command) == [c.Ended(reason)]
    assert refusal(cup.submit, "bea", c.Join(1)) == "championship_over"


def test_only_the_engine_begins_and_scores_and_each_match_counts_once():
    cup = Paper(terms_for([ME, BOT]))
    assert refusal(cup.submit, CREATOR, c.Begin(0, "m")) == "not_the_engine"
    assert refusal(cup.begin, 1) == "fixture_not_ready"
    cup.play([1, 2])
    assert refusal(cup.submit, CREATOR, cup.steps[-1].entry.command) == "not_the_engine"
    assert refusal(cup.score, 0, [1, 2]) == "fixture_not_in_play"
    assert refusal(cup.submit, ENGINE, c.Begin(1, "match-0")) == "malformed"
    assert refusal(cup.submit, ENGINE, c.Withdraw(0)) == "not_an_entrant"


def test_the_withdrawn_keep_their_points_and_their_rival_walks_over():
    cup = Paper(terms_for([ME, BOT]))
    cup.play([1, 2])
    walkovers = [c.Walkover(n, (c.Award(1, 1, 10),)) for n in (1, 2)]
    assert cup.submit(CREATOR, c.Withdraw(0)) == [c.Withdrawn(0), *walkovers, c.Ended("completed")]
    assert cup.table() == [(1, 1, 26), (2, 0, 10)]


def test_two_absences_in_a_row_withdraw_an_entrant():
    cup = Paper(terms_for([ME, BOT, BOT], rounds=6))
    for absent in ([0], [], [0]):
        cup.play([3, 1, 2], absent)
    assert cup.now.withdrawn == ()
    assert cup.play([3, 1, 2], [0])[1:] == [c.Withdrawn(0)]
    assert sorted(cup.begin(4)[0].entrants) == [1, 2]


@pytest.mark.parametrize(
    "terms",
    [
        terms_for([ME, ME]),
        terms_for([BEA, BEA]),
        terms_for([InviteSeat(CREATOR), BOT]),
        terms_for([ME, HistoricalSeat()]),
        terms_for([HistoricalSeat("x")] * 2, drivers={"x": "X"}),
        terms_for([ME, BOT], points=(1, 2)),
        terms_for([ME, BEA], clock=None),
        terms_for([ME, BOT], clock=None, rated=True),
        terms_for([BOT] * 3, "round_robin", min_seats=3),
        terms_for([BOT] * 16, "round_robin", rounds=3),
    ],
)
def test_impossible_terms_are_refused(terms):
    assert refusal(Paper, terms) == "malformed"


@pytest.mark.parametrize("seed", range(60))
def test_any_season_ends_with_a_table_that_adds_up(seed):
    luck = random.Random(seed)
    entrants = [luck.choice([OPEN, OPEN, BOT]) for _ in range(luck.randint(2, 6))]
    form = luck.choice(["series", "round_robin"])
    cup = Paper(terms_for(entrants, form, luck.randint(1, 3)), name=f"cup-{seed}")
    for entrant in cup.now.vacancies():
        cup.submit(f"player-{entrant}", c.Join(entrant))
    while not (now := cup.now).over:
        staying = [n for n, player in enumerate(now.players) if player and n not in now.withdrawn]
        fixture = luck.choice([*now.ready(), *now.in_play()])
        if staying and luck.random() < 0.06:
            cup.submit(now.players[leaver := luck.choice(staying)], c.Withdraw(leaver))
        elif fixture in now.ready():
            assert not set(cup.begin(fixture)[0].entrants) & set(now.withdrawn)
        else:
            absent = [n for n in now.field(fixture) if n in staying and luck.random() < 0.3]
            cup.score(fixture, [luck.randint(1, 3) for _ in entrants], absent)
        busy = [n for fixture in cup.now.in_play() for n in cup.now.field(fixture)]
        assert len(busy) == len(set(busy))

    assert now.status == "finished"
    assert replay(step.sealed for step in cup.steps) == now
    awards = [award for meeting in now.meetings for award in meeting.awards]
    table = standings(now)
    assert sorted(row.entrant for row in table) == list(range(len(entrants)))
    for row in table:
        assert row.points == sum(a.points for a in awards if a.entrant == row.entrant)
    for better, worse in itertools.pairwise(table):
        assert (better.points, better.wins) >= (worse.points, worse.wins)
        assert better.rank <= worse.rank
    for meeting in now.meetings:
        on_offer = sum(now.terms.points[: len(meeting.awards)])
        assert sum(award.points for award in meeting.awards) <= on_offer
