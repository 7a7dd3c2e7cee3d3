"""Reads a file of content, tells which game's and which kind it is, and checks it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click

from podium.cli._city_sheet import city_from_sheet, id_from
from podium.cli._terminal import printable
from podium.client.files import read_bytes, read_json
from podium.domain.games.florence.cards import CARDS
from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.games.florence.themes import check_themes
from podium.domain.ledger.content import MAX_CONTENT_BYTES, ContentKind
from podium.domain.ledger.content_text import check_text
from podium.domain.records import JsonObject
from podium.domain.refusals import BadContent, Malformed, Refusal
from podium.system.installed import installed_games, seed_library

# Indentation and UTF-16 make a saved file much larger than its canonical JSON.
MAX_FILE_BYTES = 8 * MAX_CONTENT_BYTES
DEFAULT_BASE = "florence"


class Shelf(NamedTuple):
    """One game's kind of content."""

    game: str
    kind: ContentKind[Any]

    def __str__(self) -> str:
        return f"--game {self.game} --kind {self.kind.name}"


def read_content(file: Path, game: str | None, kind: str | None) -> tuple[Shelf, JsonObject]:
    if is_city(file, game, kind):
        return read_city(file, built_in_set(DEFAULT_BASE))
    with _refusals_as_errors():
        shelves = _shelves(game, kind)
        document = read_json(file, MAX_FILE_BYTES)
        shelf = _recognise(document, shelves)
        _check(document, shelf)
    return shelf, document


def is_city(file: Path, game: str | None, kind: str | None) -> bool:
    if file.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise click.ClickException('This is a workbook: save its sheet as "CSV UTF-8".')
    with _refusals_as_errors():
        asked = Shelf(FLORENCE.id, CARDS) in _shelves(game, kind)
    return asked and file.suffix.lower() in (".csv", ".tsv")


def built_in_set(set_id: str) -> JsonObject:
    return seed_library(FLORENCE)[CARDS.name].get(set_id, {})


def read_city(
    file: Path, base: JsonObject, set_id: str | None = None, name: str | None = None
) -> tuple[Shelf, JsonObject]:
    """A city's spreadsheet as a card set, which by default is named after the file."""
    shelf = Shelf(FLORENCE.id, CARDS)
    with _refusals_as_errors():
        data = read_bytes(file, MAX_FILE_BYTES)
        document = city_from_sheet(data, base, set_id or id_from(file.stem), name)
        _check(document, shelf)
    return shelf, document


@contextmanager
def _refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise click.ClickException(printable(refusal.detail)) from refusal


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
    """New content meets rules that an audit does not ask of what a match has pinned."""
    try:
        loaded = shelf.kind.load(document)
        if shelf.kind is CARDS:
            check_themes(loaded)
        check_text(document)
    except BadContent as mistake:
        raise BadContent(f"Read as {shelf.game} {shelf.kind.name}. {mistake.detail}") from mistake


def _listed(shelves: list[Shelf]) -> str:
    return "; ".join(map(str, shelves))
