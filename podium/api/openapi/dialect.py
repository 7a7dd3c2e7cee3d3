"""Restates msgspec's JSON Schemas in the forms that code generators read best."""

import json
from typing import get_args

from podium.api.openapi.references import nodes, ref
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import BotLevel
from podium.domain.records import JsonObject
from podium.domain.replies.accounts import Scope

# Named, so that a generated client has one type for each instead of one for each use.
ENUMS: JsonObject = {
    name: {"type": "string", "enum": sorted(get_args(values)), "description": description}
    for name, values, description in (
        ("Status", Status, "How far a match or a championship has come."),
        ("BotLevel", BotLevel, "How well a bot plays. `GET /v1/games` lists each game's levels."),
        ("Scope", Scope, "What a token may do."),
    )
}
_ENUM_NAMES = {tuple(schema["enum"]): name for name, schema in ENUMS.items()}


def restate(schema: JsonObject) -> None:
    for node in nodes(schema):
        if isinstance(node.get("enum"), list):
            _restate_enum(node)
        if "propertyName" in node.get("discriminator", ()) and "anyOf" in node:
            node["oneOf"] = node.pop("anyOf")
        if isinstance(node.get("pattern"), str):
            # Only Python's `$` needs this guard, and not every language has lookaheads.
            node["pattern"] = node["pattern"].removesuffix(r"(?!\n)")
        if node.get("items") is False:
            _restate_tuple(node)


def tell_defaults(struct: JsonObject) -> None:
    """Moves defaults into words: openapi-typescript takes a field with one to be required."""
    for name, field in struct.get("properties", {}).items():
        default = field.pop("default", None)
        if default is not None and name not in struct["required"]:
            told = f"{field.get('description', '')} If absent, `{json.dumps(default)}`."
            field["description"] = told.strip()


def mark_times(struct: JsonObject) -> None:
    """Outside the games' own structs, text whose name ends in `_at` is a time."""
    for name, field in struct.get("properties", {}).items():
        if name.endswith("_at") and field.get("type") == "string":
            field["format"] = "date-time"


def _restate_enum(node: JsonObject) -> None:
    values = node["enum"]
    if not all(isinstance(value, str) for value in values):
        return
    del node["enum"]
    if name := _ENUM_NAMES.get(tuple(values)):
        node.update(ref(name))
    else:
        node.update({"const": values[0]} if len(values) == 1 else {"enum": values}, type="string")


def _restate_tuple(node: JsonObject) -> None:
    """`maxItems` already closes a tuple, and openapi-python-client cannot read `items: false`."""
    del node["items"]
    if (parts := node.get("prefixItems")) and all(part == parts[0] for part in parts):
        node["items"] = node.pop("prefixItems")[0]
