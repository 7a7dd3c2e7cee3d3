"""The document's schemas: one for each struct that a request or a reply can hold."""

import copy
import re
from collections.abc import Sequence
from typing import Any, get_origin

import msgspec

from podium.api.openapi.dialect import ENUMS, mark_times, restate, tell_defaults
from podium.api.openapi.entries import ENTRY_OF
from podium.api.openapi.per_game import PerGame
from podium.api.openapi.references import REF, name_in, reachable, redirect, with_users
from podium.domain.matches.commands import MatchEvent
from podium.domain.records import JsonObject
from podium.domain.registry import Registry
from podium.system.installed import home_of, name_clash, public_shapes, structs_in

# A struct whose defaults a request may leave out has a twin for replies, which have every field.
_TWIN = "Full{name}"


class Components:
    def __init__(self, shapes: Sequence[Any], registry: Registry) -> None:
        editions = registry.editions.values()
        games = [shape for edition in editions for shape in public_shapes(edition)]
        shapes = [*shapes, MatchEvent, *ENTRY_OF.values(), *games]
        structs = structs_in(shapes)
        _check_names(structs)
        shapes += structs
        found, self._all = msgspec.json.schema_components(shapes, ref_template=REF)
        self._schemas = dict(zip(shapes, found, strict=True))
        self._structs = {self._name(struct): struct for struct in structs}
        actions = structs_in([edition.schemas.action for edition in editions])
        self._actions = set(map(self._name, actions))
        for export, entry in ENTRY_OF.items():
            if export in self._schemas:
                self.fields_of(export)["entries"]["items"] = self.of(entry)
        per_game = PerGame(self._all, self._schemas, registry)
        per_game.specialise()
        self._structs |= {name: self._structs[origin] for name, origin in per_game.origins.items()}
        for name, schema in self._all.items():
            restate(schema)
            if name in self._structs:
                _describe(self._structs[name], schema)
        for struct in set(structs) - set(structs_in(games)):
            mark_times(self._all[self._name(struct)])
        self._all |= copy.deepcopy(ENUMS)

    def of(self, shape: Any) -> JsonObject:
        return dict(copy.deepcopy(self._schemas[shape]))

    def fields_of(self, struct: Any) -> JsonObject:
        fields: JsonObject = self._all[self._name(struct)]["properties"]
        return fields

    def settle(self, requests: object, replies: object) -> JsonObject:
        """The components that these parts of the document lead to, whose references it updates."""
        asked, sent = reachable(requests, self._all), reachable(replies, self._all)
        # An action comes in `legal_actions` to be posted as it is, so it has one schema.
        shared = {name: self._all[name] for name in (asked & sent) - self._actions}
        fuller = {name for name in shared if self._sent_unasked(name)}
        twins = {name: _TWIN.format(name=name) for name in with_users(fuller, shared)}
        used = {name: self._all[name] for name in asked}
        for name in (sent - asked) | twins.keys():
            if (shown := twins.get(name, name)) in self._all and name in twins:
                raise name_clash(shown, "a game", "the OpenAPI document")
            used[shown] = self._as_sent(name)
            redirect(used[shown], twins)
        redirect(replies, twins)
        plain = {name: re.sub(r"Page_(\w+)_$", r"\1Page", name) for name in used}
        redirect([requests, replies, used], plain)
        for schema in used.values():
            tell_defaults(schema)
        return dict(sorted((plain[n], schema | {"title": plain[n]}) for n, schema in used.items()))

    def _as_sent(self, name: str) -> JsonObject:
        """Only requests refuse unknown fields, as replies may gain some."""
        schema: JsonObject = copy.deepcopy(self._all[name])
        if "properties" in schema:
            schema.pop("additionalProperties", None)
            always = {*schema["required"], *self._sent_unasked(name)}
            schema["required"] = [field for field in schema["properties"] if field in always]
        return schema

    def _sent_unasked(self, name: str) -> list[str]:
        """The fields that have a default, and that the encoder writes all the same."""
        if "properties" not in self._all[name]:
            return []
        struct = self._structs[name]
        if (get_origin(struct) or struct).__struct_config__.omit_defaults:
            return []
        return [
            field.encode_name
            for field in msgspec.structs.fields(struct)
            if not field.required and field.default is not msgspec.UNSET
        ]

    def _name(self, struct: Any) -> str:
        return name_in(self._schemas[struct]["$ref"])


def _describe(struct: Any, schema: JsonObject) -> None:
    """A choice among the games is made by us, so msgspec has not given it the docstring."""
    if words := (get_origin(struct) or struct).__doc__:
        schema.setdefault("description", " ".join(words.split()))


def _check_names(structs: Sequence[Any]) -> None:
    """msgspec would rename both structs, and every generated client would lose a type."""
    homes = dict.fromkeys(ENUMS, "the OpenAPI document")
    for struct in structs:
        if get_origin(struct) is None:
            if struct.__name__ in homes:
                raise name_clash(struct.__name__, homes[struct.__name__], home_of(struct))
            homes[struct.__name__] = home_of(struct)
