"""Who in a queue plays whom: those nearest in rating, within a gap that widens as they wait."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Protocol, TypeVar

FIRST_GAP = 100
GAP_PER_SECOND = 20


class Waiter(Protocol):
    @property
    def rating(self) -> int: ...

    @property
    def seconds_waited(self) -> float: ...


W = TypeVar("W", bound=Waiter)


def acceptable_gap(seconds_waited: float) -> int:
    return FIRST_GAP + int(GAP_PER_SECOND * max(0, seconds_waited))


def tables(
    waiters: Sequence[W], seats: int, clash: Callable[[W, W], bool] = lambda one, other: False
) -> Iterator[list[W]]:
    """Whoever has waited longest chooses first, and takes the closest table within their gap.

    Two who `clash` never share a table.
    """
    by_wait = sorted(range(len(waiters)), key=lambda n: -waiters[n].seconds_waited)
    line = sorted(by_wait, key=lambda n: waiters[n].rating)
    seated: set[int] = set()

    def spread(table: list[int]) -> int:
        return waiters[table[-1]].rating - waiters[table[0]].rating

    def nearest_without_clash(chooser: int) -> list[int]:
        table = [chooser]
        for other in sorted(line, key=lambda n: abs(waiters[n].rating - waiters[chooser].rating)):
            if other != chooser and not any(clash(waiters[n], waiters[other]) for n in table):
                table.append(other)
                if len(table) == seats:
                    break
        return sorted(table, key=lambda n: waiters[n].rating)

    for chooser in by_wait:
        if len(line) < seats:
            return
        if chooser in seated:
            continue
        place = line.index(chooser)
        starts = range(max(0, place - seats + 1), min(place, len(line) - seats) + 1)
        table = min((line[start : start + seats] for start in starts), key=spread)
        if any(clash(waiters[one], waiters[other]) for one, other in combinations(table, 2)):
            table = nearest_without_clash(chooser)
        if len(table) == seats and spread(table) <= acceptable_gap(waiters[chooser].seconds_waited):
            for taken in table:
                line.remove(taken)
            seated.update(table)
            yield [waiters[n] for n in table]
