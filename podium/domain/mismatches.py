"""Says why a value does not have a shape, and what would have been accepted in its place."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

_PATH = re.compile(r" - at `\$([^`]*)`$")
_STEP = re.compile(r"\.(\w+)|\[\d+\]")


def explain(error: msgspec.ValidationError, shape: Any) -> str:
    """The explanation is one or two whole sentences."""
    text = str(error)
    steps = _STEP.findall(found[1]) if (found := _PATH.search(text)) else []
    lead = "Choose from"
    choices: list[object] = []
    if text.startswith("Invalid enum value"):
        literals = (t for t in _types_at(shape, steps) if isinstance(t, inspect.LiteralType))
        choices = [value for each in literals for value in each.values]
    elif text.startswith("Invalid value"):
        choices = [each.tag for each in _structs_at(shape, steps[:-1]) if each.tag]
    # Among several kinds of object, the error does not say which one was being read.
    elif text.startswith("Object contains") and len(kinds := _structs_at(shape, steps)) == 1:
        lead, choices = "The fields are", [field.encode_name for field in kinds[0].fields]
    listed = ", ".join(map(str, dict.fromkeys(choices)))
    return f"{text:.300}." + (f" {lead}: {listed}." if listed else "")


def _structs_at(shape: Any, steps: list[str]) -> list[inspect.StructType]:
    return [each for each in _types_at(shape, steps) if isinstance(each, inspect.StructType)]


def _types_at(shape: Any, steps: list[str]) -> list[inspect.Type]:
    """A step is a field's name, or empty for an item of an array."""
    types = list(_alternatives(_type_of(shape)))
    for step in steps:
        types = [
            t for outer in types for inner in _inside(outer, step) for t in _alternatives(inner)
        ]
    return types


@cache
def _type_of(shape: Any) -> inspect.Type:
    return inspect.type_info(shape)


def _inside(outer: inspect.Type, step: str) -> list[inspect.Type]:
    if isinstance(outer, inspect.StructType):
        return [field.type for field in outer.fields if field.encode_name == step]
    return [outer.item_type] if isinstance(outer, inspect.CollectionType) else []


def _alternatives(kind: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        yield from _alternatives(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _alternatives(each)
    else:
        yield kind
