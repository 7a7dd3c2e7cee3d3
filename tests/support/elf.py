"""Formula Elf positions from a picture, and a bench to play them on with loaded dice."""

from functools import reduce

import pytest
from msgspec.structs import replace

from podium.domain.games.formula_elf.actions import ElfGear, ElfMove, ElfReroll, ElfRoll
from podium.domain.games.formula_elf.edition import EDITION
from podium.domain.games.formula_elf.options import ElfFacts, ElfOptions
from podium.domain.games.formula_elf.race import Kart
from podium.domain.games.formula_elf.track import TRACK
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.game import Setup, Turn
from podium.domain.matches.seats import BotSeat
from podium.domain.refusals import IllegalAction

GAME = EDITION.game
LEVELS = ("introductory", "intermediate", "advanced")
TRACKS = ("north-pole", "candy-cane", "snowflake")
COLUMNS = 20


def ring(lanes=1, columns=COLUMNS, sharp=None):
    """A track document. A step goes to the next column, in the same lane or one beside it.

    Within a column, lane a is ahead of b, and b of c.
    """
    names = "abc"[:lanes]
    spaces = [
        {
            "id": f"{lane}{column}",
            "front": column * 10 - n,
            "next": [f"{to}{column % columns + 1}" for to in names[max(n - 1, 0) : n + 2]],
            "shape": [[column, n]],
        }
        for column in range(1, columns + 1)
        for n, lane in enumerate(names)
    ]
    for space in spaces:
        if space["id"] in (sharp or {}):
            space["sharp"] = sharp[space["id"]]
    grid = [f"a{columns - n}" for n in range(4)]
    head = {"id": "ring", "name": "Ring", "vroom": 3, "length": columns * 10, "grid": grid}
    return {**head, "spaces": spaces}


class LoadedDice:
    def __init__(self, faces):
        self.faces = list(faces)

    def below(self, bound):
        assert bound == 6
        return self.faces.pop(0) - 1


class Bench:
    def __init__(self, setup, race):
        self.setup = setup
        self.race = race

    @property
    def view(self):
        return GAME.view(self.race, None)

    @property
    def spaces(self):
        return [kart.space for kart in self.view.karts]

    @property
    def places(self):
        return [kart.place for kart in self.view.karts]

    def legal(self, seat=0):
        return list(GAME.legal_actions(self.race, seat))

    def paths(self, seat=0):
        return [" ".join(a.path) for a in self.legal(seat) if isinstance(a, ElfMove)]

    def turn(self, seat=0):
        view = GAME.view(self.race, seat)
        return Turn(self.setup, seat, view, lambda: self.legal(seat), SeededChance(bytes(32)))

    def act(self, action, faces=(), seat=None):
        seat = self.race.active if seat is None else seat
        assert seat in GAME.to_act(self.race)
        dice = LoadedDice(faces)
        events = GAME.decide(self.race, seat, action, dice)
        assert not dice.faces
        return self._apply(events)

    def roll(self, *faces):
        return self.act(ElfRoll(len(faces)), faces)

    def reroll(self, old, new):
        return self.act(ElfReroll(tuple(old)), new)

    def move(self, path):
        return self.act(ElfMove(tuple(path.split())))

    def drive(self, *faces):
        """A whole turn: roll these faces and take the first listed move."""
        self.roll(*faces)
        return self.act(self.legal(self.race.active)[0])

    def choose(self, *gears):
        return [self.act(ElfGear(gear), seat=seat) for seat, gear in enumerate(gears)][-1]

    def resign(self, seat):
        return self._apply(GAME.withdraw(self.race, seat, LoadedDice([])))

    def refuses(self, action, seat=None):
        """The id of the rule that the action breaks."""
        if isinstance(action, str):
            action = ElfMove(tuple(action.split()))
        with pytest.raises(IllegalAction) as refusal:
            self.act(action, seat=seat)
        return refusal.value.facts["rule"]

    def _apply(self, events):
        self.race = reduce(GAME.evolve, events, self.race)
        return list(events)


def on_track(*lanes, level="introductory", dice=None, boost=0, laps=1):
    """A round about to start, or with `dice`, seat 0 having rolled. Seats move in their order.

    In a lane, A to D are the karts of seats 0 to 3, a digit is a sharp corner (`B2` is both) and
    `|` is the finish line. Without a line the first column is 1. A lone A gets a B far behind.
    """
    karts, sharp = {1: Kart("a15", lap=-1)}, {}
    for lane, picture in zip("abc", lanes, strict=False):
        cells = picture.split()
        before_line = cells.index("|") if "|" in cells else 0
        for n, cell in enumerate((cell for cell in cells if cell != "|"), -before_line):
            space = f"{lane}{n % COLUMNS + 1}"
            if cell[0] in "ABCD":
                karts["ABCD".index(cell[0])] = Kart(space, lap=int("|" in cells and n >= 0))
            if cell[-1].isdigit():
                sharp[space] = int(cell[-1])
    karts[0] = replace(karts[0], boost=boost)
    seats = tuple(range(len(karts)))
    content = {"track": TRACK.load(ring(len(lanes), sharp=sharp))}
    options = ElfOptions(level, "ring", laps)
    setup = Setup(options, content, (BotSeat(),) * len(seats), ElfFacts(seats))
    race = replace(GAME.initial(setup), karts=tuple(karts[s] for s in seats), round=1, order=seats)
    if dice is not None:
        race = replace(race, phase="rolling", active=0, dice=tuple(dice), rerolls_left=2)
    elif level == "advanced":
        race = replace(race, phase="gear")
    else:
        race = replace(race, active=0, rerolls_left=2)
    return Bench(setup, race)
