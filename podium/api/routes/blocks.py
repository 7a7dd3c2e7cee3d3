"""Blocking other players."""

from litestar import Router, delete, get, put
from litestar.params import FromPath

from podium.api.access import Needs
from podium.api.parsing import PageQuery
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.replies.lobby import BlockedPlayer
from podium.domain.shapes import Page
from podium.services.lobby.blocks import Blocks

BLOCK = "/v1/me/blocks/{player_id:str}"


@get("/v1/me/blocks", guards=[Needs("read")])
async def list_blocks(
    request: ApiRequest, params: Params[PageQuery], blocks: Part[Blocks]
) -> Page[BlockedPlayer]:
    """The players whom you have blocked."""
    return await blocks.of_player(request.player, params.cursor, params.limit)


@put(BLOCK, guards=[Needs("play")], status_code=204)
async def block_player(request: ApiRequest, player_id: FromPath[str], blocks: Part[Blocks]) -> None:
    """Block a player, and decline their open invitations.

    Neither of you can then invite the other, ask for a rematch or join what the other has created,
    and the queue keeps you apart. Whatever has started goes on.
    """
    await blocks.block(request.player, player_id)


@delete(BLOCK, guards=[Needs("play")])
async def unblock_player(
    request: ApiRequest, player_id: FromPath[str], blocks: Part[Blocks]
) -> None:
    """Lift your block on a player, if there is one."""
    await blocks.unblock(request.player, player_id)


router = Router("/", tags=["lobby"], route_handlers=[list_blocks, block_player, unblock_player])
