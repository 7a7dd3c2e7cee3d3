"""Any bytes as a file: the reader refuses them, or agrees with the standard library's parser."""

import gzip
import json
from typing import Any

from fuzz import run
from podium.client.files import parse_json
from podium.domain.refusals import Malformed

SAMPLE = r'{"a": [1, -2.5e3, null, {"b\\": "\"[{é", "c": true}], "b": "\ud83c\udfb2", "c": {}}'
SEEDS = [SAMPLE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32-be")]


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    assert len(dict(pairs)) == len(pairs), "a repeated key got through"
    return dict(pairs)


def try_input(data: bytes) -> None:
    try:
        document = parse_json(data, 100_000)
    except Malformed:
        return
    text = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    assert document == json.loads(text, object_pairs_hook=without_repeats)


if __name__ == "__main__":
    run(try_input, [*SEEDS, gzip.compress(SEEDS[0])])
