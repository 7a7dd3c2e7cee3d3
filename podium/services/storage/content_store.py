"""Content in Postgres: documents by digest, and which digest each id means today."""

from collections.abc import AsyncIterator
from typing import Any, NamedTuple

import msgspec
from cachetools import LRUCache

from podium.domain.ledger.canonical import canonical_json, digest
from podium.domain.matches.game import Edition
from podium.domain.matches.table import unknown_content
from podium.domain.records import JsonObject
from podium.domain.refusals import NotFound
from podium.domain.registry import Registry
from podium.domain.replies.games import ContentRef
from podium.services.runtime.database import Database
from podium.system.installed import seed_library

_CACHED_DOCUMENTS = 128
_PIECE_CHARACTERS = 12 * 1024


class CatalogueRow(NamedTuple):
    game: str
    kind: str
    id: str
    digest: str
    seeded: bool
    retired: bool


class ContentStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._bodies: LRUCache[str, bytes] = LRUCache(_CACHED_DOCUMENTS)
        self._prepared: LRUCache[tuple[Edition, str, str], Any] = LRUCache(_CACHED_DOCUMENTS)

    async def install_seeds(self, registry: Registry) -> None:
        for edition in registry.newest.values():
            for kind, documents in seed_library(edition).items():
                for document in documents.values():
                    await self.add(edition.id, kind, document, seeded=True)

    async def add(self, game: str, kind: str, document: JsonObject, seeded: bool = False) -> str:
        """Makes a checked document what its id means.

        A seed never displaces an operator's document, nor brings back a retired id.
        """
        name = digest(document)
        await self._database.fetch(
            "with kept as (insert into content values ($4, $6) on conflict do nothing)"
            " insert into catalogue values ($1, $2, $3, $4, $5)"
            " on conflict (game, kind, id) do update set digest = $4, seeded = $5,"
            " retired = catalogue.retired and $5"
            " where catalogue.seeded or not $5",
            game,
            kind,
            document["id"],
            name,
            seeded,
            canonical_json(document).decode(),
        )
        return name

    async def set_retired(self, row: CatalogueRow, retired: bool) -> None:
        query = "update catalogue set retired = $4 where game = $1 and kind = $2 and id = $3"
        await self._database.fetch(query, row.game, row.kind, row.id, retired)

    async def catalogue(self) -> list[CatalogueRow]:
        rows = await self._database.fetch(
            "select game, kind, id, digest, seeded, retired from catalogue order by 1, 2, 3"
        )
        return [CatalogueRow(*row) for row in rows]

    async def listing(self, game: str) -> list[ContentRef]:
        rows = await self._database.fetch(
            "select kind, id, digest from catalogue where game = $1 and not retired order by 1, 2",
            game,
        )
        return [ContentRef(*row) for row in rows]

    async def digest_of(
        self, game: str, kind: str, content_id: str, even_retired: bool = False
    ) -> str:
        name: str | None = await self._database.value(
            "select digest from catalogue where game = $1 and kind = $2 and id = $3"
            " and ($4 or not retired)",
            game,
            kind,
            content_id,
            even_retired,
        )
        if name is None:
            known = [ref.id for ref in await self.listing(game) if ref.kind == kind]
            raise unknown_content(kind, content_id, known)
        return name

    async def body(self, name: str) -> bytes:
        if (body := self._bodies.get(name)) is None:
            text = await self._database.value("select body from content where digest = $1", name)
            if text is None:
                raise NotFound("No content has that digest. `/v1/games` lists what there is.")
            body = self._bodies[name] = text.encode()
        return body

    async def document(self, name: str) -> JsonObject:
        return msgspec.json.decode(await self.body(name), type=JsonObject)

    async def prepared(self, edition: Edition, digests: dict[str, str]) -> dict[str, Any]:
        """The form that the rules use, for each kind that `digests` pins."""
        content = {}
        for kind in edition.content:
            if name := digests.get(kind.name):
                key = (edition, kind.name, name)
                if key not in self._prepared:
                    self._prepared[key] = kind.load(await self.document(name))
                content[kind.name] = self._prepared[key]
        return content


async def read_pieces(database: Database, name: str) -> AsyncIterator[bytes]:
    """A document's JSON, read past the cache, or `null` if it has gone."""
    start, length = 1, 1
    while start <= length:
        query = "select length(body), convert_to(substr(body, $2, $3), 'UTF8') from content"
        row = await database.row(f"{query} where digest = $1", name, start, _PIECE_CHARACTERS)
        length, piece = row or (0, b"null")
        yield piece
        start += _PIECE_CHARACTERS
