"""Who meets whom, in what order, and in which seats."""

import hashlib
from collections.abc import Iterator, Sequence

from podium.domain.championships.commands import Fixture, Terms
from podium.domain.matches.chance import SeededChance, shuffled


def lots_from(text: str) -> SeededChance:
    return SeededChance(hashlib.sha256(text.encode()).digest())


def fixtures_of(stream: str, terms: Terms) -> tuple[Fixture, ...]:
    """The draw comes from the stream's name, so a creator gains nothing by the entrants' order."""
    if terms.is_tournament:
        return ()
    draw = shuffled(range(len(terms.entrants)), lots_from(stream))
    arrange = _series if terms.format == "series" else _round_robin
    return tuple(arrange(draw, len(terms.rounds)))


def _series(draw: Sequence[int], rounds: int) -> Iterator[Fixture]:
    """The seats rotate, by more than one if there are few rounds for many entrants."""
    step = max(1, len(draw) // rounds)
    for number in range(rounds):
        first = number * step % len(draw)
        yield Fixture(number, (*draw[first:], *draw[:first]))


def _round_robin(draw: Sequence[int], rounds: int) -> Iterator[Fixture]:
    """Every second round swaps the seats."""
    for number in range(rounds):
        for first, second in _pairings(len(draw)):
            pair = (draw[first], draw[second])
            yield Fixture(number, pair[::-1] if number % 2 else pair)


def _pairings(count: int) -> Iterator[tuple[int, int]]:
    """The circle method. With an even count, the last lot meets whoever would have sat out."""
    circle = count - 1 + count % 2
    for idle in range(circle):
        if circle < count:
            yield (circle, idle) if idle % 2 else (idle, circle)
        for distance in range(1, circle // 2 + 1):
            yield (idle + distance) % circle, (idle - distance) % circle
