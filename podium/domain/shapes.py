"""Field types shared by requests and replies."""

from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta

from podium.domain.matches.chance import MAX_ENTROPY_BYTES
from podium.domain.records import JsonObject, Record

Item = TypeVar("Item")

# This key marks a field whose shape depends on the game. The OpenAPI document fills it in.
PER_GAME = "x-per-game"

GameOptions = Annotated[JsonObject, Meta(extra_json_schema={PER_GAME: "options"})]
PostedAction = Annotated[JsonObject, Meta(extra_json_schema={PER_GAME: "action"})]
GameAction = Annotated[Any, Meta(extra_json_schema={PER_GAME: "action"})]
GameEvent = Annotated[Any, Meta(extra_json_schema={PER_GAME: "event"})]
GameEffects = Annotated[Any, Meta(extra_json_schema={PER_GAME: "effects"})]
GameView = Annotated[Any, Meta(extra_json_schema={PER_GAME: "view"})]

Instant = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
Entropy = Annotated[
    str,
    Meta(
        max_length=MAX_ENTROPY_BYTES,
        description="Any text of up to 128 bytes with no control characters, mixed into the dice.",
    ),
]
Signature = Annotated[
    str,
    Meta(
        min_length=1,
        description="A compact JWS over the command and the last entry that you saw, by your key.",
    ),
]


class Page(Record, Generic[Item], frozen=True):
    """Part of a list. Pass `next` as `cursor` for the part after it."""

    items: list[Item]
    next: Annotated[str | None, Meta(description="Null on the last page.")] = None
