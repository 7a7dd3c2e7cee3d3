"""Formula Elf's race lengths and the strong bot's CPU time: python benchmarks/formula_elf.py"""

from itertools import product
from statistics import fmean, stdev
from time import process_time
from typing import get_args

from podium.domain.games.formula_elf.edition import EDITION
from podium.domain.games.formula_elf.options import Level
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Box, Table
from podium.system.installed import seed_library, seeded_box

CASUAL_RACES = 200
STRONG_RACES = 4


def rounds(box: Box, seed: int) -> int:
    table = Table(box, [BotSeat("casual")] * 2, seed)
    table.play_out()
    return int(table.match.state.round)


def thinking_times(box: Box, seed: int) -> list[float]:
    """Milliseconds for each decision. A box's first one includes charting its track."""
    table, times = Table(box, [BotSeat("strong")] * 4, seed), []
    while not table.match.over:
        seat = next(iter(table.match.decisions))
        began = process_time()
        action = EDITION.bots["strong"](table.match.turn(seat, table.luck))
        times.append((process_time() - began) * 1000)
        table.act(seat, action)
    return times


if __name__ == "__main__":
    for track, level in product(seed_library(EDITION)["track"], get_args(Level)):
        box = seeded_box(EDITION, {"track": track, "level": level})
        lengths = [rounds(box, seed) for seed in range(CASUAL_RACES)]
        margin = 1.96 * stdev(lengths) / CASUAL_RACES**0.5
        first, *times = (ms for seed in range(STRONG_RACES) for ms in thinking_times(box, seed))
        print(
            f"{track:11} {level:13} {fmean(lengths):.1f} ± {margin:.1f} rounds; strong bot: "
            f"first {first:.0f} ms, then mean {fmean(times):.1f} ms, worst {max(times):.0f} ms"
        )
