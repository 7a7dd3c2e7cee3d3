"""The feed of every entry in the ledger."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from podium.domain.records import JsonObject, Record
from podium.domain.shapes import Instant

PublicEvent = Annotated[JsonObject, Meta(extra_json_schema={"additionalProperties": True})]


class FeedItem(Record, frozen=True):
    """One entry, as a spectator could see it when it happened. Each event is named by its `type`.

    `withheld` is there, and true, if this node lacks the entry's game or does not know its kind of
    stream, and so has left out whatever might be secret.
    """

    position: int
    stream: Annotated[str, Meta(description="Such as `match:<id>`, `player:<id>` or `rulings`.")]
    seq: int
    at: Instant
    actor: Annotated[str, Meta(description="A player's id, `engine` or `operator`.")]
    events: list[PublicEvent]
    hash: str
    withheld: bool | UnsetType = UNSET


class FeedPage(Record, frozen=True):
    """A stretch of the feed. With a filter, `items` can be empty though there is `more`."""

    items: list[FeedItem]
    next: Annotated[int, Meta(description="The position to ask `after` next. It is never null.")]
    more: Annotated[bool, Meta(description="False once you have caught up.")]
