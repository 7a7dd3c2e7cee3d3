"""The shapes of exports' entries. The service copies their stored bytes, and never builds these."""

from typing import Annotated

from msgspec import Meta

from podium.domain.championships.export import ChampionshipExport
from podium.domain.collecting.collection import CardsGranted
from podium.domain.matches.export import CollectionExport, MatchExport
from podium.domain.records import JsonObject, Record
from podium.domain.shapes import GameEvent

# Not `date-time`: a client that parsed it and wrote it out again would break the hash.
StoredTime = Annotated[str, Meta(description="RFC 3339. The hash covers this very text.")]
StoredCommand = Annotated[
    JsonObject,
    Meta(
        description="What the actor asked for, named by its `type`.",
        extra_json_schema={"additionalProperties": True},
    ),
]
StoredEvent = Annotated[JsonObject, Meta(extra_json_schema={"additionalProperties": True})]


class _StoredEntry(Record, frozen=True):
    v: Annotated[int, Meta(description="The version of the entry's format.")]
    stream: str
    seq: int
    at: StoredTime
    actor: Annotated[str, Meta(description="A player's id, or `engine`.")]
    command: StoredCommand
    salt: str
    hash: Annotated[str, Meta(description="Covers the other fields and the previous hash.")]


class MatchExportEntry(_StoredEntry, frozen=True):
    """One accepted command of a match, with its events whole."""

    events: list[GameEvent]


class CollectionExportEntry(_StoredEntry, frozen=True):
    """One visit that granted cards: a `check_in`, or the `publish` of a discreet one."""

    events: list[CardsGranted]


class ChampionshipExportEntry(_StoredEntry, frozen=True):
    """One accepted command of a championship, with its `championship.*` events."""

    events: list[StoredEvent]


ENTRY_OF = {
    MatchExport: MatchExportEntry,
    CollectionExport: CollectionExportEntry,
    ChampionshipExport: ChampionshipExportEntry,
}
