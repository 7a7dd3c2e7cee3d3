"""Passwords, tokens and stream tickets."""

from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import FromPath, JSONBody
from msgspec import UNSET, Meta, UnsetType

from podium.api.access import Needs
from podium.api.parsing import PageQuery, authorization_in, bearer_token
from podium.api.requests import ApiRequest, Params, Part
from podium.api.routes.players import Name, Password
from podium.domain.records import Record
from podium.domain.replies.accounts import IssuedToken, ListedToken, Scope, SignedIn
from podium.domain.shapes import Page
from podium.services.accounts.accounts import Accounts
from podium.services.accounts.passwords import MAX_PASSWORD_LENGTH
from podium.services.accounts.sign_in import SignIn
from podium.services.accounts.tickets import StreamTicket, Tickets
from podium.services.accounts.tokens import ALL_SCOPES, FULL_SCOPES, Tokens
from podium.services.cursors import key_in, page_of

Scopes = Annotated[tuple[Scope, ...], Meta(min_length=1, max_length=len(ALL_SCOPES))]
TriedPassword = Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]
_TEN_YEARS = 10 * 366 * 24 * 60 * 60
_TokenId = Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]


class Credentials(Record, frozen=True):
    """`scopes` and `label` are for the new token.

    With a one-time `code` from the operator, `password` becomes the account's new password, and
    every other token is revoked.
    """

    name: Name
    password: TriedPassword
    scopes: Scopes = FULL_SCOPES
    label: Name | None = None
    code: Annotated[str, Meta(max_length=100)] | None = None


class PasswordChange(Record, frozen=True):
    """`old_password` is needed if the account has one.

    `sign_out_others` revokes every token but the one that asks, those of apps included.
    """

    password: Password
    old_password: TriedPassword | None = None
    sign_out_others: bool = False


class NewToken(Record, frozen=True):
    """`label` is for you to know the token by. It expires after `expires_in` seconds, if given."""

    scopes: Scopes
    label: Name | None = None
    expires_in: Annotated[int, Meta(ge=1, le=_TEN_YEARS)] | UnsetType | None = UNSET


class NewTicket(Record, frozen=True):
    """Nothing is needed."""


@post("/v1/sign-ins")
async def sign_in(
    request: ApiRequest, data: JSONBody[Credentials], sign_in: Part[SignIn]
) -> SignedIn:
    """Get a token with a name and password.

    An unknown name and a wrong password get the same 401, `wrong_credentials`.
    """
    key = request.idempotency_key.key if request.idempotency_key else None
    return await sign_in.with_password(
        data.name, data.password, data.scopes, data.label, key, request.user.address, data.code
    )


@put("/v1/me/password", guards=[Needs("account")], status_code=204, also=[409])
async def set_password(
    request: ApiRequest, data: JSONBody[PasswordChange], sign_in: Part[SignIn]
) -> None:
    """Set or change your password.

    Your tokens stay as they are, unless you ask. Only a token that has every scope and does not
    expire can set the first password.
    """
    await sign_in.set_password(
        request.caller, data.password, data.old_password, request.user.address, data.sign_out_others
    )


@get("/v1/me/tokens", guards=[Needs("account")])
async def list_tokens(
    request: ApiRequest, params: Params[PageQuery], tokens: Part[Tokens]
) -> Page[ListedToken]:
    """Your tokens, oldest first."""
    after = key_in(params.cursor, _TokenId) if params.cursor else ""
    found = await tokens.listed(request.caller, after, params.limit + 1)
    return page_of(found, params.limit, lambda token: token.id)


@post("/v1/me/tokens", guards=[Needs("account")])
async def create_token(
    request: ApiRequest, data: JSONBody[NewToken], accounts: Part[Accounts]
) -> IssuedToken:
    """Make a token with some or all of this one's scopes. It expires no later than this one."""
    return await accounts.create_token(
        request.caller,
        _own_token(request),
        data.scopes,
        data.label,
        data.expires_in or None,
        request.idempotency_key,
    )


@delete("/v1/me/tokens/{token_id:str}", guards=[Needs("token", even_if_banned=True)])
async def revoke_token(
    request: ApiRequest, token_id: FromPath[str], accounts: Part[Accounts]
) -> None:
    """Revoke a token, with its tickets and open streams.

    Any token can revoke itself, by its id or as `current`. Revoking another needs the scope
    `account`.
    """
    await accounts.revoke_token(request.caller, token_id)


@post("/v1/tickets", guards=[Needs("read")])
async def create_ticket(
    request: ApiRequest, data: JSONBody[NewTicket], tickets: Part[Tickets]
) -> StreamTicket:
    """Get a ticket, with which a browser reads streams as you.

    It lasts an hour, or until this token is revoked, and so do the streams that it opens.
    """
    return await tickets.issue(request.caller, _own_token(request), request.idempotency_key)


def _own_token(request: ApiRequest) -> str:
    return bearer_token(authorization_in(request.headers))


router = Router(
    "/",
    tags=["accounts"],
    route_handlers=[sign_in, set_password, list_tokens, create_token, revoke_token, create_ticket],
)
