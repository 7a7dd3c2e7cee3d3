"""The keys with which players sign their commands."""

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody

from podium.api.access import VIEWER, Needs
from podium.api.requests import ApiRequest, Part
from podium.domain.replies.keys import PlayerKey
from podium.domain.shapes import Page
from podium.services.accounts.signing_keys import NewKey, SigningKeys


@post("/v1/me/keys", guards=[Needs("play")], also=[409, 422])
async def register_key(
    request: ApiRequest, data: JSONBody[NewKey], signing_keys: Part[SigningKeys]
) -> PlayerKey:
    """Register a key to sign commands with. It is public, and stays in the log for good.

    Sending a key that you have in use changes nothing.
    """
    return await signing_keys.register(request.player, data)


@delete("/v1/me/keys/{public_key:str}", guards=[Needs("account")])
async def retire_key(
    request: ApiRequest, public_key: FromPath[str], signing_keys: Part[SigningKeys]
) -> None:
    """Retire a key. What it has signed still holds."""
    await signing_keys.retire(request.player, public_key)


@get("/v1/players/{player_id:str}/keys", guards=[VIEWER])
async def list_keys(
    request: ApiRequest, player_id: FromPath[str], signing_keys: Part[SigningKeys]
) -> Page[PlayerKey]:
    """Every key that a player has registered, oldest first, on one page."""
    return Page(await signing_keys.of(player_id, request.viewer))


router = Router("/", tags=["log"], route_handlers=[register_key, retire_key, list_keys])
