"""Registering, and players' profiles."""

from datetime import date
from typing import Annotated

from litestar import Router, delete, get, patch, post
from litestar.params import FromPath, JSONBody
from msgspec import UNSET, Meta, UnsetType

from podium.api.access import Needs
from podium.api.filters import Filters, GameFilter
from podium.api.parsing import PageQuery
from podium.api.requests import ApiRequest, Params, Part
from podium.domain.records import Record
from podium.domain.refusals import Malformed
from podium.domain.replies.accounts import Player, Profile, Registration
from podium.domain.replies.results import PodiumPlace
from podium.domain.shapes import Page
from podium.services.accounts.erasure import Erasure
from podium.services.accounts.names import MAX_NAME_LENGTH
from podium.services.accounts.passwords import MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH
from podium.services.accounts.players import Players
from podium.services.accounts.sign_in import SignIn
from podium.services.matches.match_reader import MatchReader
from podium.services.storage.follower import Follower

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Password = Annotated[str, Meta(min_length=MIN_PASSWORD_LENGTH, max_length=MAX_PASSWORD_LENGTH)]


class NewPlayer(Record, frozen=True):
    """`password` is only for signing in on another device, and can be set later.

    `label` is for you to know the first token by.
    """

    name: Name
    password: Password | None = None
    bot: Annotated[
        bool,
        Meta(description="For a program. It is shown as one, and plays unrated only."),
    ] = False
    label: Name | None = None


class ProfileChange(Record, frozen=True):
    """A field that is left out stays as it is. `birth_date` is private, but for its year."""

    name: Name | UnsetType = UNSET
    birth_date: date | UnsetType | None = UNSET


class PlayerQuery(PageQuery, frozen=True):
    name: Name | None = None
    prefix: Name | None = None
    # This list's cursor holds a name.
    cursor: Annotated[str, Meta(max_length=400)] | None = None


class PodiumQuery(PageQuery, frozen=True):
    game: GameFilter | None = None
    charted: Annotated[bool, Meta(description="Only the matches behind a chart's row.")] | None = (
        None
    )


@post("/v1/players", also=[409])
async def register(
    request: ApiRequest, data: JSONBody[NewPlayer], sign_in: Part[SignIn]
) -> Registration:
    """Register, and get a token.

    A repeat within 10 minutes with an `Idempotency-Key` of 32 or more characters gets the same
    player and a fresh token, if it has the account's password.
    """
    key = request.idempotency_key.key if request.idempotency_key else None
    return await sign_in.register(
        data.name, data.password, key, request.user.address, data.bot, data.label
    )


@get("/v1/players")
async def find_players(params: Params[PlayerQuery], players: Part[Players]) -> Page[Player]:
    """Find a player by their whole `name`, or all whose names have a `prefix`, ignoring case."""
    if params.prefix and not params.name:
        return await players.starting_with(params.prefix, params.cursor, params.limit)
    if params.prefix or not params.name:
        raise Malformed("Give either `name` or `prefix`.")
    found = await players.named(params.name)
    return Page([found] if found else [])


@get("/v1/players/{player_id:str}")
async def get_player(player_id: FromPath[str], players: Part[Players]) -> Player:
    """A player's public profile."""
    return await players.public(player_id)


@get("/v1/players/{player_id:str}/podiums")
async def list_podiums(
    player_id: FromPath[str],
    params: Params[PodiumQuery],
    filters: Part[Filters],
    follower: Part[Follower],
    reader: Part[MatchReader],
    players: Part[Players],
) -> Page[PodiumPlace]:
    """A player's places in finished matches, newest first."""
    await follower.settle(params.min_position)
    game = await filters.game(params.game)
    page = await reader.podiums(player_id, game, params.charted, params.cursor, params.limit)
    if not page.items:
        # An erased player's places stay, as the ledger's do; only a stranger to both is unknown.
        await players.public(player_id)
    return page


@get("/v1/me", guards=[Needs("read")])
async def get_me(request: ApiRequest, players: Part[Players]) -> Profile:
    """Your own profile."""
    return await players.profile(request.player)


@patch("/v1/me", guards=[Needs("account")], also=[409])
async def update_me(
    request: ApiRequest, data: JSONBody[ProfileChange], players: Part[Players]
) -> Profile:
    """Change your name or birth date."""
    return await players.update(request.player, data.name, data.birth_date)


@delete("/v1/me", guards=[Needs("account", even_if_banned=True)])
async def erase_me(request: ApiRequest, erasure: Part[Erasure]) -> None:
    """Erase your account, for good.

    Your name, birth date, password and tokens go at once. You resign from running matches and
    leave waiting ones. The ledger keeps your id, so old matches still verify.
    """
    await erasure.erase(request.player)


router = Router(
    "/",
    tags=["players"],
    route_handlers=[register, find_players, get_player, list_podiums, get_me, update_me, erase_me],
)
