"""Heats: tables that are mixed again each round, and then a final."""

from collections import Counter
from itertools import permutations

from podium.domain.championships import commands as c
from podium.domain.championships.schedule import lots_from
from podium.domain.championships.standings import standings
from podium.domain.championships.state import Championship
from podium.domain.matches.chance import Chance, shuffled


def final_is_next(now: Championship) -> bool:
    return now.progress.rounds_paired == len(now.terms.rounds) - 1


def tables(now: Championship) -> c.Tables:
    """Seats are drawn by lot."""
    lots, field, size = lots_from(now.head.hash), now.remaining(), now.terms.table_size or 0
    count = -(-len(field) // size)
    if final_is_next(now):
        ranks = {row.entrant: row.rank for row in standings(now)}
        groups = [sorted(field, key=ranks.__getitem__)[:size]]
    elif now.progress.rounds_paired == 0:
        groups = _by_seed(field, count)
    else:
        groups = _mixed(now, count, lots)
    return tuple(tuple(shuffled(group, lots)) for group in groups)


def _by_seed(field: list[int], count: int) -> list[list[int]]:
    """The seeds are dealt out to the tables and back again, so that all are equally strong."""
    groups: list[list[int]] = [[] for _ in range(count)]
    for index, entrant in enumerate(field):
        lap, table = divmod(index, count)
        groups[count - 1 - table if lap % 2 else table].append(entrant)
    return groups


def _mixed(now: Championship, count: int, lots: Chance) -> list[list[int]]:
    """Each goes where they have met the others least, then to the emptiest, then to the first."""
    met = Counter(pair for meeting in now.meetings for pair in permutations(meeting.entrants, 2))
    last = (n for n, m in enumerate(now.meetings) if m.round == now.progress.rounds_paired - 1)
    order = [entrant for fixture in last for entrant in shuffled(now.field(fixture), lots)]
    groups: list[list[int]] = [[] for _ in range(count)]
    sizes = [len(order[table::count]) for table in range(count)]
    for entrant in order:
        *_, table = min(
            (sum(met[entrant, other] for other in group), len(group), table)
            for table, group in enumerate(groups)
            if len(group) < sizes[table]
        )
        groups[table].append(entrant)
    return groups
