"""How many rounds a lone kart still needs from each space: the strong bot's sense of a track."""

from functools import lru_cache

from podium.domain.games.formula_elf.dice import DICE_COUNTS, Pace
from podium.domain.games.formula_elf.odds import plain_turn
from podium.domain.games.formula_elf.routes import spins_out
from podium.domain.games.formula_elf.track import Track, shortest_lap

# Earlier laps are all like the last but one.
CHARTED_LAPS = 2
# This is in rounds. Of two karts that finish in one round, the one further past the line wins.
WORTH_OF_A_SPACE_PAST_THE_LINE = 0.15
USUAL_MOVE = 3

# There is one cost for each amount of Boost.
Costs = list[float]


class Chart:
    """The chart is worked out backwards from the line, for a driver who picks the best dice."""

    def __init__(self, track: Track, introductory: bool) -> None:
        self._track = track
        self.space_length = track.length / shortest_lap(track)
        self._turns = {size: plain_turn(size, introductory) for size in DICE_COUNTS}
        self._costs = {(0, space): self._past_the_line(space) for space in track.front}
        # Each number of dice loses this many rounds, on average, against the best number.
        self.regret = dict.fromkeys(DICE_COUNTS, 0.0)
        paces = {pace for turn in self._turns.values() for pace, _, _ in turn}
        backwards = sorted(track.front, key=track.front.__getitem__, reverse=True)
        ends = {space: {pace: self._ends(space, pace) for pace in paces} for space in backwards}
        for laps_left in range(1, CHARTED_LAPS + 1):
            for space in backwards:
                self._chart(laps_left, space, ends[space])
        first = backwards[-1]
        self._lap = self._costs[CHARTED_LAPS, first][0] - self._costs[CHARTED_LAPS - 1, first][0]

    def rounds_left(self, laps_left: int, space: str, boost: int) -> float:
        """The kart has just moved, and has to cross the line `laps_left` more times."""
        charted = min(max(laps_left, 0), CHARTED_LAPS)
        return self._costs[charted, space][boost] + (laps_left - charted) * self._lap

    def _past_the_line(self, space: str) -> Costs:
        beyond = self._track.front[space] / self.space_length
        spaces = [beyond] * self._track.vroom + [beyond + USUAL_MOVE]
        return [-WORTH_OF_A_SPACE_PAST_THE_LINE * count for count in spaces]

    def _ends(self, start: str, pace: Pace) -> list[tuple[bool, str, bool]]:
        """Each end of a move says whether it is over the line, its space, and whether the kart
        spun.
        """
        track = self._track
        driving, spun = {start}, set()
        # Standing still is rare. Counting it as a step lets each space rest on later ones only.
        for step in range(max(pace.spaces, 1)):
            driving = {to for at in driving for to in track.next[at]}
            spun |= {at for at in driving & track.sharp.keys() if spins_out(track, at, step, pace)}
            driving -= spun if step < pace.speed else set()
        return [
            (track.crosses_line(start, end), end, has_spun)
            for has_spun, spaces in ((False, driving), (True, spun))
            for end in spaces
        ]

    def _chart(
        self, laps_left: int, space: str, ends: dict[Pace, list[tuple[bool, str, bool]]]
    ) -> None:
        vroom = self._track.vroom
        boosts = range(vroom + 1)
        moves: dict[Pace, Costs] = {}
        for pace, choices in ends.items():
            costs = []
            for crossed, end, spun in choices:
                there = self._costs[laps_left - crossed, end]
                costs.append(there[:1] * len(boosts) if spun else there)
            best = [min(column) for column in zip(*costs, strict=True)]
            moves[pace] = best + best[-1:] * len(DICE_COUNTS)
        by_size = {}
        for size, turn in self._turns.items():
            total = [1.0] * len(boosts)
            for pace, earned, chance in turn:
                after = moves[pace]
                total = [total[boost] + chance * after[boost + earned] for boost in boosts]
            by_size[size] = total
        here = [min(column) for column in zip(*by_size.values(), strict=True)]
        cases = CHARTED_LAPS * len(boosts) * len(self._track.front)
        for size, total in by_size.items():
            self.regret[size] += (sum(total) - sum(here)) / cases
        here[vroom] = min(here[vroom], here[0] - 1)
        self._costs[laps_left, space] = here


@lru_cache(maxsize=32)
def chart_of(track: Track, introductory: bool) -> Chart:
    return Chart(track, introductory)
