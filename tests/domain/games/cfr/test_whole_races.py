import random
from statistics import mean, stdev

import msgspec
import pytest

from benchmarks.cfr_field import equal_cars
from podium.domain.games.cfr import actions as a
from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.edition import EDITION
from podium.domain.games.cfr.view import CfrView
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.game import Turn
from podium.domain.matches.seats import BotSeat, HistoricalSeat
from podium.domain.matches.table import Table, pack_box
from podium.domain.refusals import IllegalAction
from podium.system.installed import seed_library
from tests.support.cfr import GAME, box, only, seed, track

TRACKS = sorted(seed_library(EDITION)["track"])
CASUAL, STRONG = BotSeat("casual"), BotSeat("strong")


def luck():
    return SeededChance(bytes(32))


def events_of(table):
    return [event for step in table.steps for event in step.entry.events]


def played(track_id, seats, number, laps=3):
    table = Table(box(track_id, laps), seats, number)
    table.play_out()
    return table


def check_invariants(before, after):
    spaces = [car.space for car in after.cars if car.space]
    assert len(spaces) == len(set(spaces))
    for old, car in zip(before.cars, after.cars, strict=True):
        assert min(car.wear, car.green, car.red, car.speed) >= 0
        assert car.speed % 20 == 0
        assert car.progress >= old.progress
        assert (car.out is None) == (car.status in ("running", "spun"))
        assert (car.status == "finished") == (car.lap == after.laps)
        if before.phase != "setup":
            assert car.wear <= old.wear
            assert car.skill <= old.skill


def stray_action(draw, race, car):
    """A well-typed action that may or may not be legal."""
    here, path = race.track.spaces[car.space or race.track.document.grid[0]], []
    for _ in range(draw.randrange(12)):
        here = draw.choice(here.next)
        path.append(here.id)
    small = [draw.randint(-1, 3) for _ in range(6)]
    return draw.choice(
        [
            a.CfrMove(tuple(path), draw.choice([None, 20 * draw.randrange(9)])),
            a.CfrMove(tuple(path)),
            a.CfrPlot(20 * draw.randrange(12), draw.random() < 0.5),
            a.CfrPay(small[0], draw.random() < 0.5, small[1], small[2]),
            a.CfrSetup(*small),
            a.CfrBid(small[0], small[1]),
            a.CfrBreakRed(),
            a.CfrPace(),
        ]
    )


def wild_race(table, number):
    """Casual, random, default and stray actions, with a resignation now and then."""
    draw, race = random.Random(number), table.match.state
    while seats := GAME.to_act(race):
        seat, chance = draw.choice(seats), SeededChance(draw.randbytes(32))
        legal = GAME.legal_actions(race, seat)
        assert 0 < len(legal) == len(set(legal)) <= 300
        for action in (*draw.sample(legal, min(3, len(legal))), GAME.default_action(race, seat)):
            GAME.decide(race, seat, action, luck())
        turn = Turn(table.match.setup, seat, GAME.view(race, seat), legal.copy, chance)
        level = "historical" if race.cars[seat].historical else "casual"
        try:
            events = GAME.decide(race, seat, stray_action(draw, race, race.cars[seat]), chance)
        except IllegalAction:
            action = EDITION.bots[draw.choice([level] * 5 + ["random"])](turn)
            events = GAME.decide(race, seat, action, chance)
        if draw.random() < 0.005:
            events = GAME.withdraw(race, draw.randrange(len(race.cars)), chance)
        before = race
        for event in events:
            race = GAME.evolve(race, event)
            EDITION.describe(event, table.match.setup, "ABCDEFGHIJKL")
        check_invariants(before, race)
        assert msgspec.json.decode(msgspec.json.encode(events), type=list[e.Event]) == events
    view = GAME.view(race, None)
    assert msgspec.json.decode(msgspec.json.encode(view), type=CfrView) == view
    assert view.phase == "over"


@pytest.mark.parametrize("track_id", TRACKS)
def test_a_crowded_race_keeps_the_games_invariants(track_id):
    wild_race(Table(box(track_id, 1), [CASUAL, CASUAL, HistoricalSeat()] * 4, 1), track_id)


@pytest.mark.parametrize("number", range(6))
def test_so_does_a_race_on_odd_content(number):
    draw = random.Random(number)
    ruleset = seed("ruleset", "standard")
    ruleset |= {"test_gain": draw.choice([0, 60]), "turns_per_lap": 12, "line_bonus": 100}
    ruleset["build"] |= {"points": draw.choice([0, 12]), "top_speed": [20, 60, 300, 300]}
    ruleset["braking"] = ruleset["braking"][: draw.randint(1, 4)]
    lanes = ["." + "".join(draw.choices(".. 259", k=28)) for _ in range(draw.randint(1, 3))]
    odd = track(*lanes, notation={"targets": [{"speed": "S+A", "hurry": True}]})
    library = {**seed_library(EDITION), "track": {"test": odd}, "ruleset": {"standard": ruleset}}
    packed = pack_box(EDITION, library, {"track": "test", "laps": 2})
    wild_race(Table(packed, [CASUAL, HistoricalSeat()] * 3, number), number)
    assert Table(packed, [STRONG, CASUAL], number).play_out().reason == "completed"


@pytest.fixture(scope="module")
def fields():
    return {t: [played(t, [HistoricalSeat()] * 12, n) for n in range(3)] for t in TRACKS}


@pytest.mark.parametrize("track_id", TRACKS)
def test_historical_drivers_finish_and_use_their_wear(fields, track_id):
    left = []
    for table in fields[track_id]:
        built = {event.seat: event.wear for event in only(e.CfrCarBuilt, events_of(table))}
        cars = table.match.state.cars
        left += [car.wear / built[car.seat] for car in cars if car.status == "finished"]
    assert len(left) >= 0.85 * 12 * len(fields[track_id])
    assert mean(left) < 0.2


def test_more_stars_finish_higher(fields):
    places = {1: [], 2: [], 3: []}
    for table in (table for tables in fields.values() for table in tables):
        for placing in table.match.result.podium:
            places[table.match.state.cars[placing.seat].historical.stars].append(placing.place)
    assert mean(places[3]) < mean(places[2]) < mean(places[1])


def test_a_race_of_twelve_usually_has_an_incident(fields):
    def has_one(table):
        cars = table.match.state.cars
        return only(e.CfrSpun, events_of(table)) or any(car.status != "finished" for car in cars)

    assert mean(bool(has_one(table)) for tables in fields.values() for table in tables) > 0.5


@pytest.mark.slow
def test_a_gamblers_places_spread_wider_than_a_steady_drivers():
    places = {"gambler": [], "tyre-saver": [], "metronome": []}
    for track_id in TRACKS:
        equal = equal_cars(track_id)
        others = [HistoricalSeat()] * 5
        for number in range(6):
            table = Table(equal, [*map(HistoricalSeat, places), *others], f"{track_id}{number}")
            by_seat = sorted(table.play_out().podium, key=lambda placing: placing.seat)
            for found, placing in zip(places.values(), by_seat, strict=False):
                found.append(placing.place)
    gambler, *steady = map(stdev, places.values())
    assert gambler > 1.1 * max(steady)


def test_h11_nobody_lifts_between_the_last_corner_and_the_flag(fields):
    seen = 0
    for step in (step for table in fields["monza"] for step in table.steps):
        for paced in only(e.CfrPaced, step.entry.events):
            car = step.match.state.cars[paced.seat]
            if paced.intent.corner is None and not step.match.state.space_of(car).corner:
                seen += 1
                assert paced.speed >= min(car.top_speed, car.last_speed)
    assert seen > 30


def test_monza_is_much_faster_than_monaco(fields):
    def mean_speed(track_id):
        return mean(m.speed for t in fields[track_id] for m in only(e.CfrRouteChosen, events_of(t)))

    assert mean_speed("monza") > 1.25 * mean_speed("monaco")


@pytest.mark.parametrize("track_id", TRACKS)
def test_the_casual_bot_finishes_in_traffic(track_id):
    cars = played(track_id, [CASUAL] * 6, 1, laps=1).match.state.cars
    assert {car.status for car in cars} == {"finished"}


@pytest.mark.slow
def test_the_strong_bot_beats_the_casual_one_and_a_three_star_driver():
    seats = [STRONG, CASUAL, HistoricalSeat("jim-clark")]
    winners = [played(track_id, seats, 1).match.result.podium[0].seat for track_id in TRACKS]
    assert winners.count(0) >= 5


@pytest.mark.parametrize(
    ("phase", "one", "other"),
    [
        ("setup", a.CfrSetup(2, 0, 0, 0, 0, 0), a.CfrSetup(0, 0, 0, 0, 0, -1)),
        ("bid", a.CfrBid(0, 0), a.CfrBid(5, 7)),
        ("plot", a.CfrPlot(20), a.CfrPlot(80, block=True)),
    ],
)
def test_a_secret_changes_nothing_that_others_see_or_choose(phase, one, other):
    def seen_after(secret):
        table = Table(box(), [CASUAL, CASUAL], 1)
        while table.match.state.phase != phase:
            table.play_one()
        events = table.act(0, secret).entry.events
        race = table.match.state
        return (
            [(GAME.view(race, s), [GAME.redact(event, s) for event in events]) for s in (1, None)],
            GAME.legal_actions(race, 1),
            GAME.standings(race),
            [EDITION.bots[b](table.match.turn(1, luck())) for b in ("random", "casual", "strong")],
        )

    assert seen_after(one) == seen_after(other)
