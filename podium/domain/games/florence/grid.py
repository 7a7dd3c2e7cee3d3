"""The 3 by 3 table: where a card may go (F4 to F6), and what it scores there (F8)."""

from collections.abc import Sequence

from podium.domain.games.florence.cards import VIOLET, FlorenceCard
from podium.domain.games.florence.schemas import Combo, FlorenceLine

Grid = Sequence[FlorenceCard | None]

CELLS = range(9)
ROWS = ((0, 1, 2), (3, 4, 5), (6, 7, 8))
COLUMNS = ((0, 3, 6), (1, 4, 7), (2, 5, 8))
DIAGONALS = ((0, 4, 8), (2, 4, 6))
LINES = ROWS + COLUMNS + DIAGONALS
POINTS: dict[Combo, int] = {"theme_trio": 6, "age_trio": 3, "age_pair": 1}

# Each cell maps to the lines through it, and each line comes with its two other cells.
CROSSINGS = tuple(
    tuple((line, tuple(n for n in line if n != cell)) for line in LINES if cell in line)
    for cell in CELLS
)


def same_age(card: FlorenceCard, other: FlorenceCard) -> bool:
    """Whether two cards are of one colour. A jolly is of every colour."""
    return card.color == other.color or card.color == VIOLET or other.color == VIOLET


def replaces(card: FlorenceCard, laid: FlorenceCard) -> bool:
    if card.color == VIOLET:
        return True
    return card.value >= laid.value if same_age(card, laid) else card.value == laid.value


def cells_for(grid: Grid, card: FlorenceCard) -> list[int]:
    free = [cell for cell in CELLS if grid[cell] is None]
    return free or [cell for cell, laid in enumerate(grid) if laid and replaces(card, laid)]


def best_combo(
    played: FlorenceCard, second: FlorenceCard | None, third: FlorenceCard | None
) -> Combo | None:
    with_second = second is not None and same_age(played, second)
    with_third = third is not None and same_age(played, third)
    if second and third:
        if played.theme and played.theme == second.theme == third.theme:
            return "theme_trio"
        if with_second and with_third and same_age(second, third):
            return "age_trio"
    return "age_pair" if with_second or with_third else None


def scoring_lines(grid: Grid, card: FlorenceCard, cell: int) -> tuple[FlorenceLine, ...]:
    lines = [
        FlorenceLine(line, combo, POINTS[combo])
        for line, (second, third) in CROSSINGS[cell]
        if (combo := best_combo(card, grid[second], grid[third]))
    ]
    return tuple(lines)


def points(lines: Sequence[FlorenceLine]) -> int:
    return sum(line.points for line in lines)
