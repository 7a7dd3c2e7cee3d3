"""Swiss, knockout and heats, by example and over seeded random tournaments."""

import itertools
import random
from collections import Counter

import msgspec
import pytest

from podium.domain.audit import verify_export
from podium.domain.championships import commands as c
from podium.domain.championships import knockout, swiss, tournament
from podium.domain.championships.audience import audience_of
from podium.domain.championships.export import export_championship
from podium.domain.championships.standings import buchholz, standings
from podium.domain.championships.state import replay
from podium.domain.ledger.entry import ENGINE
from podium.domain.matches.seats import BotSeat, InviteSeat, MySeat, OpenSeat
from podium.domain.refusals import Refusal
from podium.domain.registry import BUILT_IN, Registry
from podium.services.championships.swiss_pairing import cheapest_tables
from tests.support.championships import CREATOR, Paper, terms_for

ME, OPEN, BOT, BEA = MySeat(), OpenSeat(), BotSeat(), InviteSeat("bea")


def refusal(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    return caught.value


def opened(form, entrants, rounds=None, **changes):
    rounds = rounds or knockout.rounds_for(len(entrants))
    terms = {"seeding": "rating", "points": (2, 0)}
    if form == "heats":
        terms |= {"table_size": 4, "points": (10, 6, 3, 1)}
    return Paper(terms_for(entrants, form, rounds, **terms | changes))


def seeded(form, count, rounds=None, **changes):
    """Entrant 0 is the top seed, and so on down."""
    cup = opened(form, [OPEN] * count, rounds, **changes)
    for entrant in range(count):
        cup.submit(f"p{entrant}", c.Join(entrant))
    cup.submit(ENGINE, c.Seed(c.Ratings(tuple(range(2000, 2000 - count, -1)), None, 0)))
    return cup


def pair(cup):
    if cup.now.terms.format == "swiss":
        tables = cheapest_tables(swiss.Field.of(cup.now))
    else:
        tables = tournament.fixed_tables(cup.now)
    cup.submit(ENGINE, c.Pair(tables))
    return tables


def favourites_win(cup):
    while cup.now.ready():
        cup.play(range(1, 257))


def test_a_swiss_sets_top_half_against_bottom_half_and_breaks_ties_by_buchholz():
    cup = seeded("swiss", 7, rounds=2)
    assert pair(cup) == ((0, 3), (4, 1), (2, 5), (6,))
    favourites_win(cup)
    cup.submit(ENGINE, c.Pair(((6, 0), (1, 2), (3, 4), (5,))))
    favourites_win(cup)
    assert buchholz(cup.now) == [4, 2, 6, 4, 6, 4, 6]
    assert [(rank, entrant) for rank, entrant, _ in cup.table()] == [
        *((1, 0), (2, 1), (3, 2), (3, 6), (5, 3), (5, 5), (7, 4))
    ]
    assert cup.now.ending == "completed"


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        (((6, 0), (1, 2), (3, 4)), "each remaining entrant"),
        (((6, 0), (1, 2), (3,), (4,), (5,)), "one bye"),
        (((0, 3), (1, 2), (6, 4), (5,)), "twice"),
        (((5, 0), (1, 2), (3, 4), (6,)), "second bye"),
        (((4, 0), (1, 2), (3, 6), (5,)), "swapped"),
        (((6, 0), (1, 2), (4, 5), (3,)), "swapped"),
        (((0, 6), (1, 2), (3, 4), (5,)), "sits first"),
    ],
)
def test_a_swiss_round_that_breaks_a_rule_is_refused(tables, said):
    cup = seeded("swiss", 7, rounds=2)
    pair(cup)
    favourites_win(cup)
    assert said in refusal(cup.submit, ENGINE, c.Pair(tables)).detail


def test_a_knockout_gives_byes_to_top_seeds_and_replays_a_draw_once():
    cup = seeded("knockout", 5)
    assert refusal(cup.submit, ENGINE, c.Pair(((0, 1), (2, 3), (4,)))).code == "malformed"
    assert pair(cup) == ((0,), (3, 4), (1,), (2,))
    assert cup.play({3: 1, 4: 1})[1:] == [c.ReplayOrdered(1)]
    assert cup.now.meetings[-1].entrants == (4, 3)
    assert cup.play({3: 1, 4: 1})[1:] == [c.Advanced(1, 3)]
    assert pair(cup) == ((3, 0), (2, 1))
    cup.play({3: 1, 0: 2})
    cup.begin(6)
    cup.submit(CREATOR, c.Remove(1))
    assert cup.score(6, {1: 1, 2: 2})[1:] == [c.Advanced(6, 2)]
    assert pair(cup) == ((2, 3),)
    assert cup.play({3: 1, 2: 2})[-1] == c.Ended("completed")
    assert [row[:2] for row in cup.table()] == [(1, 3), (2, 2), (3, 0), (4, 4), (5, 1)]


def test_heats_mix_the_tables_and_the_final_decides():
    cup = seeded("heats", 16, rounds=3)
    first = pair(cup)
    assert sorted(first[0]) == [0, 7, 8, 15]
    favourites_win(cup)
    assert all(len(set(new) & set(old)) == 1 for new in pair(cup) for old in first)
    favourites_win(cup)
    best = [entrant for _, entrant, _ in cup.table()[:4]]
    assert sorted(*pair(cup)) == sorted(best)
    cup.play({entrant: 4 - place for place, entrant in enumerate(best)})
    assert [entrant for _, entrant, _ in cup.table()[:4]] == best[::-1]


def test_the_organiser_is_in_charge():
    cup = opened("swiss", [ME, BEA, OPEN, OPEN, InviteSeat("eve")], rounds=2)
    assert refusal(cup.submit, CREATOR, c.Start()).code == "too_few_entrants"
    assert cup.submit("bea", c.Decline(1)) == [c.Declined(1)]
    cup.submit("cy", c.Join(1))
    for command in (c.Start(), c.Remove(0), c.Abort()):
        assert refusal(cup.submit, "cy", command).code == "not_your_championship"
    assert refusal(cup.submit, ENGINE, c.Start()).code == "not_your_championship"
    cup.submit(CREATOR, c.Remove(1))
    assert "removed you" in refusal(cup.submit, "cy", c.Join(2)).detail
    for entrant in (1, -1, 99):
        assert refusal(cup.submit, CREATOR, c.Remove(entrant)).code == "nobody_to_remove"
    for _ in range(tournament.MAX_DEPARTURES):
        cup.submit("di", c.Join(1))
        cup.submit("di", c.Withdraw(1))
    assert "left 3 times" in refusal(cup.submit, "di", c.Join(1)).detail
    cup.submit("bea", c.Join(3))
    cup.submit(CREATOR, c.Start())
    assert refusal(cup.submit, "eve", c.Join(4)).code == "championship_full"
    assert [row.entrant for row in standings(cup.now)] == [0, 3]
    assert cup.submit(CREATOR, c.Abort()) == [c.Ended("called_off")]
    assert [act.act for act in cup.now.progress.acts] == ["removed", "started", "called_off"]


@pytest.mark.parametrize("rated", [False, True])
def test_a_removal_resigns_no_rated_match(rated):
    cup = seeded("knockout", 2, rated=rated)
    pair(cup)
    cup.begin(0)
    cup.submit(CREATOR, c.Remove(1))
    assert cup.now.must_resign(1) is not rated


def test_a_result_is_told_to_its_own_entrants_and_a_pairing_to_all():
    def told():
        entry = cup.steps[-1].entry
        events = msgspec.to_builtins(entry.events)
        return audience_of(cup.now, entry.actor, events) - {ENGINE, CREATOR}

    cup = seeded("knockout", 4)
    pair(cup)
    assert told() == {"p0", "p1", "p2", "p3"}
    cup.play({0: 1, 3: 2})
    assert told() == {"p0", "p3"}


def test_a_full_field_waits_for_its_time():
    cup = opened("knockout", [ME, BOT], starts_at="2026-01-02T00:00:00.000Z")
    assert cup.now.status == "waiting"
    assert refusal(cup.submit, ENGINE, c.Start()).code == "not_your_championship"


def play_at_random(form, count, luck):
    most = {"swiss": min(swiss.most_rounds(count), 9 if count < 100 else 4), "heats": 4}
    rounds = luck.randint(2, most[form]) if form in most else None
    changes = {"table_size": luck.randint(3, 8)} if form == "heats" else {}
    entrants = [OPEN if n < 20 and luck.random() < 0.7 else BOT for n in range(count)]
    cup = opened(form, entrants, rounds, seeding="lot", **changes)
    for entrant in cup.now.vacancies():
        cup.submit(f"p{entrant}", c.Join(entrant))
    cup.submit(ENGINE, c.Seed(None))
    trouble = luck.choice([0, 0.05, 0.3])
    while not (now := cup.now).over:
        if luck.random() < trouble / 2 and now.remaining():
            player = now.players[leaver := luck.choice(now.remaining())]
            cup.submit(*(player, c.Withdraw(leaver)) if player else (CREATOR, c.Remove(leaver)))
        elif tournament.awaits_pairing(now):
            pair(cup)
        else:
            fixture = luck.choice(now.in_play())
            seated = now.meetings[fixture].entrants
            absent = [n for n in seated if now.players[n] and luck.random() < trouble]
            cup.score(fixture, {n: luck.randint(1, 4) for n in seated}, absent)
        if ready := cup.now.ready():
            for fixture in ready:
                cup.begin(fixture)
            busy = [n for each in cup.now.in_play() for n in cup.now.meetings[each].entrants]
            assert len(busy) == len(set(busy))
    return cup


def check_at_random(form, count, seed):
    cup = play_at_random(form, count, random.Random(f"{form} {count} {seed}"))
    now, table = cup.now, standings(cup.now)
    assert now.ending == "completed"
    assert sorted(row.entrant for row in table) == list(range(count))
    byes = Counter(m.entrants for m in now.meetings if len(m.entrants) == 1)
    assert form == "heats" or set(byes.values()) <= {1}
    played = [m for m in now.meetings if m.match]
    if form == "swiss":
        assert len({frozenset(m.entrants) for m in played}) == len(played)
        first, second = (Counter(m.entrants[seat] for m in played) for seat in (0, 1))
        assert all(abs(first[n] - second[n]) <= 2 for n in range(count))
        kept = [row.points for row in table if row.entrant not in now.progress.removed]
        assert kept == sorted(kept, reverse=True)
    if form == "knockout" and not now.withdrawn:
        assert [row.rank for row in table[:3]] == [1, 2, 3]
    if form == "heats":
        for _, heats in itertools.groupby(now.meetings, lambda m: m.round):
            sizes = [len(m.entrants) for m in heats]
            assert 2 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, now.terms.table_size)
    entries = [step.sealed for step in cup.steps]
    assert replay(entries) == now
    export = msgspec.json.decode(msgspec.json.encode(export_championship(now, entries, {})))
    assert export["format"] == "podium-championship/2"
    assert verify_export(export, Registry(BUILT_IN)).ok


@pytest.mark.parametrize("form", c.TOURNAMENT_FORMATS)
def test_any_small_tournament_ends_and_keeps_its_rules(form):
    for count, seed in itertools.product(range(3, 19), range(2)):
        check_at_random(form, count, seed)


@pytest.mark.slow
@pytest.mark.parametrize("form", c.TOURNAMENT_FORMATS)
def test_any_large_tournament_ends_and_keeps_its_rules(form):
    for count in (31, 32, 33, 64, 97, 129, 255, 256):
        check_at_random(form, count, seed=0)
