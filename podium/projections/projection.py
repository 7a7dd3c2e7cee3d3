"""What a projection is: some tables, and a function that applies entries to them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import asyncpg
import msgspec
from asyncpg.pool import PoolConnectionProxy

from podium.domain.ledger.entry import Entry
from podium.domain.records import JsonObject, Record, Tagged

Event = TypeVar("Event", bound=Tagged)

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]"

_decode = msgspec.json.Decoder(Entry[msgspec.Raw, JsonObject]).decode


class Recorded(Record, frozen=True):
    """An entry, read without knowing its game, so that any node can project any match."""

    position: int
    stream: str
    seq: int
    hash: str
    at: str
    actor: str
    events: Sequence[JsonObject]

    def events_of(self, kind: type[Event]) -> list[Event]:
        tag = kind.__struct_config__.tag
        return [msgspec.convert(event, kind) for event in self.events if event["type"] == tag]


def recorded(position: int, entry_hash: str, body: bytes) -> Recorded:
    entry = _decode(body)
    return Recorded(
        position, entry.stream, entry.seq, entry_hash, entry.at, entry.actor, entry.events
    )


@dataclass(frozen=True)
class Projection:
    """`apply` gets the milestones in order: all entries but those with only a game's own events.

    It must give the same rows however the entries are batched, read only the ledger and its own
    tables, and name those without a schema: a rebuild runs it on temporary copies.
    """

    name: str
    tables: Sequence[str]
    apply: Callable[[Connection, Sequence[Recorded]], Awaitable[None]]
