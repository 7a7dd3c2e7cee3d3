"""Passwords, tokens and stream tickets."""

from typing import Annotated

from msgspec import Meta

from podium.api.access import required_caller
from podium.api.endpoint import Call, route
from podium.api.parsing import PageQuery, bearer_token
from podium.api.routes.players import Name, Password
from podium.domain.records import Record
from podium.domain.shapes import Page
from podium.services.accounts.accounts import IssuedToken
from podium.services.accounts.passwords import MAX_PASSWORD_LENGTH
from podium.services.accounts.sign_in import SignedIn
from podium.services.accounts.tickets import StreamTicket
from podium.services.accounts.tokens import ALL_SCOPES, ListedToken, Scope
from podium.services.cursors import key_in, page_of

Scopes = Annotated[tuple[Scope, ...], Meta(min_length=1, max_length=len(ALL_SCOPES))]
TriedPassword = Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]
_TokenId = Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]


class Credentials(Record, frozen=True):
    """`scopes` and `label` are for the new token."""

    name: Name
    password: TriedPassword
    scopes: Scopes = ALL_SCOPES
    label: Name | None = None


class PasswordChange(Record, frozen=True):
    """`old_password` is needed if the account has one."""

    password: Password
    old_password: TriedPassword | None = None


class NewToken(Record, frozen=True):
    """`label` is for you to know the token by."""

    scopes: Scopes
    label: Name | None = None


class NewTicket(Record, frozen=True):
    """Nothing is needed."""


@route("POST", "/v1/sign-ins", status=201)
async def sign_in(call: Call, body: Credentials) -> SignedIn:
    """Get a token with a name and password.

    An unknown name and a wrong password get the same 401, `wrong_credentials`.
    """
    key = call.idempotency_key.key if call.idempotency_key else None
    return await call.node.accounts.sign_in.with_password(
        body.name, body.password, body.scopes, body.label, key, call.address
    )


@route("PUT", "/v1/me/password", "account", status=204, also=[409])
async def set_password(call: Call, body: PasswordChange) -> None:
    """Set or change your password.

    Your tokens stay as they are. Only a token with every scope can set the first password.
    """
    await call.node.accounts.sign_in.set_password(
        required_caller(call), body.password, body.old_password, call.address
    )


@route("GET", "/v1/me/tokens", "account")
async def list_tokens(call: Call, query: PageQuery) -> Page[ListedToken]:
    """Your tokens, oldest first."""
    after = key_in(query.cursor, _TokenId) if query.cursor else ""
    found = await call.node.tokens.listed(required_caller(call), after, query.limit + 1)
    return page_of(found, query.limit, lambda token: token.id)


@route("POST", "/v1/me/tokens", "account", status=201)
async def create_token(call: Call, body: NewToken) -> IssuedToken:
    """Make a token with some or all of this one's scopes."""
    return await call.node.accounts.create_token(
        required_caller(call), _own_token(call), body.scopes, body.label, call.idempotency_key
    )


@route("DELETE", "/v1/me/tokens/{token_id}", "token", status=204)
async def revoke_token(call: Call, token_id: str) -> None:
    """Revoke a token, with its tickets and open streams.

    Any token can revoke itself, by its id or as `current`. Revoking another needs the scope
    `account`.
    """
    await call.node.accounts.revoke_token(required_caller(call), token_id)


@route("POST", "/v1/tickets", "read", status=201)
async def create_ticket(call: Call, body: NewTicket) -> StreamTicket:
    """Get a ticket, with which a browser reads streams as you.

    It lasts an hour, or until this token is revoked, and so do the streams that it opens.
    """
    tickets = call.node.accounts.tickets
    return await tickets.issue(required_caller(call), _own_token(call), call.idempotency_key)


def _own_token(call: Call) -> str:
    return bearer_token(call.headers["authorization"])
