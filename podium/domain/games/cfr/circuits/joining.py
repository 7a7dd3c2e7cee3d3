"""Joins lines end to end, with the same result whatever their order and direction.

Ends that share a point meet there, and each end left alone meets the nearest other such end. The
road carries on where two ends meet, goes straight over where four make a crossing, and otherwise
forks.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

JOIN_METRES = 50
# Roads that meet at a smaller angle run side by side, so neither way on is the straight one.
_LEAST_CROSSING_RADIANS = math.radians(10)

# A place is measured in metres from the centre of the Earth.
Place = tuple[float, float, float]
# The places of each line, by the line's number. No place follows itself.
Lines = Mapping[int, Sequence[Place]]


class _End(NamedTuple):
    line: int
    is_last: bool

    @property
    def opposite(self) -> "_End":
        return _End(self.line, not self.is_last)


@dataclass(frozen=True)
class Chain:
    """Lines joined as far as the way is plain. The earliest in the file sets its direction."""

    places: Sequence[Place]
    lines: Sequence[int]
    # These are the places, at most its two ends, where the chain is one of several ways on.
    forks: frozenset[Place]

    @property
    def length(self) -> float:
        return length_of(self.places)

    @property
    def gap(self) -> float:
        return math.dist(self.places[0], self.places[-1])


def length_of(places: Iterable[Place]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(places))


def join(lines: Lines) -> list[Chain]:
    """Every line is in one chain. A dead end is a chain of its own, and makes no fork."""
    meetings = _meetings(lines)
    whole = _chains(lines, meetings)
    if len(whole) == 1:
        return whole
    through = _without_dead_ends(lines, meetings)
    dead_ends = {number: line for number, line in lines.items() if number not in through}
    return _chains(through, meetings) + _chains(dead_ends, meetings)


def _leading_from(end: _End, lines: Lines) -> Sequence[Place]:
    return lines[end.line][::-1] if end.is_last else lines[end.line]


def _meetings(lines: Lines) -> list[list[_End]]:
    at: defaultdict[Place, list[_End]] = defaultdict(list)
    for number, places in lines.items():
        at[places[0]].append(_End(number, is_last=False))
        at[places[-1]].append(_End(number, is_last=True))
    meetings = [ends for ends in at.values() if len(ends) > 1]
    alone = {place: ends[0] for place, ends in at.items() if len(ends) == 1}

    lengths = {number: length_of(places) for number, places in lines.items()}
    joined = {number: {number} for number in lines}

    def connect(ends: Iterable[_End]) -> None:
        group = set[int]().union(*(joined[end.line] for end in ends))
        joined.update(dict.fromkeys(group, group))

    for ends in meetings:
        connect(ends)
    gaps = ((math.dist(a, b), a, b) for a, b in combinations(sorted(alone), 2))
    for _, a, b in sorted(gap for gap in gaps if gap[0] <= JOIN_METRES):
        if a in alone and b in alone:
            group = joined[alone[a].line]
            # The two ends of a short stretch are near each other without making a loop.
            if alone[b].line not in group or sum(lengths[n] for n in group) > 2 * JOIN_METRES:
                meetings.append([alone.pop(a), alone.pop(b)])
                connect(meetings[-1])
    return meetings


def _without_dead_ends(lines: Lines, meetings: Sequence[Sequence[_End]]) -> Lines:
    while True:
        present = ([end for end in ends if end.line in lines] for ends in meetings)
        met = {end for ends in present if len(ends) > 1 for end in ends}
        kept = {n: line for n, line in lines.items() if {_End(n, False), _End(n, True)} <= met}
        if len(kept) == len(lines):
            return lines
        lines = kept


def _chains(lines: Lines, meetings: Sequence[Sequence[_End]]) -> list[Chain]:
    onward: dict[_End, _End] = {}
    forking: set[_End] = set()
    for meeting in meetings:
        ends = [end for end in meeting if end.line in lines]
        for one, other in _ways_through(ends, lines):
            onward[one], onward[other] = other, one
        if len(unpaired := [end for end in ends if end not in onward]) > 2:
            forking.update(unpaired)
    chains = []
    loose = set(lines)
    while loose:
        chains.append(_chain_through(min(loose), lines, onward, forking))
        loose.difference_update(chains[-1].lines)
    return chains


def _ways_through(ends: Sequence[_End], lines: Lines) -> list[tuple[_End, _End]]:
    if len(ends) == 4:
        a, b, c, d = ends
        (least, straight), (next_least, _), _ = sorted(
            (sum(_turn(*way, lines) for way in ways), ways)
            for ways in ([(a, b), (c, d)], [(a, c), (b, d)], [(a, d), (b, c)])
        )
        if next_least - least > 2 * _LEAST_CROSSING_RADIANS:
            return straight
    rings = [(end, end.opposite) for end in ends if end.is_last and end.opposite in ends]
    rest = [end for end in ends if end.opposite not in ends]
    return [*rings, (rest[0], rest[1])] if len(rest) == 2 else rings


def _turn(arriving: _End, leaving: _End, lines: Lines) -> float:
    """The angle turned between two ends at one place, from 0 for straight on."""
    at, before = _leading_from(arriving, lines)[:2]
    after = _leading_from(leaving, lines)[1]
    dot = sum((b - a) * (c - b) for a, b, c in zip(before, at, after, strict=True))
    return math.acos(max(-1, min(1, dot / (math.dist(before, at) * math.dist(at, after) or 1))))


def _chain_through(
    line: int, lines: Lines, onward: Mapping[_End, _End], forking: Collection[_End]
) -> Chain:
    first = _End(line, is_last=False)
    entries = [first]
    while (entry := onward.get(entries[-1].opposite)) and entry != first:
        entries.append(entry)
    if entry is None:
        while entries[0] in onward:
            entries.insert(0, onward[entries[0]].opposite)
    places: list[Place] = []
    for entry in entries:
        stretch = _leading_from(entry, lines)
        places += stretch[1:] if places and places[-1] == stretch[0] else stretch
    tips = ((entries[0], places[0]), (entries[-1].opposite, places[-1]))
    forks = frozenset(place for end, place in tips if end in forking)
    return Chain(places, [entry.line for entry in entries], forks)
