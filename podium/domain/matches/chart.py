"""A game's chart: a fold of its finished, rated matches among people (F15)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace
from openskill.models import PlackettLuce

from podium.domain.matches.conduct import Conduct
from podium.domain.matches.game import Placing, Podium
from podium.domain.records import Record

Sort = Literal["points", "rating"]
SORTS: tuple[Sort, ...] = ("points", "rating")

# A ruling in the ledger says from when on a version of the chart rules holds.
CHART_RULES = 2
RIVALS_TO_BE_ESTABLISHED = 5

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
    """A player's record in one game. `skill` and `doubt` are mu and sigma, in thousandths.

    `rivals` are the first few people whom the player was rated against.
    """

    points: int = 0
    wins: int = 0
    matches: int = 0
    skill: int = _SKILL * _GRAIN
    doubt: int = _DOUBT * _GRAIN
    rivals: tuple[str, ...] = ()

    @property
    def provisional(self) -> bool:
        return len(self.rivals) < RIVALS_TO_BE_ESTABLISHED

    @property
    def rating(self) -> int:
        """A rating is a skill that the player almost surely has, so one lucky win tops no chart."""
        return (self.skill - _DOUBTS_TAKEN_OFF * self.doubt + _GRAIN // 2) // _GRAIN

    def figure(self, sort: Sort) -> int:
        return self.points if sort == "points" else self.rating


NEWCOMER = Tally()


class Finish(Record, frozen=True):
    """How a match ended, and the chart rules of that moment. `players` has None for a bot.

    `players` and `conduct` are by seat. Version 1 of the rules needs no `conduct`.
    """

    game: str
    rated: bool
    players: tuple[str | None, ...]
    podium: Podium
    rules: int = 1
    conduct: tuple[Conduct, ...] = ()


def is_charted(rated: bool, players: Sequence[str | None]) -> bool:
    """A finished match counts if it is rated, has a rival, and has a person in every seat."""
    return rated and len(players) > 1 and all(players)


def tallies_after(chart: Mapping[str, Tally], finish: Finish) -> dict[str, Tally]:
    """The tallies that one match changes."""
    if not is_charted(finish.rated, finish.players):
        return {}
    players = [str(player) for player in finish.players]
    before = [chart.get(player, NEWCOMER) for player in players]
    after = (_by_rules_1 if finish.rules == 1 else _by_rules_2)(before, finish)
    return {
        player: replace(after.get(seat, before[seat]), matches=before[seat].matches + 1)
        for seat, player in enumerate(players)
    }


def as_by_rules_1(finish: Finish) -> bool:
    """Whether version 1 of the rules is sure to count the match in the same way."""
    tied = all(placing.place == 1 for placing in finish.podium)
    return finish.rules == 1 or not (tied or any(seat.idle for seat in finish.conduct))


def _by_rules_1(before: Sequence[Tally], finish: Finish) -> dict[int, Tally]:
    """Every seat is rated and scores, and every first place is a win."""
    rated = _rated(before, finish, finish.podium)
    return {
        each.seat: _credited(rated[each.seat], each.score, won=each.place == 1)
        for each in finish.podium
    }


def _by_rules_2(before: Sequence[Tally], finish: Finish) -> dict[int, Tally]:
    """Only the seats that took part contend. The others can lose rating, and give none away."""
    contenders = [each for each in finish.podium if not finish.conduct[each.seat].idle]
    after = {}
    if _is_a_contest(contenders):
        rated = _rated(before, finish, contenders)
        for each in contenders:
            beaten, fairly = _beaten(each, finish.podium), _beaten(each, contenders)
            points = min(each.score, each.score * fairly // beaten) if beaten else each.score
            after[each.seat] = _credited(rated[each.seat], points, each.place == 1 and fairly > 0)
    for each in finish.podium:
        if each.seat not in after and _walked_out(each, finish):
            after[each.seat] = _forfeited(before, finish, each.seat)
    return after


def _is_a_contest(contenders: Sequence[Placing]) -> bool:
    """Any rated match shrinks sigma, so a scoreless tie would lift two friends who only pass."""
    places = {each.place for each in contenders}
    return len(places) > 1 or (len(contenders) > 1 and any(each.score for each in contenders))


def _beaten(placing: Placing, among: Iterable[Placing]) -> int:
    return sum(other.place > placing.place for other in among)


def _walked_out(placing: Placing, finish: Finish) -> bool:
    own = finish.conduct[placing.seat]
    rivals = (conduct for seat, conduct in enumerate(finish.conduct) if seat != placing.seat)
    return own.left and (own.idle or placing.place > 1) and not all(r.absent for r in rivals)


def _forfeited(before: Sequence[Tally], finish: Finish, seat: int) -> Tally:
    """The seat loses the skill that last place costs. Its sigma stays, so its rating must fall."""
    last = Placing(seat, len(finish.podium) + 1, 0)
    podium = [*(each for each in finish.podium if each.seat != seat), last]
    skill = _rated(before, finish, podium)[seat].skill
    return replace(before[seat], skill=min(skill, before[seat].skill - _GRAIN))


def _rated(before: Sequence[Tally], finish: Finish, field: Sequence[Placing]) -> dict[int, Tally]:
    """The tallies of some seats, by seat, once they are rated against each other."""
    seats = [each.seat for each in field]
    beliefs = _MODEL.rate(
        [[_MODEL.rating(before[n].skill / _GRAIN, before[n].doubt / _GRAIN)] for n in seats],
        ranks=[each.place for each in field],
    )
    return {
        seat: replace(
            before[seat],
            skill=round(belief.mu * _GRAIN),
            doubt=round(belief.sigma * _GRAIN),
            rivals=_having_met(before[seat], (str(finish.players[n]) for n in seats if n != seat)),
        )
        for seat, [belief] in zip(seats, beliefs, strict=True)
    }


def _having_met(tally: Tally, rivals: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*tally.rivals, *rivals]))[:RIVALS_TO_BE_ESTABLISHED]


def _credited(tally: Tally, points: int, won: bool) -> Tally:
    return replace(tally, points=tally.points + points, wins=tally.wins + won)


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
