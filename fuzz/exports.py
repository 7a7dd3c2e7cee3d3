"""Edited exports, often hashed again: each gets a report or a refusal, and trips no rule."""

import json
from pathlib import Path

import atheris

from fuzz import edits, run
from podium.domain.audit import Unreadable, verify_export
from podium.domain.audit.verify import Undecided
from podium.system.installed import installed_games
from tests.support.exports import honest, rehash
from tests.support.log import SIGNER

KEPT = [json.loads(path.read_bytes()) for path in sorted(Path("tests/exports").glob("*.json"))]
# The first entries of a long match reach the same checks sooner.
SAMPLES = [
    json.dumps(export | {"entries": export["entries"][:150]})
    for export in (*map(honest, ("race", "grand_prix", "duel", "collection")), *KEPT)
]


def try_input(data: bytes) -> None:
    choices = atheris.FuzzedDataProvider(data)
    sample = choices.PickValueInList(SAMPLES)
    document, dishonest = json.loads(sample), choices.ConsumeIntInRange(0, 5) > 0
    if dishonest:
        # The first entries hold the terms and the facts, so they get more than their share.
        del document["entries"][choices.PickValueInList([3, 3, 3, 12, 12, 40, 150]) :]
        part = choices.PickValueInList(["command", "command", "events"])
        edits.edit(choices.PickValueInList(document["entries"])[part], choices)
        rehash(document)
    else:
        edits.edit(document, choices)
    try:
        report = verify_export(document, installed_games(), SIGNER.key)
    except Undecided:
        raise
    except Unreadable:
        return
    if report.ok and not dishonest:
        assert document["entries"] == json.loads(sample)["entries"]


if __name__ == "__main__":
    run(try_input, edits.SEEDS)
