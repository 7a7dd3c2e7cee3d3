"""The document's outline, and an operation for each endpoint."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version

import msgspec

from podium.api.endpoint import Endpoint
from podium.api.ndjson import NDJSON
from podium.api.openapi import prose
from podium.api.openapi.components import Components
from podium.api.openapi.errors import CODES, problem_response, response_name
from podium.api.parsing import MAX_IDEMPOTENCY_KEY
from podium.api.problems import Problem
from podium.api.replies import JSON
from podium.api.sse import EVENT_STREAM
from podium.domain.matches.game import Edition
from podium.domain.records import JsonObject
from podium.domain.registry import Registry
from podium.services.matches.match_writer import NewMatch

_TOKEN = {"type": "http", "scheme": "bearer", "description": "From `POST /v1/players`."}


def openapi_document(endpoints: Sequence[Endpoint], registry: Registry) -> JsonObject:
    """Raises a refusal if two of its types would have the same name."""
    endpoints = [endpoint for endpoint in endpoints if endpoint.documented]
    shapes = [shape for e in endpoints for shape in (e.body, e.query, e.reply) if shape]
    components = Components([Problem, *shapes], registry)
    problems = {response_name(s): problem_response(s, components.of(Problem)) for s in CODES}
    paths: JsonObject = {}
    for endpoint in endpoints:
        operation = _operation(endpoint, components, registry)
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = operation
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


def _operation(endpoint: Endpoint, components: Components, registry: Registry) -> JsonObject:
    summary, _, description = (inspect.getdoc(endpoint.handler) or "").partition("\n\n")
    if endpoint.needs_token:
        description += f"\n\nNeeds the scope `{endpoint.access}`."
    operation: JsonObject = {
        "operationId": endpoint.handler.__name__,
        "tags": [endpoint.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": description.strip(),
        "parameters": list(_parameters(endpoint, components)),
        "responses": {str(s): _response(endpoint, s, components) for s in _statuses(endpoint)},
    }
    if endpoint.needs_token:
        operation["security"] = [{"token": [endpoint.access]}]
    if endpoint.body:
        content = {"schema": components.of(endpoint.body)}
        if endpoint.body is NewMatch:
            content["examples"] = {game: _against_bots(e) for game, e in registry.newest.items()}
        required = any(field.required for field in msgspec.structs.fields(endpoint.body))
        operation["requestBody"] = {"required": required, "content": {JSON: content}}
    return operation


def _against_bots(edition: Edition) -> JsonObject:
    bots = min(max(edition.min_seats, 2), edition.max_seats) - 1
    bot = {"type": "bot", "level": "casual" if "casual" in edition.bots else "random"}
    seats = [{"type": "me"}, *[bot] * bots]
    return {"summary": edition.name, "value": {"game": edition.id, "seats": seats}}


def _parameters(endpoint: Endpoint, components: Components) -> Iterator[JsonObject]:
    for name in endpoint.path_parameters:
        yield _parameter(name, "path", {"type": "string"}, required=True)
    required = {f.encode_name for f in msgspec.structs.fields(endpoint.query) if f.required}
    for name, schema in copy.deepcopy(components.fields_of(endpoint.query)).items():
        # An absent parameter is the only null that a query string has.
        [kind] = [c for c in schema.get("anyOf", [schema]) if c != {"type": "null"}]
        yield _parameter(name, "query", kind, name in required)
    if endpoint.method == "POST":
        key = {"type": "string", "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY}
        yield _parameter("Idempotency-Key", "header", key)
    if 304 in endpoint.also:
        yield _parameter("If-None-Match", "header", {"type": "string"})
    if endpoint.media_type == EVENT_STREAM:
        yield _parameter("Last-Event-ID", "header", {"type": "string"})


def _parameter(name: str, place: str, schema: JsonObject, required: bool = False) -> JsonObject:
    words = schema.pop("description", None) or prose.PARAMETERS.get(name, "")
    return {"name": name, "in": place, "description": words, "required": required, "schema": schema}


def _statuses(endpoint: Endpoint) -> list[int]:
    statuses = {endpoint.status, 400, 401, 408, 429, 431, 503, *endpoint.also}
    statuses |= {403} if endpoint.access != "public" else set()
    statuses |= {404} if endpoint.path_parameters else set()
    statuses |= {413} if endpoint.body else set()
    statuses |= {422} if endpoint.method == "POST" else set()
    return sorted(statuses)


def _response(endpoint: Endpoint, status: int, components: Components) -> JsonObject:
    if status >= 400:
        return {"$ref": f"#/components/responses/{response_name(status)}"}
    response: JsonObject = {"description": HTTPStatus(status).phrase}
    if 304 in endpoint.also:
        etag = {"description": "For `If-None-Match`.", "schema": {"type": "string"}}
        response["headers"] = {"ETag": etag}
    if status not in (204, 304):
        shape = components.of(endpoint.reply)
        if endpoint.media_type == EVENT_STREAM:
            shape = _event_stream(shape)
        response["content"] = {endpoint.media_type: {"schema": shape}}
    if endpoint.media_type == NDJSON:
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
