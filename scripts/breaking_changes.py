"""Finds what a client written against one OpenAPI document would trip over in another."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Side = Literal["request", "reply"]

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_FORMS = ("pattern", "format", "multipleOf", "uniqueItems")


class Member(NamedTuple):
    """One of the shapes that a schema allows, and its component's name if it has one."""

    name: str | None
    schema: Json

    @property
    def kind(self) -> Any:
        return self.schema.get("type")

    def __str__(self) -> str:
        return self.name or str(self.kind or "any")


def breaking_changes(old: Json, new: Json) -> list[str]:
    return list(dict.fromkeys(_Comparison(old, new).documents()))


class _Comparison:
    def __init__(self, old: Json, new: Json) -> None:
        self._old, self._new = old, new
        self._compared: set[tuple[str, str | None, Side]] = set()

    def documents(self) -> Iterator[str]:
        for path, methods in self._old["paths"].items():
            for method, before in methods.items():
                where = f"{method.upper()} {path}"
                if after := self._new["paths"].get(path, {}).get(method):
                    yield from self._operation(where, before, after)
                else:
                    yield f"{where}: the route is gone"
        # A generated client names its types after the schemas, so none may go.
        for name in self._old["components"]["schemas"]:
            if name not in self._new["components"]["schemas"]:
                yield f"{name}: the schema is gone"

    def _operation(self, where: str, old: Json, new: Json) -> Iterator[str]:
        for key in ("operationId", "tags"):
            if old.get(key) != new.get(key):
                yield f"{where}: `{key}` changed, and with it the name in generated clients"
        ways = new.get("security", self._new.get("security")) or [{}]
        for way in old.get("security", self._old.get("security")) or [{}]:
            if not any(_asks_no_more(other, way) for other in ways):
                yield f"{where}: it needs more of the caller's token"
        yield from self._parameters(where, old.get("parameters", []), new.get("parameters", []))
        before, after = old.get("requestBody", {}), new.get("requestBody", {})
        if after.get("required") and not before.get("required"):
            yield f"{where}: a body is newly required"
        yield from self._content(f"{where} body", before, after, "request")
        for status, response in old["responses"].items():
            if status in new["responses"]:
                yield from self._response(f"{where} {status}", response, new["responses"][status])
            else:
                yield f"{where}: the status {status} is gone"

    def _parameters(self, where: str, old: list[Json], new: list[Json]) -> Iterator[str]:
        before, after = ({(p["in"], p["name"]): p for p in side} for side in (old, new))
        for key, parameter in before.items():
            if key not in after:
                yield f"{where}: the parameter `{key[1]}` is gone"
                continue
            place = f"{where} parameter `{key[1]}`"
            yield from self._schema(place, parameter["schema"], after[key]["schema"], "request")
        for key, parameter in after.items():
            if parameter.get("required") and not before.get(key, {}).get("required"):
                yield f"{where}: the parameter `{key[1]}` is newly required"

    def _response(self, where: str, old: Json, new: Json) -> Iterator[str]:
        where = old["$ref"].rpartition("/")[2] if "$ref" in old else where
        old, new = _resolved(self._old, old), _resolved(self._new, new)
        for key, what in (("headers", "header"), ("x-codes", "error code")):
            for name in old.get(key, ()):
                if name not in new.get(key, ()):
                    yield f"{where}: the {what} `{name}` is gone"
        yield from self._content(where, old, new, "reply")

    def _content(self, where: str, old: Json, new: Json, side: Side) -> Iterator[str]:
        for media_type, before in old.get("content", {}).items():
            if after := new.get("content", {}).get(media_type):
                yield from self._schema(where, before["schema"], after["schema"], side)
            else:
                yield f"{where}: the media type {media_type} is gone"

    def _schema(self, where: str, old: Json, new: Json, side: Side) -> Iterator[str]:
        before, after = list(_members(self._old, old)), list(_members(self._new, new))
        if before == [Member(None, {})] and side == "reply":
            return
        if after == [Member(None, {})] and side == "request":
            return
        where = old["$ref"].rpartition("/")[2] if "$ref" in old else where
        tag = _resolved(self._old, old).get("discriminator", {}).get("propertyName")
        if tag and tag != _resolved(self._new, new).get("discriminator", {}).get("propertyName"):
            yield f"{where}: `{tag}` no longer tells its members apart"
        for member in before:
            if other := _counterpart(member, after):
                yield from self._member(where, member, other, side)
            elif len(before) > 1:
                yield f"{where}: the union member {member} is gone"
            else:
                yield f"{where}: the type changed from {member} to {' or '.join(map(str, after))}"
        kinds = [member.kind for member in before]
        for member in after if side == "reply" else ():
            if member.kind not in kinds and _counterpart(before[0], after):
                yield f"{where}: the type changed, and may now be {member}"

    def _member(self, where: str, old: Member, new: Member, side: Side) -> Iterator[str]:
        if old.name:
            if (old.name, new.name, side) in self._compared:
                return
            self._compared.add((old.name, new.name, side))
            where = old.name
        before, after = old.schema, new.schema
        yield from (f"{where}: {change}" for change in _value_changes(before, after, side))
        yield from self._fields(where, before, after, side)
        for key, step in (("items", "[]"), ("additionalProperties", "{}"), ("contentSchema", "")):
            parts = [p if isinstance(p := s.get(key), dict) else {} for s in (before, after)]
            # A closed object, which takes no other field, can only gain by opening.
            if any(parts) and before.get(key) is not False:
                yield from self._schema(where + step, parts[0], parts[1], side)
        old_items, new_items = before.get("prefixItems", []), after.get("prefixItems", [])
        if len(old_items) != len(new_items):
            yield f"{where}: the type changed to a tuple of another length"
        for index, (first, second) in enumerate(zip(old_items, new_items, strict=False)):
            yield from self._schema(f"{where}[{index}]", first, second, side)

    def _fields(self, where: str, old: Json, new: Json, side: Side) -> Iterator[str]:
        needed, needs = old.get("required", []), new.get("required", [])
        for name, before in old.get("properties", {}).items():
            if (after := new.get("properties", {}).get(name)) is None:
                yield f"{where}.{name}: the field is gone"
                continue
            if side == "reply" and name in needed and name not in needs:
                yield f"{where}.{name}: the field is no longer always sent"
            yield from self._schema(f"{where}.{name}", before, after, side)
        for name in needs if side == "request" else ():
            if name not in needed:
                yield f"{where}.{name}: the field is newly required"


def _value_changes(old: Json, new: Json, side: Side) -> Iterator[str]:
    before, after = _values(old), _values(new)
    if before is not None and after is not None:
        yield from (f"the value {value!r} is gone" for value in before if value not in after)
    if side == "reply":
        if "format" in old and old["format"] != new.get("format"):
            yield f"the type changed, and is no longer a {old['format']}"
        return
    narrowed = [key for key in _FLOORS if key in new and (key not in old or new[key] > old[key])]
    narrowed += [key for key in _CEILINGS if key in new and (key not in old or new[key] < old[key])]
    narrowed += [key for key in _FORMS if key in new and new[key] != old.get(key)]
    narrowed += ["enum"] if before is None and after is not None else []
    if new.get("additionalProperties") is False and old.get("additionalProperties") is not False:
        narrowed.append("additionalProperties")
    yield from (f"`{key}` narrows what it takes" for key in narrowed)
    if "default" in old and old["default"] != new.get("default"):
        yield "the default changed"


def _values(schema: Json) -> list[Any] | None:
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _asks_no_more(new: Json, old: Json) -> bool:
    return all(scheme in old and set(scopes) <= set(old[scheme]) for scheme, scopes in new.items())


def _resolved(document: Json, node: Json) -> Json:
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    found: Json = document["components"][section][name]
    return found


def _members(document: Json, schema: Json) -> Iterator[Member]:
    name = schema["$ref"].rpartition("/")[2] if "$ref" in schema else None
    schema = _resolved(document, schema)
    if choices := schema.get("oneOf") or schema.get("anyOf"):
        for choice in choices:
            yield from _members(document, choice)
    else:
        yield Member(name, {key: value for key, value in schema.items() if key != "description"})


def _counterpart(member: Member, others: list[Member]) -> Member | None:
    """A named object is itself only under that name. Anything else is known by its JSON type."""
    alike = [other for other in others if other.kind == member.kind]
    named = [other for other in alike if other.name == member.name]
    if member.name and member.kind == "object":
        alike = []
    return next(iter(named + alike), None)
