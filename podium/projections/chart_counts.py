"""Counts of players by figure, in a tree of buckets, so that a rank never counts a chart's rows.

A bucket of one level covers 16 of the level below. The players above a figure are those in the
higher siblings of its own bucket on each level: at most 15 rows a level, however long the chart.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from podium.domain.matches.chart import SORTS, Sort, Tally
from podium.projections.projection import Connection

_SHIFTS = (0, 4, 8, 12, 16, 20)
_LAST_SIBLING = 0b1111
_NO_LIMIT = 2**62


async def recount(
    connection: Connection, game: str, gone: Iterable[Tally], come: Iterable[Tally]
) -> None:
    counts = _buckets(come)
    counts.subtract(_buckets(gone))
    changes = [(game, *bucket, change) for bucket, change in counts.items() if change]
    await connection.executemany(
        "insert into chart_counts as c values ($1, $2, $3, $4, $5)"
        " on conflict (game, sort, shift, bucket) do update set players = c.players + $5",
        changes,
    )
    await connection.executemany(
        "delete from chart_counts"
        " where (game, sort, shift, bucket) = ($1, $2, $3, $4) and players = 0",
        [change[:-1] for change in changes if change[-1] < 0],
    )


async def ranks(
    connection: Connection, game: str, sort: Sort, figures: Sequence[int], provisional: bool
) -> dict[int, int]:
    """The rank of each figure: one more than the players above it, `provisional` ones or not."""
    rows = await connection.fetch(
        "select figure, 1 + coalesce(sum(("
        "  select sum(players) from chart_counts c"
        "  where c.game = $1 and c.sort = $2 and c.shift = s and c.bucket > figure >> s"
        "  and c.bucket <= case when s = $5 then $6 else (figure >> s) | $7 end"
        ")), 0)::bigint from unnest($3::bigint[]) figure, unnest($4::integer[]) s group by figure",
        game,
        _tree(sort, provisional),
        list(set(figures)),
        _SHIFTS,
        _SHIFTS[-1],
        _NO_LIMIT,
        _LAST_SIBLING,
    )
    return {row[0]: row[1] for row in rows}


def _tree(sort: Sort, provisional: bool) -> str:
    return sort if provisional else f"established {sort}"


def _buckets(tallies: Iterable[Tally]) -> Counter[tuple[str, int, int]]:
    return Counter(
        (_tree(sort, provisional), shift, tally.figure(sort) >> shift)
        for tally in tallies
        for provisional in {True, tally.provisional}
        for sort in SORTS
        for shift in _SHIFTS
    )
