"""Points for places, and the table that they add up to."""

from collections import Counter
from collections.abc import Mapping, Sequence

from podium.domain.championships.commands import Award
from podium.domain.championships.state import Championship
from podium.domain.records import Record


class ChampionshipRow(Record, frozen=True):
    """An entrant's line of the table. `played` and `wins` count walkovers too."""

    rank: int
    entrant: int
    points: int
    played: int
    wins: int


def awards_for(places: Mapping[int, int], points: Sequence[int]) -> tuple[Award, ...]:
    """Entrants who share a place split the points of the places that they cover, rounded down."""
    awards = []
    for entrant, place in places.items():
        ahead = sum(other < place for other in places.values())
        level = sum(other == place for other in places.values())
        awards.append(Award(entrant, ahead + 1, sum(points[ahead : ahead + level]) // level))
    return tuple(sorted(awards, key=lambda award: (award.place, award.entrant)))


def standings(championship: Championship) -> tuple[ChampionshipRow, ...]:
    """By points, then most first places, most seconds and so on, then head to head.

    A tournament has its format's own order.
    """
    if championship.terms.is_tournament:
        return _tournament_table(championship)
    entrants = range(len(championship.players))
    results = [{award.entrant: award for award in m.awards} for m in championship.meetings]
    own = [[result[n] for result in results if n in result] for n in entrants]
    points = [sum(award.points for award in own[n]) for n in entrants]
    finishes = [[sum(a.place == place + 1 for a in own[n]) for place in entrants] for n in entrants]
    record = [(points[n], finishes[n]) for n in entrants]
    merit = [
        (record[n], sum(_times_ahead(results, n, m) for m in entrants if record[m] == record[n]))
        for n in entrants
    ]
    ranks = [1 + sum(other > merit[n] for other in merit) for n in entrants]
    return tuple(
        ChampionshipRow(ranks[n], n, points[n], len(own[n]), finishes[n][0])
        for n in sorted(entrants, key=lambda n: ranks[n])
    )


def buchholz(championship: Championship) -> list[int]:
    """By entrant, the sum of their rivals' points. A bye counts as a rival level with them."""
    points, sums = championship.points(), [0] * len(championship.players)
    for meeting in championship.meetings:
        for award in meeting.awards:
            rivals = [n for n in meeting.entrants if n != award.entrant] or [award.entrant]
            sums[award.entrant] += points[rivals[0]]
    return sums


def _tournament_table(now: Championship) -> tuple[ChampionshipRow, ...]:
    """Only those who have entered have a row, and those whom the organiser removed come last."""
    points = now.points()
    finishes = [Counter[int]() for _ in now.players]
    for meeting in now.meetings:
        for award in meeting.awards:
            finishes[award.entrant][award.place] += 1
    if now.terms.format == "swiss":
        merits: list[tuple[int, ...]]
        merits = [(points[n], rivals, finishes[n][1]) for n, rivals in enumerate(buchholz(now))]
    else:
        merits = _rounds_won(now) if now.terms.format == "knockout" else _in_heats(now, finishes)
    merit = {n: (n not in now.progress.removed, merits[n]) for n in now.entered()}
    ranks: dict[object, int] = {}
    rows = []
    for place, n in enumerate(sorted(merit, key=merit.__getitem__, reverse=True), start=1):
        rank = ranks.setdefault(merit[n], place)
        rows.append(ChampionshipRow(rank, n, points[n], finishes[n].total(), finishes[n][1]))
    return tuple(rows)


def _rounds_won(now: Championship) -> list[tuple[int, ...]]:
    won = Counter(meeting.through for meeting in now.meetings)
    return [(won[n],) for n in range(len(now.players))]


def _in_heats(now: Championship, finishes: Sequence[Counter[int]]) -> list[tuple[int, ...]]:
    """The final orders its own entrants, ahead of all the others."""
    final = now.meetings[-1].awards if now.progress.in_final else ()
    in_final = {award.entrant: len(now.players) + 1 - award.place for award in final}
    places = range(1, (now.terms.table_size or 0) + 1)
    return [
        (in_final.get(n, 0), points, *(finishes[n][place] for place in places))
        for n, points in enumerate(now.points())
    ]


def _times_ahead(results: Sequence[Mapping[int, Award]], entrant: int, rival: int) -> int:
    met = (result for result in results if entrant in result and rival in result)
    return sum(result[entrant].place < result[rival].place for result in met)
