"""Turns each component whose shape depends on its `game` into a choice among the games."""

import copy
import re
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from podium.api.openapi.references import choice, name_in, nodes, redirect, ref, with_users
from podium.domain.matches.commands import MatchEvent
from podium.domain.matches.game import Edition
from podium.domain.records import JsonObject
from podium.domain.registry import Registry
from podium.domain.shapes import PER_GAME
from podium.system.installed import name_clash

_ANY = "Any"


class PerGame:
    """`schemas` has the schema of every struct. `origins` says what each copy was made from."""

    def __init__(
        self, components: JsonObject, schemas: Mapping[Any, JsonObject], registry: Registry
    ) -> None:
        self._components = components
        self._schemas = schemas
        self._registry = registry
        self._made: set[str] = set()
        self.origins: dict[str, str] = {}

    def specialise(self) -> None:
        components = self._components
        marked = {n for n, s in components.items() if any(PER_GAME in node for node in nodes(s))}
        naming = {n for n, s in components.items() if "game" in s.get("properties", ())}
        gameless = {name: components[name] for name in components.keys() - naming}
        # A part, such as a championship's round, belongs to the game of whatever holds it.
        parts = with_users(marked - naming, gameless)
        wholes = naming & with_users(marked, {name: components[name] for name in naming} | gameless)
        editions = list(self._registry.editions.values())
        for game in self._registry.newest:
            own = [edition for edition in editions if edition.id == game]
            for name in sorted(wholes | parts):
                special = self._copy(name, own)
                redirect(special, {part: _prefix(game) + part for part in parts})
                if name in wholes:
                    special["properties"]["game"] = {"enum": [game]}
        for name in sorted(parts):
            self._fill(components[name], editions, _ANY)
        for name in wholes:
            members = {game: _prefix(game) + name for game in self._registry.newest}
            components[name] = choice("game", members)
            self.origins[name] = name

    def _copy(self, name: str, editions: Sequence[Edition]) -> JsonObject:
        prefix = _prefix(editions[0].id)
        special: JsonObject = copy.deepcopy(self._components[name])
        self._fill(special, editions, prefix)
        self._add(prefix + name, special)
        self.origins[prefix + name] = name
        return special

    def _fill(self, schema: JsonObject, editions: Sequence[Edition], prefix: str) -> None:
        for node in list(nodes(schema)):
            if part := node.get(PER_GAME):
                words = {"description": node["description"]} if "description" in node else {}
                node.clear()
                node.update(self._part(part, editions, prefix) | words)

    def _part(self, part: str, editions: Sequence[Edition], prefix: str) -> JsonObject:
        shapes = [getattr(edition.schemas, part) for edition in editions]
        if part in ("options", "view", "effects"):
            # The newest rules first, as a client takes the first shape that fits.
            structs = filter(None, dict.fromkeys(reversed(shapes)))
            choices = [dict(self._schemas[struct]) for struct in structs]
            choices += [] if part == "options" else [{"type": "null"}]
            return choices[0] if len(choices) == 1 else {"anyOf": choices}
        name = f"{prefix}{part.capitalize()}Choice"
        if name not in self._made:
            union = self._union([*shapes, MatchEvent] if part == "event" else shapes)
            whose = "any game" if prefix == _ANY else editions[-1].name
            self._add(name, union | {"description": f"An {part} of {whose}, named by `type`."})
        return ref(name)

    def _union(self, shapes: Sequence[Any]) -> JsonObject:
        structs = dict.fromkeys(each for shape in shapes for each in get_args(shape) or [shape])
        names = {struct: name_in(self._schemas[struct]["$ref"]) for struct in structs}
        members = {struct.__struct_config__.tag: name for struct, name in names.items()}
        if len(members) < len(names):
            # Two rules versions give one `type` different fields, so it cannot tell them apart.
            return {"anyOf": [ref(name) for name in reversed(names.values())]}
        return choice("type", members)

    def _add(self, name: str, schema: JsonObject) -> None:
        if name in self._components:
            raise name_clash(name, "a game", "the OpenAPI document")
        self._components[name] = schema
        self._made.add(name)


def _prefix(game: str) -> str:
    return "".join(word.capitalize() for word in re.split(r"[^A-Za-z0-9]+", game))
