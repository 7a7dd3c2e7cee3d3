"""A knockout: the bracket, and who goes through."""

from msgspec import UNSET

from podium.domain.championships import commands as c
from podium.domain.championships.state import Championship, Meeting


def rounds_for(entrants: int) -> int:
    return (entrants - 1).bit_length()


def tables(now: Championship) -> c.Tables:
    """The better seed sits first in even rounds, and second in odd ones."""
    seeds, number = now.progress.seeds, now.progress.rounds_paired
    if number == 0:
        line = [seeds[n] if n < len(seeds) else None for n in _bracket(rounds_for(len(seeds)))]
    else:
        ties = (m for m in now.meetings if m.round == number - 1)
        line = [tie.through for tie in ties if tie.through is not UNSET]
    pairs = ((n for n in line[i : i + 2] if n is not None) for i in range(0, len(line), 2))
    return tuple(tuple(sorted(pair, key=seeds.index, reverse=number % 2 == 1)) for pair in pairs)


def next_consequence(now: Championship) -> c.Event | None:
    """A drawn match is played once more. If that is drawn too, the better seed goes through."""
    replays = {m.replay_of: m for m in now.meetings if m.replay_of is not UNSET}
    for fixture, tie in enumerate(now.meetings):
        last = replays.get(fixture, tie)
        if tie.through is UNSET and tie.replay_of is UNSET and last.settled:
            contenders = _contenders(now, last)
            if len(contenders) > 1 and last is tie and now.field(fixture):
                return c.ReplayOrdered(fixture)
            return c.Advanced(fixture, min(contenders, key=now.progress.seeds.index))
    return None


def _contenders(now: Championship, meeting: Meeting) -> list[int]:
    """If both have withdrawn, one of them holds the place, and gives the next rival a walkover."""
    staying = [n for n in meeting.entrants if n not in now.withdrawn] or list(meeting.entrants)
    winners = {award.entrant for award in meeting.awards if award.place == 1}
    return [n for n in staying if n in winners] or staying


def _bracket(rounds: int) -> list[int]:
    """Seeds from 0, laid out so that the best meet last: 0 7, 3 4, 1 6, 2 5."""
    line = [0]
    for _ in range(rounds):
        line = [seed for best in line for seed in (best, 2 * len(line) - 1 - best)]
    return line
