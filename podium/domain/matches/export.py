"""The files that matches and collections are exported as."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from podium.domain.ledger.entry import Sealed
from podium.domain.matches.commands import MatchCreated, Result
from podium.domain.matches.match import Match
from podium.domain.records import JsonObject, Record

# A file is of version 2 only if it holds something that a reader of version 1 would take for a
# forgery. Such a reader then says that it is too old.
MatchFormat = Literal["podium-match/1", "podium-match/2"]
CollectionFormat = Literal["podium-collection/1", "podium-collection/2"]


class Proof(Record, frozen=True):
    """Shows that a file's last entry is a leaf of the public log."""

    index: int
    size: int
    hashes: tuple[str, ...]
    checkpoint: str
    key: str


class GrantedCard(Record, frozen=True):
    """A collected card, and the seq of the entry that granted it."""

    set: str
    card: str
    seq: int


class CollectionExport(Record, frozen=True):
    """A player's collected cards, with all that is needed to check them."""

    format: CollectionFormat
    player: str
    cards: tuple[GrantedCard, ...]
    content: Mapping[str, JsonObject]
    entries: tuple[msgspec.Raw, ...]
    proof: Proof | None


class Revocation(Record, frozen=True):
    """The ruling that revoked a player's first grants, and its proof in the log `records`.

    `previous` is the hash of the ruling before it.
    """

    entry: msgspec.Raw
    previous: str
    proof: Proof | None


class ExportedKey(Record, frozen=True):
    """The entry that registered a key, the hash before it, and its proof in the log `records`."""

    entry: msgspec.Raw
    previous: str
    proof: Proof | None


class ExportedMatch(Record, frozen=True):
    """What a match's entries lead to."""

    id: str
    game: str
    rules: int
    seq: int
    hash: str
    result: Result | None


class MatchExport(Record, frozen=True):
    """A match that is over, with all that is needed to check it offline."""

    format: MatchFormat
    match: ExportedMatch
    seed: Annotated[
        str, msgspec.Meta(description="In hex. With the players' entropy it gives every draw.")
    ]
    content: Annotated[
        Mapping[str, JsonObject],
        msgspec.Meta(description="The documents that the match uses, by digest."),
    ]
    entries: tuple[msgspec.Raw, ...]
    collections: Annotated[
        Mapping[str, CollectionExport],
        msgspec.Meta(description="The collections that its cards came from, by player."),
    ]
    proof: Proof | None
    revocations: Annotated[
        Mapping[str, Revocation] | msgspec.UnsetType,
        msgspec.Meta(description="By player, if a pool leaves revoked grants out."),
    ] = msgspec.UNSET
    keys: Annotated[
        Sequence[ExportedKey] | msgspec.UnsetType,
        msgspec.Meta(description="The keys that signed its commands, if any did."),
    ] = msgspec.UNSET


def in_oldest_format(export: MatchExport, created: MatchCreated, last: Sealed) -> MatchExport:
    """This is the one place that decides a match's `format`."""
    anything_new = (
        export.revocations
        or export.keys
        or created.ready_seconds
        or any(each.format != "podium-collection/1" for each in export.collections.values())
        or (export.match.result and msgspec.json.decode(last.body)["command"]["type"] == "abort")
    )
    return replace(export, format="podium-match/2" if anything_new else "podium-match/1")


class MatchLine(Record, frozen=True):
    """A line of a bulk export that was asked for with `after` or `content`.

    With `content=once`, a document that an earlier line of the reply held is `{}` in `export`.
    """

    format: Literal["podium-match-line/1"]
    position: Annotated[
        int, msgspec.Meta(description="Of the match's last entry. Pass it as `after` to go on.")
    ]
    export: MatchExport


def summary_of(match: Match) -> ExportedMatch:
    edition, head = match.edition, match.head
    return ExportedMatch(match.id, edition.id, edition.rules, head.seq, head.hash, match.result)


def export_match(
    match: Match,
    entries: Iterable[Sealed],
    content: Mapping[str, JsonObject],
    collections: Mapping[str, CollectionExport] | None = None,
    proof: Proof | None = None,
) -> MatchExport:
    """`content` maps a digest to its document."""
    entries = list(entries)
    export = MatchExport(
        "podium-match/1",
        summary_of(match),
        match.seed.hex(),
        content,
        tuple(entry.with_hash() for entry in entries),
        collections or {},
        proof,
    )
    return in_oldest_format(export, match.created, entries[-1])
