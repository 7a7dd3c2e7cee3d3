"""Edited circuit outlines: each is refused, or compiles to a track that the game accepts."""

import copy
import math
import zlib

import atheris
import msgspec

from fuzz import edits, run
from podium.domain.games.cfr.circuits.compiler import Plan, compile_circuit
from podium.domain.games.cfr.circuits.geojson import read_lines
from podium.domain.games.cfr.circuits.outline import trace_outline
from podium.domain.games.cfr.track import TRACK
from podium.domain.refusals import Malformed


def _point(angle: float) -> list[float]:
    radius = 0.004 * (1 + 0.35 * math.cos(3 * angle))
    return [7 + radius * math.cos(angle), 43 + radius * math.sin(angle)]


RING = [_point(math.tau * n / 24) for n in (*range(24), 0)]
LINE = {"type": "LineString", "coordinates": RING}
SAMPLES = [
    LINE,
    {"type": "Polygon", "coordinates": [RING]},
    {"type": "MultiLineString", "coordinates": [RING[:13], RING[12:]]},
    {"type": "GeometryCollection", "geometries": [LINE]},
    {
        "type": "FeatureCollection",
        "features": [{"type": "Feature", "properties": {"name": "Clover"}, "geometry": LINE}],
    },
]


def try_input(data: bytes) -> None:
    choices = atheris.FuzzedDataProvider(data)
    document = copy.deepcopy(choices.PickValueInList(SAMPLES))
    edits.edit(document, choices)
    try:
        trace_outline(read_lines(document))
        # Compiling costs far more than reading, so few inputs go on to it.
        if zlib.crc32(data) % 32:
            return
        compiled = compile_circuit(document, Plan(id="clover"))
    except Malformed:
        return
    TRACK.load(msgspec.json.decode(msgspec.json.encode(compiled.track)))


if __name__ == "__main__":
    run(try_input, edits.SEEDS)
