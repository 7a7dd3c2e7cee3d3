"""Bots against each other, and what their results show."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence

import msgspec

from podium.domain.matches.commands import Result
from podium.domain.matches.game import Bot, Entrant
from podium.domain.matches.match import entry_decoder
from podium.domain.matches.seats import MySeat, Seat
from podium.domain.matches.table import Box, Table
from podium.domain.records import Record
from podium.domain.refusals import Malformed

_Z95 = 1.959964


class Estimate(Record, frozen=True):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


class Outcome(Record, frozen=True):
    # Each seat has the number of the contender who sat in it.
    contenders: tuple[int, ...]
    result: Result
    entries: int


class Performance(Record, frozen=True):
    win_rate: Estimate
    mean_place: Estimate


class Summary(Record, frozen=True):
    matches: int
    contenders: tuple[Performance, ...]
    first_seat_win_rate: Estimate
    entries: Estimate


def play_matches(
    box: Box,
    contenders: Sequence[Seat | Bot],
    count: int,
    seed: int,
    entrant: Callable[[int, str], Entrant] = lambda contender, seed: Entrant(),
) -> Iterator[Outcome]:
    """The contenders move one seat on with each match, so that none keeps an advantage.

    `entrant` gives what a contender brings to one match, such as a collection of cards.
    """
    size = len(contenders)
    for number in range(count):
        order = tuple((seat + number) % size for seat in range(size))
        seated = [contenders[n] for n in order]
        # A function plays in a person's seat, as it would on a server.
        seats = [MySeat() if callable(each) else each for each in seated]
        entrants = [entrant(n, f"{seed}/{number}/{n}") for n in order]
        table = Table(box, seats, f"{seed}/{number}", entrants=entrants)
        result = table.play_out({n: each for n, each in enumerate(seated) if callable(each)})
        if number == 0:
            _check_readable(table)
        yield Outcome(order, result, len(table.steps))


def _check_readable(table: Table) -> None:
    """The service refuses such an entry too, and a game's author should hear of it first."""
    for step in table.steps:
        try:
            entry_decoder(table.box.edition).decode(step.sealed.body)
        except msgspec.ValidationError as error:
            detail = f"Entry {step.entry.seq} does not fit the game's own types: {error}."
            raise Malformed(detail) from error


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    performances = []
    for contender in range(len(outcomes[0].contenders)):
        seated = [(o.result, o.contenders.index(contender)) for o in outcomes]
        wins = proportion([_win_share(result, seat) for result, seat in seated])
        performances.append(Performance(wins, mean([_place(*pair) for pair in seated])))
    return Summary(
        len(outcomes),
        tuple(performances),
        proportion([_win_share(outcome.result, 0) for outcome in outcomes]),
        mean([outcome.entries for outcome in outcomes]),
    )


def proportion(shares: Sequence[float]) -> Estimate:
    """The bounds are Wilson's interval, which stays accurate near 0 and 1."""
    n, rate = len(shares), statistics.fmean(shares)
    pull = _Z95**2 / n
    centre = (rate + pull / 2) / (1 + pull)
    reach = _Z95 * math.sqrt((rate * (1 - rate) + pull / 4) / n) / (1 + pull)
    return Estimate(rate, max(0.0, centre - reach), min(1.0, centre + reach))


def mean(values: Sequence[float]) -> Estimate:
    centre = statistics.fmean(values)
    spread = statistics.stdev(values) if len(values) > 1 else 0.0
    reach = _Z95 * spread / math.sqrt(len(values))
    return Estimate(centre, centre - reach, centre + reach)


def _place(result: Result, seat: int) -> int:
    return next(placing.place for placing in result.podium if placing.seat == seat)


def _win_share(result: Result, seat: int) -> float:
    """A shared first place is a shared win."""
    winners = [placing.seat for placing in result.podium if placing.place == 1]
    return 1 / len(winners) if seat in winners else 0.0
