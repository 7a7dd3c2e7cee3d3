"""Registering apps, and a player's consent to one."""

from typing import Annotated

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta
from msgspec.structs import asdict

from podium.api.access import Needs
from podium.api.parsing import authorization_in, bearer_token
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.oauth import issuer_of
from podium.api.routes.players import Name
from podium.domain.records import Record
from podium.domain.replies.apps import App, ConsentGiven, ConsentQuestion
from podium.domain.shapes import Page
from podium.services.apps.apps import Apps
from podium.services.apps.authorizations import Authorizations
from podium.services.apps.redirects import MAX_URI_LENGTH

RedirectUri = Annotated[str, Meta(max_length=MAX_URI_LENGTH)]
_Given = Annotated[str, Meta(max_length=1000, description="As the app gave it.")]


class NewApp(Record, frozen=True):
    """`redirect_uris` are the only addresses that a player's browser is sent back to."""

    name: Name
    redirect_uris: Annotated[tuple[RedirectUri, ...], Meta(min_length=1, max_length=10)]


class AuthorizationRequest(Record, frozen=True):
    """The parameters with which an app sent the player to `/oauth/authorize`."""

    response_type: _Given = ""
    client_id: _Given = ""
    redirect_uri: _Given = ""
    scope: _Given = ""
    state: _Given = ""
    code_challenge: _Given = ""
    code_challenge_method: _Given = ""

    def given(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}


@post("/v1/me/apps", guards=[Needs("account")], also=[409])
async def register_app(request: ApiRequest, data: JSONBody[NewApp], apps: Part[Apps]) -> App:
    """Register an app, which players can then let act for them.

    `/.well-known/oauth-authorization-server` tells an OAuth 2 client the rest.
    """
    key = request.idempotency_key
    return await apps.register(request.player, data.name, data.redirect_uris, key)


@get("/v1/me/apps", guards=[Needs("account")])
async def list_apps(request: ApiRequest, apps: Part[Apps]) -> Page[App]:
    """The apps that you have registered. Those that you have allowed are among your tokens."""
    return Page(await apps.owned_by(request.player))


@delete("/v1/me/apps/{app_id:str}", guards=[Needs("account", even_if_banned=True)])
async def delete_app(request: ApiRequest, app_id: FromPath[str], apps: Part[Apps]) -> None:
    """Delete an app of yours, and revoke every token that it was given."""
    await apps.delete(request.player, app_id)


@get("/v1/consent")
async def get_consent_question(
    request: ApiRequest, params: Params[AuthorizationRequest], authorizations: Part[Authorizations]
) -> ConsentQuestion:
    """What an app asks of a player, for the consent page to show."""
    return await authorizations.question(params.given(), issuer_of(request))


@post("/v1/consent", guards=[Needs("account")])
async def give_consent(
    request: ApiRequest, data: JSONBody[AuthorizationRequest], authorizations: Part[Authorizations]
) -> ConsentGiven:
    """Allow what an app asks."""
    own_token = bearer_token(authorization_in(request.headers))
    return await authorizations.allow(
        request.caller, own_token, data.given(), issuer_of(request), request.idempotency_key
    )


router = Router(
    "/",
    tags=["apps"],
    route_handlers=[register_app, list_apps, delete_app, get_consent_question, give_consent],
)
