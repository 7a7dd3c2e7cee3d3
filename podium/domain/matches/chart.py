"""A game's chart: a fold of its finished, rated matches among people (F15)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from openskill.models import PlackettLuce

from podium.domain.matches.game import Podium
from podium.domain.records import Record

Sort = Literal["points", "rating"]
SORTS: tuple[Sort, ...] = ("points", "rating")

_SKILL = 1600
_DOUBT = 200
_DOUBTS_TAKEN_OFF = 3
# Machines differ in a float's last bits. Rounding to whole thousandths after every match drops
# those bits before they can add up, and leaves only integers to store, show and compare.
_GRAIN = 1000
# Audits work charts out again, so none of this is left to the library's defaults.
_MODEL = PlackettLuce(
    mu=_SKILL,
    sigma=_DOUBT,
    beta=100,
    tau=2,
    kappa=0.0001,
    margin=0,
    limit_sigma=False,
    balance=False,
)


class Tally(Record, frozen=True):
    """A player's record in one game. `skill` and `doubt` are mu and sigma, in thousandths."""

    points: int = 0
    wins: int = 0
    matches: int = 0
    skill: int = _SKILL * _GRAIN
    doubt: int = _DOUBT * _GRAIN

    @property
    def rating(self) -> int:
        """A rating is a skill that the player almost surely has, so one lucky win tops no chart."""
        return (self.skill - _DOUBTS_TAKEN_OFF * self.doubt + _GRAIN // 2) // _GRAIN

    def figure(self, sort: Sort) -> int:
        return self.points if sort == "points" else self.rating


NEWCOMER = Tally()


class Finish(Record, frozen=True):
    """How a match ended. `players` is by seat, with None for a bot."""

    game: str
    rated: bool
    players: tuple[str | None, ...]
    podium: Podium


def is_charted(rated: bool, players: Sequence[str | None]) -> bool:
    """A finished match counts if it is rated, has a rival, and has a person in every seat."""
    return rated and len(players) > 1 and all(players)


def tallies_after(chart: Mapping[str, Tally], finish: Finish) -> dict[str, Tally]:
    """The tallies that one match changes."""
    if not is_charted(finish.rated, finish.players):
        return {}
    placings = {str(finish.players[placing.seat]): placing for placing in finish.podium}
    before = [chart.get(player, NEWCOMER) for player in placings]
    rated = _MODEL.rate(
        [[_MODEL.rating(tally.skill / _GRAIN, tally.doubt / _GRAIN)] for tally in before],
        ranks=[placing.place for placing in placings.values()],
    )
    return {
        player: Tally(
            points=tally.points + placing.score,
            wins=tally.wins + (placing.place == 1),
            matches=tally.matches + 1,
            skill=round(belief.mu * _GRAIN),
            doubt=round(belief.sigma * _GRAIN),
        )
        for (player, placing), tally, [belief] in zip(placings.items(), before, rated, strict=True)
    }


def charts_of(finishes: Iterable[Finish]) -> dict[str, dict[str, Tally]]:
    """Tallies are by game and player. `finishes` must come in the order that the matches ended."""
    charts: dict[str, dict[str, Tally]] = {}
    for finish in finishes:
        if changed := tallies_after(charts.get(finish.game, {}), finish):
            charts.setdefault(finish.game, {}).update(changed)
    return charts


def ranked(chart: Mapping[str, Tally], sort: Sort = "points") -> list[tuple[int, str, Tally]]:
    """Equal figures share a rank, and their players are listed in the order of their ids."""
    order = sorted(chart.items(), key=lambda row: (-row[1].figure(sort), row[0]))
    rank_of: dict[int, int] = {}
    return [
        (rank_of.setdefault(tally.figure(sort), place), player, tally)
        for place, (player, tally) in enumerate(order, start=1)
    ]
