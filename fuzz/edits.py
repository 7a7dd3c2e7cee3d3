"""Turns a fuzzer's bytes into edits of a JSON document, so that inputs get past the parser."""

import copy
import random
from typing import Any

import atheris

_NUMBERS = [0, 1, -1, 7, 20, 10**6, 2**53 - 1, 2**53, 0.5, 1e308]
_TEXTS = ["", "engine", "\x00", "é", "x" * 300]
_CONTAINERS: list[Any] = [[], [[]], [0], {}, {"type": "act"}]
# An edit may put any of these values where the document had another.
STRANGERS: list[Any] = [None, True, False, *_NUMBERS, *_TEXTS, *_CONTAINERS]
_luck = random.Random(0)
# Only the first few bytes of an input are read, so random ones of that length make a fair start.
SEEDS = [_luck.randbytes(48) for _ in range(64)]


def edit(document: Any, choices: atheris.FuzzedDataProvider) -> None:
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        if place := _place(document, choices):
            holder, key = place
            _edit_at(holder, key, choices)


def _place(value: Any, choices: atheris.FuzzedDataProvider) -> tuple[Any, Any] | None:
    place = None
    while isinstance(value, dict | list) and value:
        key = choices.PickValueInList(_keys(value))
        place, value = (value, key), value[key]
        if choices.ConsumeIntInRange(0, 11) == 0:
            break
    return place


def _keys(holder: Any) -> list[Any]:
    return list(holder if isinstance(holder, dict) else range(len(holder)))


def _edit_at(holder: Any, key: Any, choices: atheris.FuzzedDataProvider) -> None:
    value = holder[key]
    match choices.ConsumeIntInRange(0, 7):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(holder[choices.PickValueInList(_keys(holder))])
        case 2 if isinstance(holder, list):
            holder.insert(key, copy.deepcopy(value))
        case 3 | 4 | 5 if isinstance(value, int):
            holder[key] = value + choices.ConsumeIntInRange(-3, 3) * choices.PickValueInList(
                [1, 20]
            )
        case 3 | 4 if isinstance(value, float):
            holder[key] = value + choices.ConsumeFloatInRange(-0.01, 0.01)
        case 3 | 4 | 5 if isinstance(value, str):
            at = choices.ConsumeIntInRange(0, len(value))
            holder[key] = value[:at] + choices.ConsumeUnicodeNoSurrogates(1) + value[at + 1 :]
        case _:
            holder[key] = copy.deepcopy(choices.PickValueInList(STRANGERS))
