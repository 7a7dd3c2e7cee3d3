"""The games on offer."""

from podium.domain.records import JsonObject, Record


class ContentRef(Record, frozen=True):
    """A document that options can pick by `id`. Fetch it by `digest`."""

    kind: str
    id: str
    digest: str


class GameInfo(Record, frozen=True):
    """`options` is a JSON Schema, and `bots` lists the levels that a bot seat can have."""

    id: str
    name: str
    summary: str
    rules: int
    min_seats: int
    max_seats: int
    bots: list[str]
    historical_seats: bool
    options: JsonObject
    content: list[ContentRef]
