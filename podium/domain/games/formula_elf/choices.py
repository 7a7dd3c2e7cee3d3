"""What each choice of a turn leads to: the odds of a throw, and the end of a route."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from statistics import median_high
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from podium.domain.games.formula_elf import actions as a
from podium.domain.games.formula_elf import routes
from podium.domain.games.formula_elf.dice import BOOST_FACE, Dice, all_different, pace, without
from podium.domain.games.formula_elf.options import ElfFacts, ElfOptions
from podium.domain.games.formula_elf.track import TRACK, Track
from podium.domain.games.formula_elf.view import ElfView
from podium.domain.matches.choices import counted, lane_name
from podium.domain.matches.game import ExplainedAction, Risk, Turn
from podium.domain.records import Record

ElfTurn = Turn[ElfOptions, ElfFacts, ElfView, a.ElfAction]

_FACES = range(1, 7)


class ElfThrowOdds(Record, frozen=True):
    """The chances, from 0 to 1, of how the dice lie after one throw and before any re-roll."""

    wheelspin: Annotated[float, Meta(description="Two dice match, so the move is one space.")]
    boost: Annotated[float, Meta(description="A 1 is set aside, for Boost unless that is full.")]
    spaces: Annotated[tuple[float, ...], Meta(description="Of a move of 0 spaces, 1, 2, and on.")]


class ElfDrive(Record, frozen=True):
    """Where a route ends. `progress` is the kart's own, as the view counts it."""

    to: str
    progress: int
    spins_out: bool
    bumps: Annotated[tuple[int, ...], Meta(description="The seats that it pushes on.")]
    finishes: Annotated[bool, Meta(description="It ends past the flag. The round is played out.")]


class ElfEffects(Record, frozen=True):
    """`throw` is for a gear, a roll or a re-roll, and `drive` for a move."""

    boost_lost: int = 0
    throw: ElfThrowOdds | None = None
    drive: ElfDrive | None = None


def explain(turn: ElfTurn) -> Sequence[ExplainedAction]:
    choices = [_explained(turn, action) for action in turn.legal_actions()]
    ends = {
        choice.action: choice.effects.drive.progress
        for choice in choices
        if isinstance(choice.effects, ElfEffects) and choice.effects.drive and choice.risk == "none"
    }
    track: Track = turn.setup.content[TRACK.name]
    return [
        _compared(choice, max(ends.values()) - ends[choice.action], track)
        if choice.action in ends
        else choice
        for choice in choices
    ]


def _compared(drive: ExplainedAction, behind: int, track: Track) -> ExplainedAction:
    """Says how far a safe route ends behind the furthest, to the nearest half of a usual step."""
    step = median_high(track.gain(space, onward[-1]) for space, onward in track.next.items())
    spaces = max(0.5, round(2 * behind / step) / 2)
    gap = f"{spaces:g} back" if behind else "Furthest"
    return replace(drive, note=f"{gap}. {drive.note}".strip())


def _explained(turn: ElfTurn, action: a.ElfAction) -> ExplainedAction:
    view = turn.view
    match action:
        case a.ElfGear(gear):
            return _throwing(view, action, f"Gear {gear}", (), gear)
        case a.ElfRoll(dice):
            return _throwing(view, action, f"Roll {counted(dice, 'die', 'dice')}", (), dice)
        case a.ElfReroll(faces):
            label, kept = f"Re-roll {' '.join(map(str, faces))}", without(view.dice, faces)
            return _throwing(view, action, label, kept, len(faces), paid=not view.rerolls_left)
        case a.ElfVroom(take=True):
            note = "Spend all your Boost on another turn."
            return ExplainedAction(action, "Vroom!", note, effects=ElfEffects(view.vroom))
        case a.ElfVroom():
            return ExplainedAction(action, "Save the Boost", "End your turn.", effects=ElfEffects())
    return _driving(turn, action)


def _throwing(
    view: ElfView, action: a.ElfAction, label: str, kept: Dice, count: int, paid: bool = False
) -> ExplainedAction:
    odds = _throw_odds(kept, count, view.level == "introductory")
    risk = f"{odds.wheelspin:.0%}" if odds.wheelspin else "No"
    note = f"{'Costs 1 Boost. ' * paid}{risk} risk of a pair."
    effects = ElfEffects(int(paid), throw=odds)
    return ExplainedAction(action, label, note, "cost" if paid else "none", effects)


@cache
def _throw_odds(kept: Dice, count: int, introductory: bool) -> ElfThrowOdds:
    wheelspins, boosts, moves = 0, 0, Counter[int]()
    for faces in combinations_with_replacement(_FACES, count):
        ways = factorial(count) // prod(factorial(faces.count(face)) for face in set(faces))
        dice = tuple(sorted(kept + faces))
        if BOOST_FACE in dice:
            boosts += ways
            dice = without(dice, [BOOST_FACE])
        wheelspins += ways * (not all_different(dice))
        moves[pace(dice, introductory).spaces] += ways
    throws = len(_FACES) ** count
    spaces = tuple(round(moves[length] / throws, 4) for length in range(max(moves) + 1))
    return ElfThrowOdds(round(wheelspins / throws, 4), round(boosts / throws, 4), spaces)


def _driving(turn: ElfTurn, move: a.ElfMove) -> ExplainedAction:
    view, kart = turn.view, turn.view.karts[turn.seat]
    track: Track = turn.setup.content[TRACK.name]
    assert kart.space is not None
    traffic = {other.space: other.seat for other in view.karts if other.space and other is not kart}
    driven = pace(view.dice, view.level == "introductory")
    route = routes.follow(track, kart.space, traffic, driven, move.path)
    lap = kart.lap + track.crosses_line(kart.space, route.end)
    bumps = tuple(dict.fromkeys(bump.seat for bump in route.bumps))
    drive = ElfDrive(route.end, track.progress(route.end, lap), route.spun, bumps, lap >= view.laps)
    lost = kart.boost if route.spun else 0
    notes = [
        f"Spins out{f', and loses {lost} Boost' * bool(lost)}." * route.spun,
        f"Bumps {counted(len(bumps), 'kart')}." * bool(bumps),
        "Takes the flag." * drive.finishes,
    ]
    label = f"Drive {counted(len(route.path), 'space')}"
    if route.end in track.lane:
        label += f" to {lane_name(track.lane[route.end], max(track.lane.values()) + 1)}"
    risk: Risk = "danger" if route.spun else "none"
    return ExplainedAction(
        move,
        label if route.path else "Stay put",
        " ".join(filter(None, notes)),
        risk,
        ElfEffects(lost, drive=drive),
    )
