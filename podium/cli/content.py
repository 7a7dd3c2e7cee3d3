"""`podium content`: adds, lists and retires tracks, card sets and rosters."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click
import msgspec

from podium.cli import _content_files as files
from podium.cli._service import data_dir_option, running_service
from podium.cli._terminal import say
from podium.domain.games.florence.cards import CARDS
from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.ledger.canonical import digest
from podium.domain.matches.referee import settle_options
from podium.domain.records import JsonObject
from podium.services.runtime.database import migrate, open_database
from podium.services.storage.content_store import CatalogueRow, ContentStore
from podium.system.installed import installed_games


@click.group()
def command() -> None:
    """Tracks, card sets, rule sets and rosters of drivers."""


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", help="The game that it is for.  [default: told from its fields]")
@click.option("--kind", help="Such as track or cards.  [default: told from its fields]")
@click.option("--id", "set_id", help="For a CSV, the set's id.  [default: the file's name]")
@click.option("--name", help="For a CSV, the city's name.  [default: the id]")
@click.option("--base", help="For a CSV, the set whose base cards it takes.  [default: florence]")
@click.option("--check", is_flag=True, help="Only check the file. Needs no database.")
@data_dir_option
def add(
    file: Path,
    game: str | None,
    kind: str | None,
    set_id: str | None,
    name: str | None,
    base: str | None,
    check: bool,
    data_dir: Path | None,
) -> None:
    """Check a JSON file of content, or a city's CSV, and make it playable on every node at once.

    Content with the same id is replaced for new matches. Older matches keep their own.
    """
    if files.is_city(file, game, kind):
        base = base or files.DEFAULT_BASE
        cards = (check and files.built_in_set(base)) or asyncio.run(_card_set(data_dir, base))
        shelf, document = files.read_city(file, cards, set_id, name)
    elif set_id or name or base:
        raise click.UsageError("--id, --name and --base are for a city's .csv file.")
    else:
        shelf, document = files.read_content(file, game, kind)
    what, added = f"{shelf.game} {shelf.kind.name} {document['id']!r}", digest(document)
    if check:
        say(f"Valid: {what}, digest {added}. Nothing was added.")
        return
    replaced = asyncio.run(_add(data_dir, shelf, document))
    if replaced is None:
        say(f"Added {what}, digest {added}.")
    elif replaced == added:
        say(f"Unchanged: {what} already has digest {added}.")
    else:
        say(f"Replaced {what}: new matches use digest {added}.")
        say(f"Matches made before now keep digest {replaced}.")


@command.command("list")
@click.option("--game", help="Only this game's.")
@click.option("--kind", help="Only this kind, such as track or cards.")
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
@data_dir_option
def list_content(game: str | None, kind: str | None, as_json: bool, data_dir: Path | None) -> None:
    """Show every id, whether it is built in, added or retired, and its digest."""
    rows = asyncio.run(_rows(data_dir, game, kind))
    table = [
        {
            "game": row.game,
            "kind": row.kind,
            "id": row.id,
            "status": _status(row),
            "digest": row.digest,
        }
        for row in rows
    ]
    if as_json:
        click.echo(msgspec.json.encode(table))
        return
    widths = {column: max(len(row[column]) for row in table) for column in table[0]}
    for row in table:
        say("  ".join(cell.ljust(widths[column]) for column, cell in row.items()))


@command.command()
@click.argument("content_id", metavar="ID")
@click.option("--game", help="Needed only if two games have the id.")
@click.option("--kind", help="Needed only if two kinds have the id.")
@click.option("--undo", is_flag=True, help="Offer it again.")
@data_dir_option
def retire(
    content_id: str, game: str | None, kind: str | None, undo: bool, data_dir: Path | None
) -> None:
    """Stop offering content. Matches and championships that have it go on, and still verify."""
    row = _only(asyncio.run(_rows(data_dir, game, kind)), content_id)
    what = f"{row.game} {row.kind} {row.id!r}"
    if not undo and _is_default(row):
        raise click.ClickException(
            f"A match with no options uses {what}, so it cannot be retired. You can replace it."
        )
    asyncio.run(_set_retired(data_dir, row, not undo))
    say(f"Offering {what} again." if undo else f"Retired {what}. `--undo` brings it back.")


def _status(row: CatalogueRow) -> str:
    return "retired" if row.retired else "built-in" if row.seeded else "added"


def _only(rows: list[CatalogueRow], content_id: str) -> CatalogueRow:
    found = [row for row in rows if row.id == content_id]
    if not found:
        known = ", ".join(sorted({row.id for row in rows}))
        raise click.ClickException(f"There is no {content_id!a:.80}. Choose from: {known}.")
    if len(found) > 1:
        choices = "; ".join(f"--game {row.game} --kind {row.kind}" for row in found)
        raise click.ClickException(f"Several have that id. Say which: {choices}.")
    return found[0]


def _is_default(row: CatalogueRow) -> bool:
    edition = installed_games().newest.get(row.game)
    if edition is None:
        return False
    return edition.content_ids(settle_options(edition, {}, rated=False)).get(row.kind) == row.id


@asynccontextmanager
async def _opened(data_dir: Path | None) -> AsyncIterator[ContentStore]:
    url = running_service(data_dir).database_url
    await migrate(url)
    async with open_database(url) as database:
        yield ContentStore(database)


async def _add(data_dir: Path | None, shelf: files.Shelf, document: JsonObject) -> str | None:
    """The result is the digest that the id meant before, if it was on offer."""
    async with _opened(data_dir) as store:
        before = {(ref.kind, ref.id): ref.digest for ref in await store.listing(shelf.game)}
        await store.add(shelf.game, shelf.kind.name, document)
    return before.get((shelf.kind.name, document["id"]))


async def _card_set(data_dir: Path | None, set_id: str) -> JsonObject:
    async with _opened(data_dir) as store:
        # A database on which no node has started yet has no seeds.
        if not await store.listing(FLORENCE.id) and (built_in := files.built_in_set(set_id)):
            return built_in
        found = await store.digest_of(FLORENCE.id, CARDS.name, set_id, even_retired=True)
        return await store.document(found)


async def _rows(data_dir: Path | None, game: str | None, kind: str | None) -> list[CatalogueRow]:
    async with _opened(data_dir) as store:
        every = await store.catalogue()
    rows = [
        row
        for row in every
        if (game or row.game).lower() == row.game and (kind or row.kind).lower() == row.kind
    ]
    if not rows:
        shelves = "; ".join(dict.fromkeys(f"--game {r.game} --kind {r.kind}" for r in every))
        raise click.ClickException(
            f"There is no such content. The service has: {shelves or 'none'}."
        )
    return rows


async def _set_retired(data_dir: Path | None, row: CatalogueRow, retired: bool) -> None:
    async with _opened(data_dir) as store:
        await store.set_retired(row, retired)
