"""What a handful of dice is worth. Dice are always sorted."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

Dice = tuple[int, ...]

DICE_COUNTS = range(1, 7)
FREE_REROLLS = 2
BOOST_FACE = 1


class Pace(NamedTuple):
    """A move is `spaces` long. Sharp corners judge `speed`, which is 0 where they do not count."""

    spaces: int
    speed: int


def all_different(dice: Dice) -> bool:
    return len(set(dice)) == len(dice)


def speed(dice: Dice) -> int:
    """Matching dice spin the wheels, which leaves a single space (E7)."""
    return len(dice) if all_different(dice) else 1


def perfect_control(dice: Dice) -> bool:
    """A driver has perfect control when two or more dice run without a gap (E14)."""
    return len(dice) >= 2 and all_different(dice) and dice[-1] - dice[0] == len(dice) - 1


@cache
def pace(dice: Dice, introductory: bool) -> Pace:
    if introductory:
        return Pace(speed(dice), 0)
    return Pace(speed(dice) + perfect_control(dice), speed(dice))


def without(dice: Dice, faces: Iterable[int]) -> Dice:
    """This raises ValueError if the dice do not show all those faces."""
    kept = list(dice)
    for face in faces:
        kept.remove(face)
    return tuple(kept)


def duplicates(dice: Dice) -> Dice:
    """The dice that are left over when one of each face is kept."""
    return without(dice, set(dice))


def selections(dice: Dice) -> list[Dice]:
    """Each different way to pick one or more of the dice, fewest first."""
    picks: list[Dice] = [()]
    for face, count in Counter(dice).items():
        picks = [pick + (face,) * n for pick in picks for n in range(count + 1)]
    return sorted(picks[1:], key=lambda pick: (len(pick), pick))
