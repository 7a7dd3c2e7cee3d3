"""The files that matches and collections are exported as."""

from collections.abc import Iterable, Mapping
from typing import Literal

import msgspec

from podium.domain.ledger.entry import Sealed
from podium.domain.matches.commands import Result
from podium.domain.matches.match import Match
from podium.domain.records import JsonObject, Record


class Proof(Record, frozen=True):
    """Shows that a file's last entry is a leaf of the public log."""

    index: int
    size: int
    hashes: tuple[str, ...]
    checkpoint: str
    key: str


class GrantedCard(Record, frozen=True):
    set: str
    card: str
    seq: int


class CollectionExport(Record, frozen=True):
    format: Literal["podium-collection/1"]
    player: str
    cards: tuple[GrantedCard, ...]
    content: Mapping[str, JsonObject]
    entries: tuple[msgspec.Raw, ...]
    proof: Proof | None


class ExportedMatch(Record, frozen=True):
    id: str
    game: str
    rules: int
    seq: int
    hash: str
    result: Result | None


class MatchExport(Record, frozen=True):
    format: Literal["podium-match/1"]
    match: ExportedMatch
    seed: str
    content: Mapping[str, JsonObject]
    entries: tuple[msgspec.Raw, ...]
    collections: Mapping[str, CollectionExport]
    proof: Proof | None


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
    return MatchExport(
        "podium-match/1",
        summary_of(match),
        match.seed.hex(),
        content,
        tuple(entry.with_hash() for entry in entries),
        collections or {},
        proof,
    )
