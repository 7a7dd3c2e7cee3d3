"""Says why a value does not have a shape, and what would have been accepted in its place."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from msgspec import inspect

_PATH = re.compile(r" - at `\$([^`]*)`$")
_STEP = re.compile(r"\.(\w+)|\[(?:\d+|\.\.\.)\]")
_MISSING = re.compile(r"Object missing required field `(\w+)`")
_HEX = re.compile(r"\^\[0-9a-f\]\{(\d+)\}")
# Other errors come from a struct's own checks, which have their own advice.
_ABOUT_A_VALUE = ("Expected ", "Invalid ", "Number out of range", "Integer value out of range")
_PLAIN: dict[type[inspect.Type], str] = {
    inspect.BoolType: "true or false",
    inspect.DateType: "a date as year-month-day, such as 1987-06-05",
    inspect.DateTimeType: "a time such as 2026-05-01T12:00:00Z",
    inspect.DictType: "an object",
}


def explain(error: Exception, shape: Any) -> str:
    """`error` is what decoding raised. The explanation is one or two whole sentences."""
    text = str(error)
    steps = _STEP.findall(found[1]) if (found := _PATH.search(text)) else []
    return f"{text:.300}. {_advice(text, shape, steps)}".rstrip()


def describe(shape: Any) -> str:
    """What to write for a value of this shape, as in "a whole number from 1 to 9"."""
    return _either(_types_at(shape, []))


def _advice(error: str, shape: Any, steps: list[str]) -> str:
    if error.startswith("Object contains"):
        # Among several kinds of object, the error does not say which one was being read.
        kinds = _structs_at(shape, steps)
        fields = [field.encode_name for field in kinds[0].fields] if len(kinds) == 1 else []
        return _listed("The fields are", fields)
    if missing := _MISSING.match(error):
        steps = [*steps, missing[1]]
    elif not error.startswith(_ABOUT_A_VALUE):
        return ""
    outer = _structs_at(shape, steps[:-1]) if steps else []
    if tags := [each.tag for each in outer if each.tag_field == steps[-1]]:
        return _listed("Choose from", tags)
    types = _types_at(shape, steps)
    if choices := [v for t in types if isinstance(t, inspect.LiteralType) for v in t.values]:
        return _listed("Choose from", choices)
    return f"Write {wanted}." if (wanted := _either(types)) else ""


def _listed(lead: str, choices: Iterable[object]) -> str:
    listed = ", ".join(map(str, dict.fromkeys(choices)))
    return f"{lead}: {listed}." if listed else ""


def _either(types: list[inspect.Type]) -> str:
    tagged = [each for each in types if isinstance(each, inspect.StructType) and each.tag]
    ways = [_way_to_write(each) for each in types if not any(each is other for other in tagged)]
    if tagged:
        tags = ", ".join(str(each.tag) for each in tagged)
        ways.append(f"an object whose `{tagged[0].tag_field}` is one of {tags}")
    return ", or ".join(dict.fromkeys(filter(None, ways)))


def _way_to_write(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType():
            step = f", in steps of {kind.multiple_of}" if kind.multiple_of else ""
            return f"a whole number{_range(kind)}{step}"
        case inspect.FloatType():
            return f"a number{_range(kind)}"
        case inspect.StrType(pattern=str(pattern)) if digits := _HEX.match(pattern):
            return f"{digits[1]} hex digits in lower case"
        case inspect.StrType():
            size = _size(kind.min_length, kind.max_length, "characters")
            return (
                f"an id{size}, as the API gives it, not a name" if kind.pattern else f"text{size}"
            )
        case inspect.CollectionType():
            return "an array" + _size(kind.min_length, kind.max_length, "items")
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, kind.values))}"
        case inspect.StructType() if kind.fields:
            return f"an object with the fields {', '.join(f.encode_name for f in kind.fields)}"
    return _PLAIN.get(type(kind), "")


def _range(kind: inspect.IntType | inspect.FloatType) -> str:
    bounds = {"above": kind.gt, "from": kind.ge, "below": kind.lt, "up to": kind.le}
    return "".join(f" {word} {bound:.16g}" for word, bound in bounds.items() if bound is not None)


def _size(least: int | None, most: int | None, unit: str) -> str:
    if most is None:
        return f" of {least} or more {unit}" if least else ""
    return f" of {least} to {most} {unit}" if least else f" of up to {most} {unit}"


def _structs_at(shape: Any, steps: list[str]) -> list[inspect.StructType]:
    return [each for each in _types_at(shape, steps) if isinstance(each, inspect.StructType)]


def _types_at(shape: Any, steps: list[str]) -> list[inspect.Type]:
    """A step is a field's name, or empty for an item of an array or of a mapping."""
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
    if isinstance(outer, inspect.DictType):
        return [outer.value_type]
    return [outer.item_type] if isinstance(outer, inspect.CollectionType) else []


def _alternatives(kind: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        yield from _alternatives(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _alternatives(each)
    else:
        yield kind
