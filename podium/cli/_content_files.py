"""Reads a file of content, tells which game's and which kind it is, and checks it."""

from pathlib import Path
from typing import Any, NamedTuple

import click

from podium.cli._terminal import printable
from podium.client.files import read_json
from podium.domain.ledger.content import MAX_CONTENT_BYTES, ContentKind
from podium.domain.records import JsonObject
from podium.domain.refusals import BadContent, Malformed, Refusal
from podium.system.installed import installed_games

# Indentation and UTF-16 make a saved file much larger than its canonical JSON.
MAX_FILE_BYTES = 8 * MAX_CONTENT_BYTES


class Shelf(NamedTuple):
    """One game's kind of content."""

    game: str
    kind: ContentKind[Any]

    def __str__(self) -> str:
        return f"--game {self.game} --kind {self.kind.name}"


def read_content(file: Path, game: str | None, kind: str | None) -> tuple[Shelf, JsonObject]:
    try:
        shelves = _shelves(game, kind)
        document = read_json(file, MAX_FILE_BYTES)
        shelf = _recognise(document, shelves)
        _check(document, shelf)
    except Refusal as refusal:
        raise click.ClickException(printable(refusal.detail)) from refusal
    return shelf, document


def _shelves(game: str | None, kind: str | None) -> list[Shelf]:
    editions = installed_games().newest.values()
    every = [Shelf(edition.id, each) for edition in editions for each in edition.content]
    wanted = [
        shelf
        for shelf in every
        if (game or shelf.game).lower() == shelf.game
        and (kind or shelf.kind.name).lower() == shelf.kind.name
    ]
    if not wanted:
        raise Malformed(f"There is no such content. Choose from: {_listed(every)}.")
    return wanted


def _recognise(document: object, shelves: list[Shelf]) -> Shelf:
    """The kind with most of the document's fields wins, so that a faulty file is still known."""
    if not isinstance(document, dict):
        raise BadContent("Content is one JSON object, with an `id`.")
    if str(document.get("type")) in ("FeatureCollection", "Feature", "LineString", "Polygon"):
        raise BadContent("This is GeoJSON. `podium track build` makes a track from an outline.")
    fields = document.keys() - {"id", "name", "credit"}
    shared = [len(fields & set(shelf.kind.schema.__struct_encode_fields__)) for shelf in shelves]
    likeliest = [
        shelf for shelf, count in zip(shelves, shared, strict=True) if count == max(shared)
    ]
    if len(likeliest) > 1:
        likeliest = [shelf for shelf in likeliest if _fits(document, shelf)] or likeliest
    if len(likeliest) > 1:
        raise BadContent(f"Cannot tell what this content is. Say which: {_listed(likeliest)}.")
    return likeliest[0]


def _fits(document: JsonObject, shelf: Shelf) -> bool:
    try:
        shelf.kind.load(document)
    except BadContent:
        return False
    return True


def _check(document: JsonObject, shelf: Shelf) -> None:
    try:
        shelf.kind.load(document)
    except BadContent as mistake:
        raise BadContent(f"Read as {shelf.game} {shelf.kind.name}. {mistake.detail}") from mistake


def _listed(shelves: list[Shelf]) -> str:
    return "; ".join(map(str, shelves))
