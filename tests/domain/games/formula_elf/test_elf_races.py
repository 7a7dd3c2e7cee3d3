"""Whole races: what holds after every event, and what stays secret."""

import random
from itertools import product

import msgspec
import pytest

from podium.domain.games.formula_elf import events as e
from podium.domain.games.formula_elf.actions import ElfGear
from podium.domain.games.formula_elf.edition import EDITION
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.match import visible_events
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table, pack_box
from podium.system.installed import seeded_box
from tests.support.elf import GAME, LEVELS, TRACKS, ring

NAMES = ["North", "East", "South", "West"]
CORNERS = {"a4": 2, "a5": 2, "a12": 1, "a1": 3}
NARROW_TRACKS = [ring(1, 12, CORNERS), ring(2, 12, CORNERS)]


def check_event(before, event, after):
    on_track = [after.karts[seat].space for seat in after.racing()]
    assert len(set(on_track)) == len(on_track)
    assert all(0 <= kart.boost <= after.track.vroom for kart in after.karts)
    assert all(len(set(k.gears_used)) == len(k.gears_used) <= 4 for k in after.karts)
    if isinstance(event, e.ElfMoved | e.ElfBumped):
        kart, track = before.karts[event.seat], before.track
        space, lap = kart.space, kart.lap
        for to in event.path if isinstance(event, e.ElfMoved) else [event.to]:
            assert to in track.next[space]
            space, lap = to, lap + (track.front[to] < track.front[space])
        assert (after.karts[event.seat].space, after.karts[event.seat].lap) == (space, lap)


def random_race(setup, seed):
    """Plays at random, with a resignation now and then. Returns the events."""
    luck, chance = random.Random(seed), SeededChance(bytes(32), seq=seed)
    race = GAME.initial(setup)
    history, events = [], GAME.start(race, chance)
    while True:
        for event in events:
            before, race = race, GAME.evolve(race, event)
            check_event(before, event, race)
        history += events
        places = [placing.place for placing in GAME.standings(race)]
        assert places == list(range(1, len(race.karts) + 1))
        if not (to_act := GAME.to_act(race)):
            assert (race.phase, race.racing()) == ("over", [])
            return history
        assert set(to_act) <= set(race.racing())
        if luck.random() < 0.01:
            events = GAME.withdraw(race, luck.randrange(len(race.karts)), chance)
        else:
            seat = luck.choice(to_act)
            events = GAME.decide(race, seat, luck.choice(GAME.legal_actions(race, seat)), chance)


@pytest.mark.parametrize(("level", "document"), list(product(LEVELS, NARROW_TRACKS)))
def test_karts_never_share_a_space_on_a_packed_track(level, document):
    options = {"level": level, "track": "ring", "laps": 2, "grid": "random"}
    box = pack_box(EDITION, {"track": {"ring": document}}, options)
    setup = Table(box, [BotSeat()] * 4, 1).match.setup
    events = [event for seed in range(20) for event in random_race(setup, seed)]
    assert any(isinstance(event, e.ElfBumped) for event in events)
    assert any(isinstance(event, e.ElfPlaced) and event.resigned for event in events)


@pytest.mark.parametrize(("level", "track"), list(zip(LEVELS, TRACKS, strict=True)))
def test_events_survive_json_and_read_as_sentences(level, track):
    box = seeded_box(EDITION, {"level": level, "track": track})
    setup = Table(box, [BotSeat()] * 4, 1).match.setup
    events = [event for seed in range(3) for event in random_race(setup, seed)]
    assert msgspec.json.decode(msgspec.json.encode(events), type=list[e.ElfEvent]) == events
    for event in events:
        sentence = EDITION.describe(GAME.redact(event, None), setup, NAMES)
        assert isinstance(event, e.ElfTurnStarted) or any(name in sentence for name in NAMES)


def test_a_turn_reads_as_a_story():
    events = [
        e.ElfGearChosen(0, None),
        e.ElfDiceRolled(0, (5, 2), kept=(3,), rerolls_left=1),
        e.ElfBumped(1, "a4", lap=0, by=0),
        e.ElfMoved(0, ("a2", "a3"), spun=True, lap=0),
        e.ElfPlaced(1, 2, resigned=False),
    ]
    assert [EDITION.describe(event, None, NAMES) for event in events] == [
        "North chooses a gear.",
        "North keeps 3 and rolls 5 2.",
        "East is bumped on by North.",
        "North drives 2 spaces and spins out.",
        "East comes second.",
    ]


@pytest.mark.parametrize("round_number", [1, 3, 6])
def test_e15_races_that_differ_in_a_secret_gear_look_and_play_the_same(round_number):
    box = seeded_box(EDITION, {"level": "advanced"})

    def seen_by_others(pick):
        table = Table(box, [BotSeat()] * 3, seed=5)
        while table.match.state.round < round_number:
            table.play_one()
        secret = GAME.legal_actions(table.match.state, 0)[pick]
        assert isinstance(secret, ElfGear)
        step = table.act(0, secret)
        race, seen = step.match.state, [GAME.to_act(step.match.state), step.words_drawn]
        for viewer in (None, 1, 2):
            seen += [GAME.view(race, viewer), visible_events(EDITION, step.entry.events, viewer)]
        for seat, bot in product((1, 2), EDITION.bots.values()):
            turn = step.match.turn(seat, SeededChance(bytes(32)))
            seen += [turn.legal_actions(), bot(turn)]
        return secret, seen

    (low, after_low), (high, after_high) = seen_by_others(0), seen_by_others(-1)
    assert low != high
    assert after_low == after_high
