"""What the public may see of an entry, and which game and players it is about.

Nothing is shown unless this module says so. A command is never shown, so neither is its entropy or
its signature. A new kind of stream is withheld until it has a case in `_public`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec import UNSET

from podium.domain.championships import commands as championship_commands
from podium.domain.championships.state import Championship
from podium.domain.collecting.collection import CardsGranted
from podium.domain.ledger.entry import stream_id
from podium.domain.matches.commands import MatchEvent
from podium.domain.matches.match import entry_decoder, visible_events
from podium.domain.records import JsonObject
from podium.domain.registry import Registry
from podium.domain.replies.feed import FeedItem
from podium.domain.rulings.rulings import RULINGS, MatchVoided, Ruling
from podium.domain.signing.keys import KeyEvent
from podium.projections import championships, match_list
from podium.projections.match_list import Listing
from podium.projections.projection import Connection, Recorded
from podium.services.storage.tail import Batch


def _types_in(*unions: Any) -> frozenset[str]:
    structs = (each for union in unions for each in get_args(union) or [union])
    return frozenset(struct.__struct_config__.tag for struct in structs)


_MATCH_TYPES = _types_in(MatchEvent)
# Only a game's own events are found in entries that are not milestones.
MILESTONE_TYPES = _MATCH_TYPES | _types_in(
    championship_commands.Event, Ruling, CardsGranted, KeyEvent
)


def event_types(registry: Registry) -> frozenset[str]:
    return MILESTONE_TYPES | _types_in(*(each.schemas.event for each in registry.editions.values()))


class Shown(NamedTuple):
    item: FeedItem
    game: str | None = None
    people: Collection[str | None] = ()


class Subjects(NamedTuple):
    """The matches and championships that some entries are about, by id."""

    matches: Mapping[str, Listing]
    championships: Mapping[str, Championship]


async def subjects_of(connection: Connection, streams: Iterable[str]) -> Subjects:
    """The projections must have reached the streams' first entries."""
    names = [stream.partition(":") for stream in set(streams)]
    matches = [name for kind, _, name in names if kind == "match"]
    cups = [name for kind, _, name in names if kind == "championship"]
    return Subjects(
        await match_list.by_id(connection, matches) if matches else {},
        await championships.by_id(connection, cups) if cups else {},
    )


async def show(connection: Connection, registry: Registry, batch: Batch) -> list[Shown]:
    entries = batch.recorded()
    voided = [f"match:{ruling.match}" for entry in entries for ruling in _voidings(entry)]
    subjects = await subjects_of(connection, [*(entry.stream for entry in entries), *voided])
    return [
        _public(entry, stored.sealed.body, subjects, registry)
        for entry, stored in zip(entries, batch.entries, strict=True)
    ]


def _voidings(entry: Recorded) -> list[MatchVoided]:
    return entry.events_of(MatchVoided) if entry.stream == RULINGS else []


def _public(entry: Recorded, body: bytes, subjects: Subjects, registry: Registry) -> Shown:
    kind, _, name = entry.stream.partition(":")
    match kind:
        case "match":
            return _of_match(entry, body, subjects.matches[name], registry)
        case "championship":
            cup = subjects.championships[name]
            people = (entry.actor, cup.creator, *cup.people())
            return Shown(_item(entry, entry.events), cup.terms.game, people)
        case "player":
            # The site, and the cards that lead to it, would tell where the player is.
            grants = [{"type": each["type"], "set": each.get("set")} for each in entry.events]
            return Shown(_item(entry, grants), people=[stream_id(entry.stream)])
        case "keys":
            return Shown(_item(entry, entry.events), people=[name])
        case "rulings":
            item = _item(entry, entry.events)
            for ruling in _voidings(entry):
                listing = subjects.matches[ruling.match]
                return Shown(item, listing.created.game, listing.players)
            return Shown(item, people=[event.get("player") for event in entry.events])
    return Shown(FeedItem(entry.position, kind, 0, entry.at, "", [], entry.hash, withheld=True))


def _of_match(entry: Recorded, body: bytes, listing: Listing, registry: Registry) -> Shown:
    game = listing.created.game
    if edition := registry.find(game, listing.created.rules):
        visible = visible_events(edition, entry_decoder(edition).decode(body).events, None)
        events = msgspec.json.decode(msgspec.json.encode(visible))
    else:
        events = [event for event in entry.events if event["type"] in _MATCH_TYPES]
    for event in events:
        if event["type"] == "match.ended":
            del event["seed"]
    item = _item(entry, events, withheld=not edition and len(events) < len(entry.events))
    return Shown(item, game, (entry.actor, listing.creator, *listing.people()))


def _item(entry: Recorded, events: Sequence[JsonObject], withheld: bool = False) -> FeedItem:
    return FeedItem(
        position=entry.position,
        stream=entry.stream,
        seq=entry.seq,
        at=entry.at,
        actor=entry.actor,
        events=list(events),
        hash=entry.hash,
        withheld=withheld or UNSET,
    )
