"""The odds of the dice, and the best way to re-roll them: the strong bot's expectimax.

Keeping two equal dice never helps a later roll, so a hand is only its number of dice and the set
of faces that they show.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import NamedTuple

from podium.domain.games.formula_elf.dice import BOOST_FACE, FREE_REROLLS, Dice, Pace, pace

FACES = range(1, 7)
# A re-roll that changes nothing must not look better for an error in the last digit.
_ROUNDING = 1e-9


class Hand(NamedTuple):
    size: int
    faces: Dice

    def pace(self, introductory: bool) -> Pace:
        spare = self.faces[-1:] * (self.size - len(self.faces))
        return pace(self.faces + spare, introductory)


@cache
def throw(kept: Dice, size: int) -> tuple[tuple[Hand, float], ...]:
    """The chance of each hand when all but `kept` of `size` dice are rolled, after a 1 leaves."""
    ones = kept.count(BOOST_FACE)
    others = tuple(face for face in kept if face != BOOST_FACE)
    chances: dict[Hand, float] = defaultdict(float)
    for (all_ones, faces), chance in _showing(ones, others, size - len(kept)).items():
        one_stays = (BOOST_FACE,) if all_ones > 1 else ()
        chances[Hand(size - (all_ones > 0), one_stays + faces)] += chance
    return tuple(chances.items())


@cache
def _showing(ones: int, others: Dice, rolled: int) -> dict[tuple[int, Dice], float]:
    """Each chance is keyed by the number of ones (2 means two or more) and the other faces."""
    if not rolled:
        return {(ones, others): 1.0}
    chances: dict[tuple[int, Dice], float] = defaultdict(float)
    for face in FACES:
        if face == BOOST_FACE:
            rest = _showing(min(ones + 1, 2), others, rolled - 1)
        else:
            rest = _showing(ones, tuple(sorted({*others, face})), rolled - 1)
        for shown, chance in rest.items():
            chances[shown] += chance / len(FACES)
    return chances


@cache
def keeps(hand: Hand) -> tuple[Dice, ...]:
    """What can be kept of a hand while at least one die is rolled again."""
    return tuple(kept for count in range(hand.size) for kept in combinations(hand.faces, count))


@cache
def plain_turn(size: int, introductory: bool) -> tuple[tuple[Pace, int, float], ...]:
    """Each outcome has its pace, the Boost earned and its chance. The driver is taken to spend the
    free re-rolls on duplicates.
    """
    hands = dict(throw((), size))
    for _ in range(FREE_REROLLS):
        before, hands = hands, defaultdict(float)
        for hand, chance in before.items():
            settled = len(hand.faces) == hand.size
            for result, odds in ((hand, 1.0),) if settled else throw(hand.faces, hand.size):
                hands[result] += chance * odds
    ends: dict[tuple[Pace, int], float] = defaultdict(float)
    for hand, chance in hands.items():
        ends[hand.pace(introductory), size - hand.size] += chance
    return tuple((*end, chance) for end, chance in ends.items())


class Expectimax:
    """The least expected cost of a turn, given the cost of moving at a pace with some Boost.

    `rerolls` counts all that the search may still use, of which the last `paid` cost Boost.
    """

    def __init__(
        self, cost_of_move: Callable[[Pace, int], float], introductory: bool, vroom: int, paid: int
    ) -> None:
        self._cost_of_move = cache(cost_of_move)
        self._introductory = introductory
        self._vroom = vroom
        self._paid = paid
        self._hands: dict[tuple[int, int], dict[Hand, float]] = defaultdict(dict)
        self._throws: dict[tuple[int, int, int], dict[Dice, float]] = defaultdict(dict)

    def cost_of_stopping(self, hand: Hand, boost: int) -> float:
        return self._cost_of_move(hand.pace(self._introductory), boost)

    def cost_of_throw(self, kept: Dice, size: int, rerolls: int, boost: int) -> float:
        total = 0.0
        boosts = (boost, min(boost + 1, self._vroom))
        known = [self._hands[rerolls, after] for after in boosts]
        for hand, chance in throw(kept, size):
            earned = size - hand.size
            cost = known[earned].get(hand)
            if cost is None:
                cost = known[earned][hand] = self.best(hand, rerolls, boosts[earned])[0]
            total += chance * cost
        return total

    def best(self, hand: Hand, rerolls: int, boost: int) -> tuple[float, Dice | None]:
        """The cost of a hand, and the dice to keep for a re-roll; None to move now."""
        least, choice = self.cost_of_stopping(hand, boost), None
        boost -= rerolls <= self._paid
        if not rerolls or boost < 0:
            return least, choice
        known = self._throws[hand.size, rerolls, boost]
        for kept in keeps(hand):
            cost = known.get(kept)
            if cost is None:
                cost = known[kept] = self.cost_of_throw(kept, hand.size, rerolls - 1, boost)
            if cost < least - _ROUNDING:
                least, choice = cost, kept
        return least, choice
