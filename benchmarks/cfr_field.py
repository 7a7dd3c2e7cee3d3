"""How well and how fast CFR's drivers race: `python benchmarks/cfr_field.py [RACES]`."""

import sys
from collections import Counter, defaultdict
from statistics import fmean, stdev
from time import process_time

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.edition import EDITION
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.seats import BotSeat, HistoricalSeat, Seat
from podium.domain.matches.simulation import Estimate, mean, proportion
from podium.domain.matches.table import Box, Table, pack_box
from podium.system.installed import seed_library, seeded_box

FULL_FIELD = [HistoricalSeat()] * 12


def interval(estimate: Estimate) -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})"


def time_strong_bot(boxes: dict[str, Box]) -> None:
    """This runs first, so that the slowest decision includes filling the caches."""
    times = []
    for track, box in boxes.items():
        table = Table(box, [BotSeat("strong")] * 2, track)
        while not table.match.over:
            seat = next(iter(table.match.decisions))
            started = process_time()
            action = EDITION.bots["strong"](table.match.turn(seat, table.luck))
            times.append(process_time() - started)
            table.act(seat, action)
    print(f"strong decides in {fmean(times) * 1e3:.1f} ms, at most {max(times) * 1e3:.0f} ms")


def time_rules(box: Box) -> None:
    game, chance, moves = EDITION.game, SeededChance(b"benchmark"), []
    for seed in range(5):
        table = Table(box, FULL_FIELD, seed)
        while not table.match.over:
            moves.append((table.match.state, table.play_one().entry.command))
    started = process_time()
    for state, command in moves:
        for event in game.decide(state, command.seat, command.action, chance):
            state = game.evolve(state, event)
    print(f"decide and evolve: {(process_time() - started) / len(moves) * 1e6:.0f} microseconds")


def happenings(table: Table) -> list[tuple[int, str]]:
    """Each risk taken and each incident, with its seat."""
    found = []
    for event in (event for step in table.steps for event in step.entry.events):
        match event:
            case e.CfrRolled(reason="corner" | "pass"):
                found.append((event.seat, "chances" if event.reason == "corner" else "passes"))
            case e.CfrSpun():
                found.append((event.seat, "spins"))
            case e.CfrLeftTrack(status="crashed" | "retired"):
                found.append((event.seat, "out"))
    return found


def race_full_fields(boxes: dict[str, Box], races: int) -> None:
    places: dict[int, list[float]] = defaultdict(list)
    tally: Counter[str] = Counter()
    print(
        "| circuit | finish | incident | wear left | mean mph | entries | CPU s, mean | slowest |"
    )
    for track, box in boxes.items():
        wear_left, speeds, entries, seconds, incidents = [], [], [], [], []
        for number in range(races):
            started = process_time()
            table = Table(box, FULL_FIELD, f"{track}/{number}")
            result = table.play_out()
            seconds.append(process_time() - started)
            entries.append(len(table.steps))
            kinds = [kind for _, kind in happenings(table)]
            tally.update(kinds)
            incidents.append("spins" in kinds or "out" in kinds)
            events = [event for step in table.steps for event in step.entry.events]
            speeds += [event.speed for event in events if isinstance(event, e.CfrRouteChosen)]
            built = {event.seat: event.wear for event in events if isinstance(event, e.CfrCarBuilt)}
            cars = table.match.state.cars
            wear_left += [car.wear / built[car.seat] for car in cars if car.status == "finished"]
            by_stars = defaultdict(list)
            for placing in result.podium:
                by_stars[cars[placing.seat].historical.stars].append(placing.place)
            # Places within a race depend on each other, so each race gives one sample.
            for stars, found in by_stars.items():
                places[stars].append(fmean(found))
        finish = len(wear_left) / (races * len(FULL_FIELD))
        print(
            f"| {track} | {finish:.1%} | {fmean(incidents):.0%} | {fmean(wear_left):.1%} "
            f"| {fmean(speeds):.0f} | {fmean(entries):.0f} "
            f"| {fmean(seconds):.2f} | {max(seconds):.2f} |"
        )
    print("in a race:", {kind: round(n / races / len(boxes), 2) for kind, n in tally.items()})
    for stars in sorted(places, reverse=True):
        print(f"{stars} stars: mean place {interval(mean(places[stars]))}")


def equal_cars(track: str) -> Box:
    """Each strategy has a card to itself and a driver of its own, and every car is the same."""
    library = seed_library(EDITION)
    deck = library["drivers"]["classic"]
    strategies = [strategy for card in deck["strategy_cards"] for strategy in card["strategies"]]
    bid = {"formula": "0", "pay": [{"chips": "green"}]}
    car = {"stars": 2, "build": {"acceleration": 1, "wear": 1}, "bid": bid}
    deck = deck | {
        "drivers": [
            car | {"id": s["id"], "name": s["name"], "strategies": [s["id"]] * 3}
            for s in strategies
        ],
        "strategy_cards": [{"id": s["id"], "strategies": [s]} for s in strategies],
    }
    return pack_box(EDITION, {**library, "drivers": {"classic": deck}}, {"track": track})


def compare_strategies(tracks: list[str], races: int) -> None:
    places: dict[str, list[float]] = defaultdict(list)
    tally: Counter[tuple[str, str]] = Counter()
    for track in tracks:
        box = equal_cars(track)
        for number in range(races):
            table = Table(box, FULL_FIELD, f"{track}/{number}")
            strategy_of = [car.historical.strategy for car in table.match.state.cars]
            for placing in table.play_out().podium:
                places[strategy_of[placing.seat]].append(placing.place)
            tally.update((strategy_of[seat], kind) for seat, kind in happenings(table))
    kinds = ("chances", "passes", "spins", "out")
    print(f"| strategy | mean place | spread | {' | '.join(kinds)} | (in 100 drives)")
    for strategy, found in sorted(places.items(), key=lambda item: -stdev(item[1])):
        counts = " | ".join(f"{100 * tally[strategy, kind] / len(found):.0f}" for kind in kinds)
        print(f"| `{strategy}` | {fmean(found):.1f} | {stdev(found):.1f} | {counts} |")


def race_bots_against_three_stars(boxes: dict[str, Box], races: int) -> None:
    places: dict[str, list[float]] = defaultdict(list)
    finishes: dict[str, list[float]] = defaultdict(list)
    for track, box in boxes.items():
        cards = [driver.card for driver in box.content["drivers"].drivers.values()]
        field: list[Seat] = [HistoricalSeat(card.id) for card in cards if card.stars == 3]
        field += [BotSeat("strong"), BotSeat("casual")]
        for number in range(races):
            turn = number % len(field)
            table = Table(box, field[turn:] + field[:turn], f"{track}/{number}")
            by_level = defaultdict(list)
            for placing in table.play_out().podium:
                level = table.match.bot_level(placing.seat) or ""
                by_level[level].append(placing.place)
                finishes[level].append(table.match.state.cars[placing.seat].status == "finished")
            for level, found in by_level.items():
                places[level].append(fmean(found))
    for level in sorted(places):
        finish = proportion(finishes[level]).value
        print(f"{level}: mean place {interval(mean(places[level]))}, finishes {finish:.1%}")


def main(races: int) -> None:
    tracks = seed_library(EDITION)["track"]
    boxes = {track: seeded_box(EDITION, {"track": track}) for track in tracks}
    time_strong_bot(boxes)
    time_rules(boxes["monza"])
    race_full_fields(boxes, races)
    compare_strategies(list(boxes), races)
    race_bots_against_three_stars(boxes, max(1, races // 5))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
