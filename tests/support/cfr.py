"""Small made-up tracks, cards and positions for the rules of Championship Formula Racing."""

import copy
from functools import cache

import pytest
from msgspec.structs import replace

from podium.domain.games.cfr.actions import CfrMove, CfrOptions, CfrPace, CfrPlot
from podium.domain.games.cfr.edition import EDITION
from podium.domain.games.cfr.events import CfrPaced, CfrTurnBegan
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.cards import DRIVERS
from podium.domain.games.cfr.plotting import fix_order
from podium.domain.games.cfr.ruleset import RULESET
from podium.domain.games.cfr.track import TRACK
from podium.domain.games.cfr.view import CfrCar, CfrHistorical
from podium.domain.matches.game import NoFacts, Setup, Turn
from podium.domain.matches.seats import BotSeat, HistoricalSeat
from podium.domain.refusals import IllegalAction
from podium.system.installed import seed_library, seeded_box

GAME = EDITION.game
ROWS = 30
PERSON = BotSeat()


@cache
def box(track="monza", laps=3):
    return seeded_box(EDITION, {"track": track, "laps": laps})


def seed(kind, name):
    return copy.deepcopy(seed_library(EDITION)[kind][name])


def track(*lanes, side="left", notation=None, **fields):
    """A lap of 30 rows from a picture of each lane, padded with straight. Ids are like `5a`.

    `.` is a straight space, a digit a corner space at that many times 20 mph, a blank no space,
    and `>` the start of a racing line that keeps to its lane.
    """
    lanes = [lane.ljust(ROWS, ".") for lane in lanes or ("", "")]
    corner_at, corners = {}, {}
    for row in range(1, ROWS + 1):
        if any(lane[row - 1].isdigit() for lane in lanes):
            corner_at[row] = corner_at.get(row - 1, f"c{row}")
            corners[corner_at[row]] = {"id": corner_at[row], "side": side}
    spaces = []
    for lane, picture in enumerate(lanes):
        for row, mark in enumerate(picture, 1):
            if mark == " ":
                continue
            beside = [n for n in (lane, lane - 1, lane + 1) if 0 <= n < len(lanes)]
            onward = [_next_in_lane(lanes, row, n) for n in beside]
            space = {"id": f"{row}{'abc'[lane]}", "front": row, "lane": lane, "next": onward}
            if mark.isdigit():
                space |= {"corner": corner_at[row], "speed": int(mark) * 20}
            if mark == ">":
                rows = [r for r, corner in corner_at.items() if corner == corner_at[row + 1]]
                line = [f"{r}{'abc'[lane]}" for r in (row, *rows) if picture[r - 1] != " "]
                corners[corner_at[row + 1]]["line"] = line
            spaces.append(space | ({"notation": "n"} if notation else {}))
    grid = [space["id"] for space in sorted(spaces, key=lambda space: -space["front"])[:12]]
    document = {"id": "test", "name": "Test", "length": ROWS, "grid": grid, "spaces": spaces}
    if notation:
        document |= {"notations": [{"id": "n", **notation}], "start_c": [3, 6, 9, 12, 15]}
    return document | {"corners": list(corners.values())} | fields


def _next_in_lane(lanes, row, lane):
    while lanes[lane][row % ROWS] == " ":
        row += 1
    return f"{row % ROWS + 1}{'abc'[lane]}"


def notation(plain, by_symbol=(), hurry=False, **fields):
    speeds = {None: plain, **dict(by_symbol)}
    targets = [{"symbol": s, "speed": str(speed), "hurry": hurry} for s, speed in speeds.items()]
    return {"targets": targets, **fields}


def strategy(name="plan", symbols=(), other=(), hurry=False, until="0", **instructions):
    """Four like phases, whose first tactic is `symbols` on 2 to 7 and second `other`."""
    tactics = [
        {"rolls": [2, 7], "symbols": list(symbols), "hurry": hurry},
        {"rolls": [8, 12], "symbols": list(other)},
    ]
    phase = {"name": "Phase", "tactics": tactics, "instructions": instructions}
    phases = [copy.deepcopy(phase) | {"until": until} for _ in range(3)]
    return {"id": name, "name": name, "phases": [*phases, phase]}


def driver(name="ace", strategies=("plan",) * 3, **fields):
    bid = {"formula": "0", "pay": [{"chips": "wear"}]}
    card = {"id": name, "name": name.title(), "stars": 1, "build": {}, "bid": bid}
    return card | {"strategies": list(strategies)} | fields


def cards(drivers=None, **strategies_by_card):
    held = strategies_by_card or {"only": [strategy()]}
    return {
        "id": "test",
        "name": "Test",
        "drivers": drivers or [driver()],
        "strategy_cards": [{"id": card, "strategies": plans} for card, plans in held.items()],
    }


def car(space, speed=0, **fields):
    """A car set up with all zeros for three laps, unless `fields` say otherwise."""
    values = {"acceleration": 40, "deceleration": 40, "top_speed": 160, "start_speed": 60}
    return {"space": space, "speed": speed, "lap": 0, "wear": 18, **values, **fields}


def ace(space, speed=0, phase=1, tactic=1, c=5, **fields):
    driving = CfrHistorical("ace", "Ace", 1, "plan", c, phase, tactic)
    return car(space, speed, historical=driving, **fields)


def lane(letter, first, last):
    return tuple(f"{(row - 1) % ROWS + 1}{letter}" for row in range(first, last + 1))


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


class Dice:
    def __init__(self, faces):
        self.faces = list(faces)

    def below(self, bound):
        return self.faces.pop(0) - 1


class Bench:
    """A race whose dice are given with each command, and must all be used."""

    def __init__(self, seats, on=None, laps=3, deck=None, ruleset=None, edition=EDITION):
        self.edition, self.game = edition, edition.game
        content = {
            "track": TRACK.load(on or track()),
            "ruleset": RULESET.load(ruleset) if ruleset else box().content["ruleset"],
            "drivers": DRIVERS.load(deck or cards()),
        }
        self.setup = Setup(CfrOptions(laps=laps), content, tuple(seats), NoFacts())
        self.race = self.game.initial(self.setup)

    def __getitem__(self, seat):
        return self.race.cars[seat]

    def take(self, command, dice=()):
        chance = Dice(dice)
        events = list(command(chance))
        assert chance.faces == []
        for event in events:
            self.race = self.game.evolve(self.race, event)
        return events

    def start(self, dice=()):
        return self.take(lambda chance: self.game.start(self.race, chance), dice)

    def act(self, seat, action, dice=()):
        assert seat in self.to_act
        return self.take(lambda chance: self.game.decide(self.race, seat, action, chance), dice)

    def resign(self, seat, dice=()):
        return self.take(lambda chance: self.game.withdraw(self.race, seat, chance), dice)

    def plot(self, *speeds, dice=()):
        """A speed for each seat that is to plot; the events of the last."""
        *first, last = zip(self.to_act, speeds, strict=True)
        for seat, speed in first:
            self.act(seat, CfrPlot(speed))
        return self.act(last[0], CfrPlot(last[1]), dice)

    def do(self, action, dice=()):
        (seat,) = self.to_act
        return self.act(seat, action, dice)

    def move(self, path, speed=None, dice=()):
        return self.do(CfrMove(tuple(path), speed), dice)

    def pace(self, dice=()):
        (paced,) = only(CfrPaced, self.do(CfrPace(), dice))
        return paced

    def choice_of(self, bot):
        seat = self.to_act[0]
        turn = Turn(
            self.setup, seat, self.game.view(self.race, seat), lambda: self.legal, Dice([1])
        )
        return self.edition.bots[bot](turn)

    def refuses(self, action):
        """The ruling under which the first seat to act is refused."""
        with pytest.raises(IllegalAction) as refusal:
            self.game.decide(self.race, self.to_act[0], action, Dice([]))
        return refusal.value.facts["rule"]

    @property
    def to_act(self):
        return list(self.game.to_act(self.race))

    @property
    def legal(self):
        return list(self.game.legal_actions(self.race, self.to_act[0]))

    @property
    def default(self):
        return self.game.default_action(self.race, self.to_act[0])

    @property
    def ranking(self):
        return [placing.seat for placing in self.game.standings(self.race)]


def racing(*cars, turn=1, **terms):
    """A race at the start of a turn, with these cars on the track."""
    bench = Bench([HistoricalSeat() if "historical" in c else PERSON for c in cars], **terms)
    placed = tuple(
        CfrCar(
            seat=seat,
            progress=c["lap"] * ROWS + bench.race.track.spaces[c["space"]].front,
            skill=c.get("green", 0) + 3 * c.get("red", 0),
            **c,
        )
        for seat, c in enumerate(cars)
    )
    race = replace(bench.race, cars=placed, grid=tuple(range(len(cars))))
    bench.race = bench.game.evolve(race, CfrTurnBegan(turn))
    if not bench.race.people():
        flow = Flow(bench.race, Dice([]))
        fix_order(flow, bench.game.precedence)
        bench.race = flow.race
    return bench
