"""What a hand that is not known can be expected to score on a table."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import comb

from podium.domain.games.florence.cards import AGES, VIOLET, FlorenceCard
from podium.domain.games.florence.grid import (
    CROSSINGS,
    POINTS,
    Grid,
    best_combo,
    points,
    replaces,
    scoring_lines,
)

_COLORS = (*AGES, VIOLET)


class UnknownHand:
    """The hand has `size` cards, and each of `cards` is as likely. Bit masks stand for sets of
    cards, for speed.
    """

    def __init__(self, cards: Sequence[FlorenceCard], size: int) -> None:
        self._bits = [(card, 1 << index) for index, card in enumerate(cards)]
        self._of_color = [
            sum(bit for card, bit in self._bits if card.color == color) for color in _COLORS
        ]
        # Cards of one theme and colour score alike, so a blank stands for them all.
        self._of_theme: dict[str | None, dict[FlorenceCard, int]] = defaultdict(Counter)
        for card, bit in self._bits:
            self._of_theme[card.theme][_blank(card.color, card.theme)] |= bit
        self._replacers: dict[str, int] = {}
        self._everything = (1 << len(cards)) - 1
        self._holds_one_of = _chances_to_hold(len(cards), min(size, len(cards)))

    def best_score(self, grid: Grid) -> float:
        """The mean, over all such hands, of the most points that one play scores."""
        scorers = self._scorers(grid)
        total, able = 0.0, 0
        for least in range(max(scorers, default=0), 0, -1):
            able |= scorers.get(least, 0)
            total += self._holds_one_of[able.bit_count()]
        return total

    def _scorers(self, grid: Grid) -> dict[int, int]:
        """For each number of points, the cards that have a play worth that much or more."""
        scorers: dict[int, int] = defaultdict(int)
        full = all(grid)
        colors = [card.color if card else None for card in grid]
        themes = [card.theme if card else None for card in grid]
        for cell, laid in enumerate(grid):
            if laid and not full:
                continue
            allowed = self._replacing(laid) if laid else self._everything
            others = [pair for _, pair in CROSSINGS[cell]]
            by_color = _age_points(tuple([(colors[a], colors[b]) for a, b in others]))
            for gain, of_color in zip(by_color, self._of_color, strict=True):
                scorers[gain] |= allowed & of_color
            for theme in {themes[a] for a, b in others if themes[a] and themes[a] == themes[b]}:
                for blank, alike in self._of_theme[theme].items():
                    scorers[points(scoring_lines(grid, blank, cell))] |= allowed & alike
        return scorers

    def _replacing(self, laid: FlorenceCard) -> int:
        if laid.id not in self._replacers:
            self._replacers[laid.id] = sum(bit for card, bit in self._bits if replaces(card, laid))
        return self._replacers[laid.id]


def _blank(color: str, theme: str | None = None) -> FlorenceCard:
    """A card with only what scoring looks at."""
    return FlorenceCard(id="", name="", category="", value=0, color=color, theme=theme)


def _age_points(lines: tuple[tuple[str | None, str | None], ...]) -> list[int]:
    """What each colour scores in lines whose other cells have these colours."""
    return [sum(gains) for gains in zip(*(_line_points(*line) for line in lines), strict=True)]


@cache
def _line_points(second: str | None, third: str | None) -> tuple[int, ...]:
    others = [_blank(color) if color else None for color in (second, third)]
    combos = (best_combo(_blank(color), *others) for color in _COLORS)
    return tuple(POINTS[combo] if combo else 0 for combo in combos)


@cache
def _chances_to_hold(cards: int, size: int) -> tuple[float, ...]:
    """Item n is the chance that a hand of `size` out of `cards` holds any of n given cards."""
    return tuple(1 - comb(cards - n, size) / comb(cards, size) for n in range(cards + 1))
