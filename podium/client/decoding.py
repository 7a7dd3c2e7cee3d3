"""Reads replies into the service's structs, though a newer server may have added fields."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from podium.client.errors import BadReply

T = TypeVar("T")

_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def parsed(body: bytes | str) -> Any:
    try:
        return msgspec.json.decode(body)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadReply(f"The reply is not JSON. Is this a Podium server? {body[:80]!a}") from error


def typed(value: Any, shape: type[T]) -> T:
    try:
        try:
            return msgspec.convert(value, shape)
        except msgspec.ValidationError:
            return msgspec.convert(_known_fields(value, _type_info(shape)), shape)
    except msgspec.ValidationError as error:
        detail = f"The reply does not fit this version of Podium: {error}. Use the server's."
        raise BadReply(detail) from error


def typed_if_known(value: Any, shape: Any) -> Any:
    """An event or action of a type that is newer than this client stays a dict."""
    try:
        return typed(value, shape)
    except BadReply:
        return value


def _known_fields(value: Any, shape: inspect.Type) -> Any:
    match shape, value:
        case inspect.Metadata(), _:
            return _known_fields(value, shape.type)
        case inspect.UnionType(), _:
            for member in shape.types:
                value = _known_fields(value, member)
        case inspect.StructType(), dict() if value.get(shape.tag_field) == shape.tag:
            fields = {field.encode_name: field.type for field in shape.fields}
            kept = {key: _known_fields(value[key], fields[key]) for key in value.keys() & fields}
            return kept | ({shape.tag_field: shape.tag} if shape.tag_field else {})
        case inspect.CollectionType(), list():
            return [_known_fields(item, shape.item_type) for item in value]
        case inspect.DictType(), dict():
            return {key: _known_fields(item, shape.value_type) for key, item in value.items()}
    return value
