"""How long a Swiss round of 256 takes to pair: `python benchmarks/swiss_pairing.py`.

The results are made up. Each round is paired as the service pairs it, while a timer on the event
loop notes how late it runs.
"""

import asyncio
import random
from time import perf_counter, process_time

from podium.domain.championships import commands as c
from podium.domain.championships import referee, swiss
from podium.domain.championships.state import Championship
from podium.domain.ledger.entry import ENGINE
from podium.domain.matches.commands import Clock, Result
from podium.domain.matches.game import Placing
from podium.domain.matches.seats import BotSeat
from podium.services.championships.swiss_pairing import cheapest_tables, pair_aside
from podium.services.clock import stamp

ENTRANTS = 256
ROUNDS = 12
TICK_SECONDS = 0.005


def after(now: Championship, command: c.Command) -> Championship:
    return referee.execute(now, ENGINE, command, stamp()).championship


def played_out(now: Championship, luck: random.Random) -> Championship:
    for fixture in now.ready():
        places = luck.choices([(1, 2), (2, 1), (1, 1)], weights=[9, 9, 2])[0]
        podium = tuple(Placing(seat, place, 0) for seat, place in enumerate(places))
        cited = c.Citation(f"match-{fixture}", 1, "0" * 64, Result("completed", podium), ())
        now = after(after(now, c.Begin(fixture, cited.match)), c.Score(fixture, cited))
    return now


async def longest_stall(work: asyncio.Task[Championship]) -> float:
    longest = 0.0
    while not work.done():
        began = perf_counter()
        await asyncio.sleep(TICK_SECONDS)
        longest = max(longest, perf_counter() - began - TICK_SECONDS)
    return longest


async def paired(now: Championship) -> Championship:
    return await asyncio.to_thread(after, now, c.Pair(await pair_aside(swiss.Field.of(now))))


def cpu_seconds(now: Championship) -> float:
    """Finding a round and checking it, without the start of a process. Load hardly changes it."""
    began = process_time()
    after(now, c.Pair(cheapest_tables(swiss.Field.of(now))))
    return process_time() - began


async def main() -> None:
    terms = c.Terms(
        game="any",
        format="swiss",
        entrants=(BotSeat(),) * ENTRANTS,
        drivers={},
        rounds=(c.Round({}),) * ROUNDS,
        points=(2, 0),
        min_seats=2,
        rated=False,
        clock=Clock(60),
        seeding="lot",
    )
    opened = referee.open_championship("benchmark", "organiser", c.Create(terms), stamp())
    now, luck = after(opened.championship, c.Seed(None)), random.Random(0)
    for number in range(1, ROUNDS + 1):
        began, work = perf_counter(), asyncio.create_task(paired(now))
        stall = await longest_stall(work)
        took = perf_counter() - began
        cpu = cpu_seconds(now)
        print(f"round {number:2}: {took:.2f} s, {cpu:.2f} s of CPU, longest stall {stall:.3f} s")
        now = played_out(work.result(), luck)


if __name__ == "__main__":
    asyncio.run(main())
