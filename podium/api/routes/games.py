"""The games on offer, and their content."""

from functools import cache

import msgspec

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery
from podium.api.replies import Reply, with_etag
from podium.domain.matches.game import HISTORICAL, Edition
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import NotFound
from podium.domain.shapes import Page
from podium.services.cursors import cursor_for, position_in
from podium.services.storage.content_store import ContentRef


class GameInfo(Record, frozen=True):
    """`options` is a JSON Schema, and `bots` lists the levels that a bot seat can have."""

    id: str
    name: str
    summary: str
    rules: int
    min_seats: int
    max_seats: int
    bots: list[str]
    historical_seats: bool
    options: JsonObject
    content: list[ContentRef]


@route("GET", "/v1/games")
async def list_games(call: Call, query: PageQuery) -> Page[GameInfo]:
    """Every game, with its options and content."""
    editions = list(call.node.registry.newest.values())
    start = position_in(query.cursor) or 0
    end = start + query.limit
    items = [await _describe(call, edition) for edition in editions[start:end]]
    return Page(items, cursor_for(end) if end < len(editions) else None)


@route("GET", "/v1/games/{game}")
async def get_game(call: Call, game: str) -> GameInfo:
    """One game, with its options and content."""
    return await _describe(call, hosted(call, game))


@route("GET", "/v1/content/{digest}", reply=JsonObject, also=[304])
async def get_content(call: Call, digest: str) -> Reply:
    """A track, card set or roster.

    The body is the canonical JSON whose SHA-256 is the digest, and never changes.
    """
    body = await call.node.content.body(digest)
    # A shared cache can give a browser what it kept from a request with no origin.
    for_ever = {
        "cache-control": "public, max-age=31536000, immutable",
        "access-control-allow-origin": "*",
    }
    return with_etag(body, call.headers.get("if-none-match"), headers=for_ever)


def hosted(call: Call, game: str) -> Edition:
    games = call.node.registry.newest
    if game not in games:
        raise NotFound(f"There is no such game. Choose from: {', '.join(games)}.")
    return games[game]


async def _describe(call: Call, edition: Edition) -> GameInfo:
    return GameInfo(
        id=edition.id,
        name=edition.name,
        summary=edition.summary,
        rules=edition.rules,
        min_seats=edition.min_seats,
        max_seats=edition.max_seats,
        bots=[level for level in edition.bots if level != HISTORICAL],
        historical_seats=HISTORICAL in edition.bots,
        options=_options_schema(edition),
        content=await call.node.content.listing(edition.id),
    )


@cache
def _options_schema(edition: Edition) -> JsonObject:
    """With the properties at the top, where a client that builds a form looks for them."""
    definitions = msgspec.json.schema(edition.schemas.options)["$defs"]
    schema: JsonObject = definitions.pop(edition.schemas.options.__name__)
    return {**schema, "$defs": definitions} if definitions else schema
