"""OAuth 2's own routes. They follow the RFCs, so the OpenAPI document omits them."""

from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl, quote

from authlib.oauth2.rfc6749 import InvalidRequestError, OAuth2Error
from authlib.oauth2.rfc6749.util import extract_basic_authorization
from litestar import Router, get, post

from podium.api.replies import Reply, encode_json
from podium.api.requests import ApiRequest, Part
from podium.services.apps.authorizations import Authorizations
from podium.services.apps.protocol import APP_SCOPES, Parameters

_FORM = "application/x-www-form-urlencoded"
_MAX_FIELDS = 20


def issuer_of(request: ApiRequest) -> str:
    """The address at which the caller reached this server."""
    return f"{request.scope['scheme']}://{request.headers.get('host', '')}"


@get("/.well-known/oauth-authorization-server")
async def oauth_metadata(request: ApiRequest) -> Reply:
    issuer = issuer_of(request)
    metadata = {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}/oauth/authorize",
        "token_endpoint": f"{issuer}/oauth/token",
        "revocation_endpoint": f"{issuer}/oauth/revoke",
        "scopes_supported": APP_SCOPES,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": True,
        "service_documentation": f"{issuer}/docs",
    }
    return Reply(encode_json(metadata))


@get("/oauth/authorize")
async def oauth_authorize(request: ApiRequest) -> Reply:
    """Only the web client knows who is signed in, so its consent page takes over."""
    query = quote(request.scope["query_string"], safe="%&=+")
    return Reply(status=303, headers={"location": f"/#/authorize?{query}"})


@post("/oauth/token")
async def oauth_token(request: ApiRequest, authorizations: Part[Authorizations]) -> Reply:
    return await _answer(request, authorizations.exchange)


@post("/oauth/revoke")
async def oauth_revoke(request: ApiRequest, authorizations: Part[Authorizations]) -> Reply:
    return await _answer(request, authorizations.revoke)


async def _answer(request: ApiRequest, work: Callable[[Parameters], Awaitable[object]]) -> Reply:
    try:
        return Reply(encode_json(await work(await _form(request)) or {}))
    except OAuth2Error as error:
        return Reply(encode_json(dict(error.get_body())), error.status_code)


async def _form(request: ApiRequest) -> Parameters:
    if request.content_type[0].lower() != _FORM:
        raise InvalidRequestError(f"Send the parameters as {_FORM}.")
    try:
        pairs = parse_qsl((await request.body()).decode(), max_num_fields=_MAX_FIELDS)
        # Some clients name themselves as the user of Basic, with no password.
        basic = {"Authorization": request.headers.get("authorization", "")}
        user, _ = extract_basic_authorization(basic)
    except ValueError as error:
        raise InvalidRequestError(f"Send at most {_MAX_FIELDS} parameters, in UTF-8.") from error
    form = {"client_id": user or "", **dict(pairs)}
    if len(dict(pairs)) < len(pairs) or not all(value.isprintable() for value in form.values()):
        raise InvalidRequestError("Give each parameter once, with no control characters.")
    return form


router = Router(
    "/",
    include_in_schema=False,
    opt={"anonymous": True},
    route_handlers=[oauth_metadata, oauth_authorize, oauth_token, oauth_revoke],
)
