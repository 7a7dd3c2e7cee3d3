"""Streams whose ids are positions in the ledger, which a failover can give out again."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from podium.client.decoding import parsed, typed
from podium.client.errors import Refused, Rewound
from podium.domain.replies.feed import FeedPage

if TYPE_CHECKING:
    from podium.client.connection import Connection

T = TypeVar("T")


def without_gaps(
    http: "Connection",
    route: str,
    after: int | None,
    params: dict[str, Any],
    *,
    event: str,
    shape: type[T],
    hash_of: Callable[[T], str],
) -> Iterator[tuple[int, T]]:
    """Each such event with its position. It raises `Rewound` if the last one has been lost."""
    last_hash: str | None = None

    def after_failover() -> int | None:
        if after and last_hash and _hash_at(http, after) != last_hash:
            raise Rewound(f"A failover has lost the entry at position {after}, and maybe others.")
        return after

    for message in http.stream(route, after_failover, after=after, **params):
        if message.event == event:
            item = typed(parsed(message.data), shape)
            after, last_hash = int(message.id), hash_of(item)
            yield after, item


def _hash_at(http: "Connection", position: int) -> str | None:
    try:
        items = http.get("/events", FeedPage, after=position - 1, limit=1).items
    except Refused as refusal:
        # The server answers 400 to a position past the end of its ledger.
        if refusal.status != 400:
            raise
        return None
    return items[0].hash if items else None
