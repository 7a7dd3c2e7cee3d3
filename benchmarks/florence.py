"""Florence's speed in CPU time, and what going first is worth: `python benchmarks/florence.py`.

With the argument `collections`, it measures what collecting is worth instead.
"""

import sys
from statistics import fmean
from time import process_time

from podium.domain.games.florence.cards import AGES, BASE_CARDS, MAX_CARDS
from podium.domain.games.florence.edition import EDITION
from podium.domain.games.florence.itineraries import collector
from podium.domain.games.florence.schemas import FlorencePlayed
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.game import Entrant, Grant, GrantRef
from podium.domain.matches.seats import BotLevel, BotSeat
from podium.domain.matches.simulation import proportion
from podium.domain.matches.table import Box, Table, pack_box
from podium.system.installed import seeded_box


def slowest_box() -> Box:
    """The largest set, in which any card replaces any other and every line is a trio."""
    alike = {"name": "Card", "category": "place", "value": 5, "theme": "one"}
    ids = [f"c{n}" for n in range(MAX_CARDS)]
    cards = [
        {"id": card, "color": AGES[n % len(AGES)], "base": n < BASE_CARDS, **alike}
        for n, card in enumerate(ids)
    ]
    site = {"id": "s", "name": "Site", "lat_e7": 0, "lon_e7": 0, "radius_m": 1}
    document = {"id": "florence", "cards": cards, "sites": [{**site, "cards": ids[BASE_CARDS:]}]}
    return pack_box(EDITION, {"cards": {"florence": document}})


def time_strong_bot(title: str, box: Box, matches: int) -> None:
    everything = Grant("florence", tuple(box.content["cards"].cards), GrantRef("player:p", 1, ""))
    times = []
    for seed in range(matches):
        table = Table(
            box, [BotSeat("strong")] * 2, seed, entrants=[Entrant(None, (everything,))] * 2
        )
        while not table.match.over:
            (seat,) = table.match.decisions
            started = process_time()
            action = EDITION.bots["strong"](table.match.turn(seat, table.luck))
            times.append(process_time() - started)
            table.act(seat, action)
    print(f"strong, {title}: mean {fmean(times) * 1e3:.1f} ms, most {max(times) * 1e3:.0f} ms")


def time_rules(box: Box, matches: int) -> None:
    game, chance, moves = EDITION.game, SeededChance(b"benchmark"), []
    for seed in range(matches):
        table = Table(box, [BotSeat("casual")] * 2, seed)
        while not table.match.over:
            moves.append((table.match.state, table.play_one().entry.command))
    started = process_time()
    for state, command in moves:
        for event in game.decide(state, command.seat, command.action, chance):
            game.evolve(state, event)
    print(f"decide and evolve: {(process_time() - started) / len(moves) * 1e6:.0f} microseconds")


def weigh_going_first(box: Box, level: BotLevel, matches: int) -> None:
    shares = []
    for seed in range(matches):
        table = Table(box, [BotSeat(level)] * 2, seed)
        (starter,) = table.match.decisions
        winners = [placing.seat for placing in table.play_out().podium if placing.place == 1]
        shares.append((starter in winners) / len(winners))
    wins = proportion(shares)
    print(f"{level} wins {wins.value:.1%} [{wins.low:.1%}, {wins.high:.1%}] when it goes first")


def weigh_collections(box: Box, sides: tuple[str, str], matches: int) -> None:
    """These are the matches of `podium simulate --seed 1`, with their theme trios counted too."""
    shares, with_trio = [], 0
    for number in range(matches):
        order = (number % 2, 1 - number % 2)
        entrants = [collector(box.content["cards"], sides[n], f"1/{number}/{n}") for n in order]
        table = Table(box, [BotSeat("casual")] * 2, f"1/{number}", entrants=entrants)
        winners = [order[placing.seat] for placing in table.play_out().podium if placing.place == 1]
        shares.append((0 in winners) / len(winners))
        plays = [e for step in table.steps for e in step.entry.events if type(e) is FlorencePlayed]
        with_trio += any(line.combo == "theme_trio" for play in plays for line in play.lines)
    wins = proportion(shares)
    print(
        f"{' against '.join(sides)}: wins {wins.value:.1%} [{wins.low:.1%}, {wins.high:.1%}],"
        f" a theme trio in {with_trio / matches:.0%}",
        flush=True,
    )


if __name__ == "__main__":
    florence = seeded_box(EDITION)
    if sys.argv[1:] == ["collections"]:
        for visited in ("none", "5", "10", "20", "all"):
            weigh_collections(florence, (visited, "none"), 2000)
        for visited in (*AGES, "all"):
            weigh_collections(florence, ("all", visited), 2000)
    else:
        time_rules(florence, 200)
        time_strong_bot("every card collected", florence, 20)
        time_strong_bot("slowest set", slowest_box(), 3)
        weigh_going_first(florence, "casual", 1000)
