"""Strict reading of bodies, query strings and headers. Whatever passes is safe to store."""

import codecs
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, get_type_hints
from urllib.parse import parse_qsl

import msgspec
from litestar.types import Receive

from podium.domain.mismatches import explain
from podium.domain.records import Record
from podium.domain.refusals import Malformed, NotFound
from podium.services.cursors import Position
from podium.services.refusals import TooLarge, Unauthorized

T = TypeVar("T")

MAX_BODY_BYTES = 64 * 1024
MAX_QUERY_BYTES = 2048
# No request needs more. The limit keeps code that recurses into a body from overflowing the stack.
MAX_BRACKETS = 256
MAX_IDEMPOTENCY_KEY = 255

_NEXT_OBJECT = re.compile(rb"\}\s*,\s*\{")
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")
_NOT_A_NUMBER = re.compile(rb'"(\w{1,40})"\s*:\s*(NaN|-?Infinity)')
_LONE_SURROGATE = re.compile(rb"(?i)\\ud[89ab][0-9a-f]{2}(?!\\ud[c-f])")
_PATH_PARAMETER = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_BEARER = re.compile(r"bearer +([!-~]{1,200}) *", re.IGNORECASE)


class NoQuery(Record, frozen=True):
    pass


class Query(Record, frozen=True, kw_only=True):
    """The base of every read's parameters."""

    min_position: (
        Annotated[Position, msgspec.Meta(description="A write's `position`, to be sure to see it.")]
        | None
    ) = None


class PageQuery(Query, frozen=True, kw_only=True):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 50
    cursor: Annotated[str, msgspec.Meta(max_length=200)] | None = None


class TicketQuery(Query, frozen=True, kw_only=True):
    """The base of a stream's parameters. A browser cannot set headers on one."""

    ticket: (
        Annotated[str, msgspec.Meta(max_length=200, description="From `POST /v1/tickets`.")] | None
    ) = None
    last_event_id: Annotated[str, msgspec.Meta(max_length=15)] | None = msgspec.field(
        default=None, name="lastEventId"
    )


async def read_body(receive: Receive, declared_length: str | None) -> bytes:
    too_large = f"A request body may be at most {MAX_BODY_BYTES} bytes."
    if declared_length and (len(declared_length) > 12 or int(declared_length) > MAX_BODY_BYTES):
        raise TooLarge(too_large)
    body = b""
    while True:
        message = await receive()
        if message["type"] != "http.request":
            raise Malformed("The connection closed before the body was complete.")
        body += message["body"]
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(too_large)
        if not message["more_body"]:
            return body


def parse_body(body: bytes, decoder: msgspec.json.Decoder[T]) -> T:
    brackets = body.count(b"[") + body.count(b"{")
    # An object that follows another in a list, as a tournament's entrants do, adds no depth.
    if brackets > MAX_BRACKETS and brackets - len(_NEXT_OBJECT.findall(body)) > MAX_BRACKETS:
        detail = f"A body may hold at most {MAX_BRACKETS} arrays and objects"
        raise Malformed(f"{detail}, with a run of objects in a list counted as one.")
    if b"\\u0000" in body and _ESCAPED_NUL.search(body):
        raise Malformed("Text in a body cannot hold the NUL character.")
    try:
        return decoder.decode(body.removeprefix(codecs.BOM_UTF8) or b"{}")
    except msgspec.ValidationError as error:
        raise Malformed(f"The body is not as expected: {explain(error, decoder.type)}") from error
    except ValueError as error:
        if found := _NOT_A_NUMBER.search(body):
            field, value = (part.decode() for part in found.groups())
            raise Malformed(f"`{field}` is {value}, and JSON has finite numbers only.") from error
        if _LONE_SURROGATE.search(body):
            raise Malformed("Text in a body cannot hold half of a surrogate pair.") from error
        raise Malformed(f"The body must be JSON in UTF-8: {error!s:.300}.") from error


def check_path_parameters(parameters: Mapping[str, str]) -> None:
    if not all(map(_PATH_PARAMETER.fullmatch, parameters.values())):
        raise NotFound("Nothing has that id.")


@cache
def query_shape(function: Callable[..., object], is_read: bool) -> type[Record]:
    """The type of a handler's `params`. A read without any still takes `min_position`."""
    shape: type[Record] = get_type_hints(function).get("params", Query if is_read else NoQuery)
    return shape


def parse_query(raw: bytes, shape: type[T]) -> T:
    if len(raw) > MAX_QUERY_BYTES:
        raise Malformed(f"A query string may be at most {MAX_QUERY_BYTES} bytes.")
    try:
        pairs = parse_qsl(raw.decode(), keep_blank_values=True, errors="strict") if raw else []
    except ValueError as error:
        raise Malformed("The query string must be UTF-8, percent-encoded.") from error
    given: dict[str, Any] = {}
    for name, value in pairs:
        if name in given:
            raise Malformed(f"Give the query parameter {name!r} once only.")
        if "\0" in value:
            raise Malformed(f"The query parameter {name!r} cannot hold the NUL character.")
        given[name] = value
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise Malformed(f"The query is not as expected: {explain(error, shape)}") from error


def authorization_in(headers: Mapping[str, str]) -> str | None:
    """A proxy that asks for a password takes up `Authorization`, so a token has a second header."""
    given = headers.get("podium-authorization", headers.get("authorization"))
    return None if given and given.lower().startswith("basic ") else given


def bearer_token(authorization: str | None) -> str:
    if found := _BEARER.fullmatch(authorization or ""):
        return found[1]
    raise Unauthorized("Send your token as the header `Authorization: Bearer <token>`.")


def check_idempotency_key(key: str) -> None:
    if not (1 <= len(key) <= MAX_IDEMPOTENCY_KEY and key.isascii() and key.isprintable()):
        raise Malformed(f"`Idempotency-Key` must be 1 to {MAX_IDEMPOTENCY_KEY} ASCII characters.")
