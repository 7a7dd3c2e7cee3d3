"""Who in a queue plays whom: those nearest in rating, within a gap that widens as they wait."""

from collections.abc import Iterator, Sequence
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


def tables(waiters: Sequence[W], seats: int) -> Iterator[list[W]]:
    """Whoever has waited longest chooses first, and takes the closest table within their gap."""
    by_wait = sorted(range(len(waiters)), key=lambda n: -waiters[n].seconds_waited)
    line = sorted(by_wait, key=lambda n: waiters[n].rating)
    seated: set[int] = set()

    def spread(start: int) -> int:
        return waiters[line[start + seats - 1]].rating - waiters[line[start]].rating

    for chooser in by_wait:
        if len(line) < seats:
            return
        if chooser in seated:
            continue
        place = line.index(chooser)
        starts = range(max(0, place - seats + 1), min(place, len(line) - seats) + 1)
        start = min(starts, key=spread)
        if spread(start) <= acceptable_gap(waiters[chooser].seconds_waited):
            table = line[start : start + seats]
            del line[start : start + seats]
            seated.update(table)
            yield [waiters[n] for n in table]
