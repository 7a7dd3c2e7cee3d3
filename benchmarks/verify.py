"""Entries verified in a second of CPU, from a file's bytes to its report, for each game.

Run: python benchmarks/verify.py
"""

import statistics
import time

import msgspec

from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.files import parse_json
from podium.domain.audit import verify_export
from podium.domain.matches.game import Edition
from podium.domain.matches.seats import BotSeat
from podium.domain.matches.table import Table
from podium.system.garbage import collect_garbage_less_often
from podium.system.installed import installed_games, seeded_box

ENTRIES = 3000
ROUNDS = 15


def exports_of(edition: Edition) -> list[bytes]:
    box, seats = seeded_box(edition), [BotSeat()] * min(4, edition.max_seats)
    files, entries = [], 0
    while entries < ENTRIES:
        table = Table(box, seats, seed=len(files))
        table.play_out()
        files.append(msgspec.json.encode(table.export()))
        entries += len(table.steps)
    return files


def measure(files: list[bytes]) -> tuple[int, float]:
    entries, began = 0, time.process_time()
    for file in files:
        report = verify_export(parse_json(file, MAX_EXPORT_BYTES), installed_games())
        assert report.seq, report.failure
        entries += report.seq
    return entries, time.process_time() - began


def main() -> None:
    """Rounds alternate among the games, as a machine's speed drifts; each figure is a median."""
    collect_garbage_less_often()
    files = {game: exports_of(edition) for game, edition in installed_games().newest.items()}
    rounds = [{game: measure(files[game]) for game in files} for _ in range(ROUNDS)]
    for game in files:
        entries, seconds = map(statistics.median, zip(*(one[game] for one in rounds), strict=True))
        matches = len(files[game])
        each = f"{entries / matches:.0f} entries and {1000 * seconds / matches:.1f} ms a match"
        print(f"  {game}: {entries / seconds:,.0f} entries a second; {each}")


if __name__ == "__main__":
    main()
