"""Opaque cursors for lists: where the last page ended."""

import base64
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec

from podium.domain.refusals import Malformed
from podium.domain.shapes import Page

Item = TypeVar("Item")

Position = Annotated[int, msgspec.Meta(ge=0, le=2**53 - 1)]


def cursor_for(key: object) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(key)).decode().rstrip("=")


def key_in(cursor: str, shape: Any) -> Any:
    """`shape` must bound the key as tightly as the query that it goes into needs."""
    try:
        return msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=shape)
    except ValueError as error:
        raise Malformed("`cursor` must be the `next` of an earlier page of this list.") from error


def position_in(cursor: str | None) -> int | None:
    return key_in(cursor, Position) if cursor else None


def page_of(found: list[Item], limit: int, key: Callable[[Item], object]) -> Page[Item]:
    """`found` was fetched with a limit of one more than `limit`."""
    return Page(found[:limit], cursor_for(key(found[limit - 1])) if len(found) > limit else None)
