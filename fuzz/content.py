"""Edited tracks, cards and rules: each is refused, or can be played without tripping a rule."""

import json

import atheris

from fuzz import edits, run
from podium.domain.matches.game import HISTORICAL
from podium.domain.matches.seats import BotSeat, HistoricalSeat
from podium.domain.matches.table import Table, pack_box
from podium.domain.refusals import Malformed
from podium.system.installed import installed_games, seeded_box

BOXES = [seeded_box(edition) for edition in installed_games().editions.values()]
MOVES = 40


def try_input(data: bytes) -> None:
    choices = atheris.FuzzedDataProvider(data)
    box = choices.PickValueInList(BOXES)
    edition, edited = box.edition, choices.PickValueInList(sorted(box.digests))
    library = {}
    for kind, digest in box.digests.items():
        document = json.loads(json.dumps(box.documents[digest]))
        library[kind] = {document["id"]: document}
        if kind == edited:
            edits.edit(document, choices)
    rival = HistoricalSeat() if HISTORICAL in edition.bots else BotSeat("random")
    try:
        next(kind for kind in edition.content if kind.name == edited).load(
            *library[edited].values()
        )
        table = Table(pack_box(edition, library), [BotSeat("random"), rival], data.hex())
    except Malformed:
        return
    while not table.match.over and table.match.head.seq < MOVES:
        table.play_one()


if __name__ == "__main__":
    run(try_input, edits.SEEDS)
