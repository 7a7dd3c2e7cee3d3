"""`podium content add`: checks a track, card set or roster, and makes it playable."""

import asyncio
from pathlib import Path

import click

from podium.cli._content_files import Shelf, read_content
from podium.cli._service import data_dir_option, running_service
from podium.cli._terminal import say
from podium.domain.ledger.canonical import digest
from podium.domain.ledger.content_text import check_text
from podium.domain.records import JsonObject
from podium.services.runtime.database import migrate, open_database
from podium.services.storage.content_store import ContentStore


@click.group()
def command() -> None:
    """Tracks, card sets, rule sets and rosters of drivers."""


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", help="The game that it is for.  [default: told from its fields]")
@click.option("--kind", help="Such as track or cards.  [default: told from its fields]")
@click.option("--check", is_flag=True, help="Only check the file. Needs no database.")
@data_dir_option
def add(file: Path, game: str | None, kind: str | None, check: bool, data_dir: Path | None) -> None:
    """Check a JSON file of content, and make it playable on every node at once.

    Content with the same id is replaced for new matches. Older matches keep their own.
    """
    shelf, document = read_content(file, game, kind)
    check_text(document)
    what, name = f"{shelf.game} {shelf.kind.name} {document['id']!r}", digest(document)
    if check:
        say(f"Valid: {what}, digest {name}. Nothing was added.")
        return
    replaced = asyncio.run(_store(running_service(data_dir).database_url, shelf, document))
    if replaced is None:
        say(f"Added {what}, digest {name}.")
    elif replaced == name:
        say(f"Unchanged: {what} already has digest {name}.")
    else:
        say(f"Replaced {what}: new matches use digest {name}.")
        say(f"Matches made before now keep digest {replaced}.")


async def _store(url: str, shelf: Shelf, document: JsonObject) -> str | None:
    """The result is the digest that the id meant before, if it meant any."""
    await migrate(url)
    async with open_database(url) as database:
        store = ContentStore(database)
        before = {(ref.kind, ref.id): ref.digest for ref in await store.listing(shelf.game)}
        await store.add(shelf.game, shelf.kind.name, document)
    return before.get((shelf.kind.name, document["id"]))
