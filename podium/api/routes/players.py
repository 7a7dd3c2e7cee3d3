"""Registering, and players' profiles."""

from datetime import date
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery
from podium.domain.matches.seats import Id
from podium.domain.records import Record
from podium.domain.shapes import Page
from podium.projections.match_list import PodiumPlace
from podium.services.accounts.names import MAX_NAME_LENGTH
from podium.services.accounts.passwords import MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH
from podium.services.accounts.players import Player, Profile
from podium.services.accounts.sign_in import Registration

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Password = Annotated[str, Meta(min_length=MIN_PASSWORD_LENGTH, max_length=MAX_PASSWORD_LENGTH)]


class NewPlayer(Record, frozen=True):
    """`password` is only for signing in on another device, and can be set later."""

    name: Name
    password: Password | None = None


class ProfileChange(Record, frozen=True):
    """A field that is left out stays as it is. `birth_date` is private."""

    name: Name | UnsetType = UNSET
    birth_date: date | UnsetType | None = UNSET


class PlayerQuery(PageQuery, frozen=True):
    name: Name


class PodiumQuery(PageQuery, frozen=True):
    game: Id | None = None
    charted: Annotated[bool, Meta(description="Only the matches behind a chart's row.")] | None = (
        None
    )


@route("POST", "/v1/players", status=201, also=[409])
async def register(call: Call, body: NewPlayer) -> Registration:
    """Register, and get a token.

    A repeat within 10 minutes with an `Idempotency-Key` of 32 or more characters gets the same
    player and a fresh token, if it has the account's password.
    """
    key = call.idempotency_key.key if call.idempotency_key else None
    return await call.node.accounts.sign_in.register(body.name, body.password, key, call.address)


@route("GET", "/v1/players")
async def find_players(call: Call, query: PlayerQuery) -> Page[Player]:
    """Find a player by their whole name, ignoring case."""
    found = await call.node.players.named(query.name)
    return Page([found] if found else [])


@route("GET", "/v1/players/{player_id}")
async def get_player(call: Call, player_id: str) -> Player:
    """A player's public profile."""
    return await call.node.players.public(player_id)


@route("GET", "/v1/players/{player_id}/podiums")
async def list_podiums(call: Call, player_id: str, query: PodiumQuery) -> Page[PodiumPlace]:
    """A player's places in finished matches, newest first."""
    await call.node.follower.settle(query.min_position)
    reader = call.node.reader
    page = await reader.podiums(player_id, query.game, query.charted, query.cursor, query.limit)
    if not page.items:
        # An erased player's places stay, as the ledger's do; only a stranger to both is unknown.
        await call.node.players.public(player_id)
    return page


@route("GET", "/v1/me", "read")
async def get_me(call: Call) -> Profile:
    """Your own profile."""
    return await call.node.players.profile(call.player)


@route("PATCH", "/v1/me", "account", also=[409])
async def update_me(call: Call, body: ProfileChange) -> Profile:
    """Change your name or birth date."""
    return await call.node.players.update(call.player, body.name, body.birth_date)


@route("DELETE", "/v1/me", "account", status=204)
async def erase_me(call: Call) -> None:
    """Erase your account, for good.

    Your name, birth date, password and tokens go at once. You resign from running matches and
    leave waiting ones. The ledger keeps your id, so old matches still verify.
    """
    await call.node.accounts.erasure.erase(call.player)
