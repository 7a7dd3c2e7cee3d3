"""The document's outline, and what it says of each operation."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version

import msgspec
from litestar import Router

from podium.api.ndjson import NDJSON
from podium.api.openapi import prose
from podium.api.openapi.components import Components
from podium.api.openapi.errors import CODES, problem_response, response_name
from podium.api.openapi.operations import Operation, operations_of
from podium.api.parsing import MAX_IDEMPOTENCY_KEY
from podium.api.problems import Problem
from podium.api.replies import JSON
from podium.api.sse import EVENT_STREAM
from podium.domain.matches.game import Edition
from podium.domain.records import JsonObject
from podium.domain.registry import Registry
from podium.services.matches.match_writer import NewMatch

_TOKEN = {"type": "http", "scheme": "bearer", "description": "From `POST /v1/players`."}


def openapi_document(routers: Sequence[Router], registry: Registry) -> JsonObject:
    """Raises a refusal if two of its types would have the same name."""
    routes = [route for route in operations_of(routers) if route.documented]
    shapes = [shape for r in routes for shape in (r.body, r.query, *r.replies) if shape]
    components = Components([Problem, *shapes], registry)
    problems = {response_name(s): problem_response(s, components.of(Problem)) for s in CODES}
    paths: JsonObject = {}
    for route in routes:
        operation = _operation(route, components, registry)
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    operations = [operation for path in paths.values() for operation in path.values()]
    schemas = components.settle(
        requests=[[each["parameters"], each.get("requestBody")] for each in operations],
        replies=[problems, [each["responses"] for each in operations]],
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Podium", "version": version("podium"), "description": prose.OVERVIEW},
        "tags": [{"name": name, "description": words} for name, words in prose.TAGS.items()],
        # Said once here: on an operation, generators take even an optional token to be needed.
        "security": [{}, {"token": []}],
        "paths": dict(sorted(paths.items())),
        "components": {
            "schemas": schemas,
            "responses": problems,
            "securitySchemes": {"token": _TOKEN},
        },
    }


def _operation(route: Operation, components: Components, registry: Registry) -> JsonObject:
    summary, _, description = (inspect.getdoc(route.function) or "").partition("\n\n")
    if route.scope:
        description += f"\n\nNeeds the scope `{route.scope}`."
    operation: JsonObject = {
        "operationId": route.function.__name__,
        "tags": route.tags,
        "summary": summary,
        "description": description.strip(),
        "parameters": list(_parameters(route, components)),
        "responses": {str(s): _response(route, s, components) for s in _statuses(route)},
    }
    if route.scope:
        operation["security"] = [{"token": [route.scope]}]
    if route.body:
        content = {"schema": components.of(route.body)}
        if route.body is NewMatch:
            content["examples"] = {game: _against_bots(e) for game, e in registry.newest.items()}
        required = any(field.required for field in msgspec.structs.fields(route.body))
        operation["requestBody"] = {"required": required, "content": {JSON: content}}
    return operation


def _against_bots(edition: Edition) -> JsonObject:
    bots = min(max(edition.min_seats, 2), edition.max_seats) - 1
    bot = {"type": "bot", "level": "casual" if "casual" in edition.bots else "random"}
    seats = [{"type": "me"}, *[bot] * bots]
    return {"summary": edition.name, "value": {"game": edition.id, "seats": seats}}


def _parameters(route: Operation, components: Components) -> Iterator[JsonObject]:
    for name in route.path_parameters:
        yield _parameter(name, "path", {"type": "string"}, required=True)
    required = {f.encode_name for f in msgspec.structs.fields(route.query) if f.required}
    for name, schema in copy.deepcopy(components.fields_of(route.query)).items():
        # An absent parameter is the only null that a query string has.
        [kind] = [c for c in schema.get("anyOf", [schema]) if c != {"type": "null"}]
        yield _parameter(name, "query", kind, name in required)
    if route.method == "POST":
        key = {"type": "string", "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY}
        yield _parameter("Idempotency-Key", "header", key)
    if 304 in route.also:
        yield _parameter("If-None-Match", "header", {"type": "string"})
    if route.media_type == EVENT_STREAM:
        yield _parameter("Last-Event-ID", "header", {"type": "string"})


def _parameter(name: str, place: str, schema: JsonObject, required: bool = False) -> JsonObject:
    words = schema.pop("description", None) or prose.PARAMETERS.get(name, "")
    return {"name": name, "in": place, "description": words, "required": required, "schema": schema}


def _statuses(route: Operation) -> list[int]:
    statuses = {route.status, 400, 401, 408, 429, 431, 503, *route.also}
    statuses |= {403} if route.guard else set()
    statuses |= {404} if route.path_parameters else set()
    statuses |= {413} if route.body else set()
    statuses |= {422} if route.method == "POST" else set()
    return sorted(statuses)


def _response(route: Operation, status: int, components: Components) -> JsonObject:
    if status >= 400:
        return {"$ref": f"#/components/responses/{response_name(status)}"}
    response: JsonObject = {"description": HTTPStatus(status).phrase}
    if 304 in route.also:
        etag = {"description": "For `If-None-Match`.", "schema": {"type": "string"}}
        response["headers"] = {"ETag": etag}
    if status not in (204, 304):
        shapes = [components.of(reply) for reply in route.replies]
        shape = shapes[0] if len(shapes) == 1 else {"anyOf": shapes}
        if route.media_type == EVENT_STREAM:
            shape = _event_stream(shape)
        response["content"] = {route.media_type: {"schema": shape}}
    if route.media_type == NDJSON:
        words = f"The same bytes, for tools that lack {NDJSON}. The reply is labelled as that."
        raw = {"type": "string", "format": "binary", "description": words}
        response["content"]["application/octet-stream"] = {"schema": raw}
    return response


def _event_stream(data: JsonObject) -> JsonObject:
    """Some tools take a stream's body as text, and others as one parsed event at a time."""
    text = {"type": "string"}
    json_text = {**text, "contentMediaType": JSON, "contentSchema": data}
    event = {"type": "object", "properties": {"id": text, "event": text, "data": json_text}}
    return {"anyOf": [event, text]}
