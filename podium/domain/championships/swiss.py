"""A Swiss: what a round's pairings must satisfy. Finding them is the service's job."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from podium.domain.championships import commands as c
from podium.domain.championships.state import Championship
from podium.domain.records import Record
from podium.domain.refusals import Malformed

# In an odd field, whoever is paired with this has the bye.
NOBODY = -1
# Each part of a cost outweighs all the later parts of a whole round.
_BYE, _SEAT_OWED, _POINTS, _SEAT_WISHED = 10**26, 10**22, 10**10, 10**7


def most_rounds(entrants: int) -> int:
    """Until then everyone has yet to meet half the field, so a pairing exists (Dirac's theorem)."""
    return (entrants + 1) // 2


class Field(Record, frozen=True):
    """The entrants to pair, by points and then by seed. The other fields follow that order.

    `level` is how many have the same points. `lead` is how many more first seats than second each
    has had, and `last` is 1 after a first seat, -1 after a second. `met` has the pairs of indexes
    that have played, and the byes.
    """

    entrants: tuple[int, ...]
    points: tuple[int, ...]
    level: tuple[int, ...]
    lead: tuple[int, ...]
    last: tuple[int, ...]
    met: frozenset[frozenset[int]]

    @classmethod
    def of(cls, now: Championship) -> "Field":
        points = now.points()
        entrants = tuple(sorted(now.remaining(), key=lambda n: -points[n]))
        index = {entrant: i for i, entrant in enumerate(entrants)}
        lead, last, met = [0] * len(index), [0] * len(index), set()
        for meeting in now.meetings:
            seated = [index[n] for n in meeting.entrants if n in index]
            if len(seated) == len(meeting.entrants):
                met.add(frozenset((*seated, NOBODY)[:2]))
            for entrant, side in zip(meeting.entrants, (1, -1), strict=False):
                if meeting.match and entrant in index:
                    lead[index[entrant]] += side
                    last[index[entrant]] = side
        own = tuple(points[n] for n in entrants)
        counts = Counter(own)
        level = tuple(counts[each] for each in own)
        return cls(entrants, own, level, tuple(lead), tuple(last), frozenset(met))

    def costs(self) -> dict[tuple[int, int], int]:
        """The cost of each pair of indexes that may meet, the lower index first."""
        indexes = range(NOBODY if len(self.entrants) % 2 else 0, len(self.entrants))
        pairs = (pair for pair in combinations(indexes, 2) if frozenset(pair) not in self.met)
        return {pair: self._cost(*pair) for pair in pairs}

    def tables(self, pairs: Iterable[tuple[int, int]]) -> c.Tables:
        """Seats pairs of indexes. The tables run from the top down, and the bye comes last."""
        ordered = sorted(map(_ordered, pairs), key=lambda pair: (pair[0] == NOBODY, pair))
        return tuple(self._seated(number, *pair) for number, pair in enumerate(ordered))

    def check(self, tables: c.Tables) -> None:
        """Raises `Malformed`. The cheapest pairing of all passes, and so may one close to it."""
        sizes = sorted(map(len, tables))
        everyone = sorted(n for table in tables for n in table) == sorted(self.entrants)
        if not everyone or sizes != [1] * (len(self.entrants) % 2) + [2] * (sum(sizes) // 2):
            raise Malformed("A round seats each remaining entrant once, with one bye at most.")
        index = {entrant: i for i, entrant in enumerate(self.entrants)}
        pairs = [_ordered((index[t[0]], index[t[1]] if t[1:] else NOBODY)) for t in tables]
        costs = self.costs()
        if not all(pair in costs for pair in pairs):
            raise Malformed("Nobody meets a rival twice, or has a second bye.")
        for (a, b), (x, y) in combinations(pairs, 2):
            present = costs[a, b] + costs[x, y]
            for swapped in (((a, x), (b, y)), ((a, y), (b, x))):
                if sum(costs.get(_ordered(pair), present) for pair in swapped) < present:
                    raise Malformed("Two tables would be better paired if they swapped rivals.")
        if tables != self.tables(pairs):
            raise Malformed("The tables are out of order, or the wrong entrant sits first.")

    def _cost(self, higher: int, lower: int) -> int:
        if higher == NOBODY:
            return _BYE * (len(self.entrants) - 1 - lower)
        gap = self.points[higher] - self.points[lower]
        leads = self.lead[higher], self.lead[lower]
        clash = min(map(abs, leads)) if leads[0] * leads[1] > 0 else 0
        # Among those who are level, the top half meets the bottom half in order.
        ideal = 0 if gap else self.level[higher] // 2
        return (
            _SEAT_OWED * max(0, clash - 1)
            + _POINTS * gap**2
            + _SEAT_WISHED * min(clash, 1)
            + (lower - higher - ideal) ** 2
        )

    def _seated(self, table: int, higher: int, lower: int) -> tuple[int, ...]:
        if higher == NOBODY:
            return (self.entrants[lower],)
        turns = (lower, higher) if table % 2 else (higher, lower)
        seated = sorted(turns, key=lambda i: (self.lead[i], self.last[i]))
        return tuple(self.entrants[i] for i in seated)


def _ordered(pair: tuple[int, int]) -> tuple[int, int]:
    return pair if pair[0] < pair[1] else (pair[1], pair[0])
