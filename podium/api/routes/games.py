"""The games on offer, and their content."""

from functools import cache

import msgspec
from litestar import Response, Router, get
from litestar.params import FromPath

from podium.api.parsing import PageQuery
from podium.api.replies import with_etag
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.matches.game import HISTORICAL, Edition
from podium.domain.records import JsonObject
from podium.domain.refusals import NotFound
from podium.domain.registry import Registry
from podium.domain.replies.games import GameInfo
from podium.domain.shapes import Page
from podium.services.cursors import cursor_for, position_in
from podium.services.storage.content_store import ContentStore


@get("/v1/games")
async def list_games(
    params: Params[PageQuery], registry: Part[Registry], content: Part[ContentStore]
) -> Page[GameInfo]:
    """Every game, with its options and content."""
    editions = list(registry.newest.values())
    start = position_in(params.cursor) or 0
    end = start + params.limit
    items = [await _describe(content, edition) for edition in editions[start:end]]
    return Page(items, cursor_for(end) if end < len(editions) else None)


@get("/v1/games/{game:str}")
async def get_game(
    game: FromPath[str], content: Part[ContentStore], registry: Part[Registry]
) -> GameInfo:
    """One game, with its options and content."""
    return await _describe(content, hosted(registry, game))


@get("/v1/content/{digest:str}", also=[304])
async def get_content(
    request: ApiRequest, digest: FromPath[str], content: Part[ContentStore]
) -> Response[JsonObject]:
    """A track, card set or roster.

    The body is the canonical JSON whose SHA-256 is the digest, and never changes.
    """
    body = await content.body(digest)
    # A shared cache can give a browser what it kept from a request with no origin.
    for_ever = {
        "cache-control": "public, max-age=31536000, immutable",
        "access-control-allow-origin": "*",
    }
    return with_etag(request, body, headers=for_ever)


def hosted(registry: Registry, game: str) -> Edition:
    games = registry.newest
    if game not in games:
        raise NotFound(f"There is no such game. Choose from: {', '.join(games)}.")
    return games[game]


async def _describe(content: ContentStore, edition: Edition) -> GameInfo:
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
        content=await content.listing(edition.id),
    )


@cache
def _options_schema(edition: Edition) -> JsonObject:
    """With the properties at the top, where a client that builds a form looks for them."""
    definitions = msgspec.json.schema(edition.schemas.options)["$defs"]
    schema: JsonObject = definitions.pop(edition.schemas.options.__name__)
    return {**schema, "$defs": definitions} if definitions else schema


router = Router("/", tags=["games"], route_handlers=[list_games, get_game, get_content])
