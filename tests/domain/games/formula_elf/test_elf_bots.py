from collections import Counter
from itertools import product

import pytest
from msgspec.structs import replace

from podium.domain.games.formula_elf.actions import ElfGear, ElfMove, ElfReroll, ElfRoll, ElfVroom
from podium.domain.games.formula_elf.casual_bot import casual_bot
from podium.domain.games.formula_elf.edition import EDITION
from podium.domain.games.formula_elf.odds import Hand, throw
from podium.domain.games.formula_elf.strong_bot import strong_bot
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table, pack_box
from podium.system.installed import seeded_box
from tests.support.elf import LEVELS, on_track, ring


def with_no_rerolls(race):
    race.race = replace(race.race, rerolls_left=0)
    return race


def test_casual_rolls_four_dice_or_the_nearest_gear():
    assert casual_bot(on_track("A").turn()) == ElfRoll(4)
    race = on_track("B A", level="advanced")
    for gear in (4, 5, 3, 6):
        assert casual_bot(race.turn()) == ElfGear(gear)
        race.choose(gear, gear)
        assert casual_bot(race.turn()) == ElfRoll(gear)
        race.drive(*[2] * gear)
        race.drive(*[2] * gear)


def test_casual_rerolls_duplicates_while_it_can():
    assert casual_bot(on_track("A", dice=[2, 2, 2, 5, 5]).turn()) == ElfReroll((2, 2, 5))
    for boost, action in [(1, ElfReroll((2,))), (0, ElfMove(("a2",)))]:
        race = with_no_rerolls(on_track("A", level="advanced", dice=[2, 2], boost=boost))
        assert casual_bot(race.turn()) == action


@pytest.mark.parametrize(("corner", "end"), [("2", "a3"), ("1", "b3")])
def test_casual_takes_the_furthest_route_that_does_not_spin_out(corner, end):
    race = on_track(f"A . {corner}", ". . .", level="intermediate", dice=[2, 4])
    assert casual_bot(race.turn()).path[-1] == end


@pytest.mark.parametrize("bot", [casual_bot, strong_bot])
def test_bots_take_their_vroom(bot):
    race = on_track("A", boost=3)
    race.drive(4)
    assert bot(race.turn()) == ElfVroom(take=True)


@pytest.mark.parametrize(("kept", "size"), [((), 1), ((), 4), ((1,), 3), ((2, 5), 5), ((1, 6), 6)])
def test_the_odds_are_those_of_counting_every_roll(kept, size):
    hands = Counter()
    for faces in product(range(1, 7), repeat=size - len(kept)):
        dice = sorted(kept + faces)
        dice = dice[1:] if dice[0] == 1 else dice
        hands[Hand(len(dice), tuple(sorted(set(dice))))] += 6 ** -len(faces)
    assert dict(throw(kept, size)) == pytest.approx(hands)


def test_strong_keeps_its_wheels_spinning_rather_than_lose_its_boost_in_a_corner():
    dice = [2, 4, 4, 6]
    assert isinstance(strong_bot(on_track("A", dice=dice, boost=2).turn()), ElfReroll)
    race = on_track("A 1", level="intermediate", dice=dice, boost=3)
    assert strong_bot(race.turn()) == ElfMove(("a2",))


def test_strong_gambles_on_a_run_when_only_that_passes_a_finisher():
    for rival, choice in [(". | . . . B .", ElfMove), (". | . . . . B", ElfReroll)]:
        race = on_track("A | . . . . .", rival, level="intermediate", dice=[2, 3, 4, 6])
        race.race = replace(race.race, rerolls_left=1)
        assert isinstance(strong_bot(race.turn()), choice)


@pytest.mark.parametrize("level", LEVELS)
def test_strong_finishes_a_long_race_on_a_packed_track(level):
    library = {"track": {"ring": ring(1, 12, {"a4": 2, "a12": 1})}}
    box = pack_box(EDITION, library, {"level": level, "track": "ring", "laps": 4})
    table = Table(box, [BotSeat("strong"), BotSeat("random"), BotSeat("casual"), BotSeat()], 1)
    assert table.play_out().reason == "completed"


@pytest.mark.slow
def test_strong_beats_casual_in_three_races_of_five():
    """Too few races to judge each level alone: `podium simulate` measures those."""
    boxes, wins = [seeded_box(EDITION, {"level": level}) for level in LEVELS], 0
    for seed in range(42):
        seats = [BotSeat("strong"), BotSeat("casual")][:: -1 if seed % 2 else 1]
        wins += Table(boxes[seed % 3], seats, seed).play_out().podium[0].seat == seed % 2
    assert wins / 42 >= 0.6
