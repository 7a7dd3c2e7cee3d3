"""A player's consent becomes a code, and the code a token."""

from datetime import timedelta
from functools import partial

from authlib.common.urls import add_params_to_uri
from authlib.oauth2.rfc6749 import InvalidGrantError, InvalidRequestError, OAuth2Error

from podium.domain.refusals import Malformed
from podium.domain.replies.apps import App, AppScope, AppToken, ConsentGiven, ConsentQuestion
from podium.projections.projection import Connection
from podium.services.accounts.accounts import check_can_pass_on, check_room_for_a_token
from podium.services.accounts.minting import from_token, mint, new_secret, only_for
from podium.services.accounts.players import lock_player, names_of
from podium.services.accounts.tokens import (
    MAX_TOKENS,
    REVOKED,
    TOKEN_PREFIX,
    Caller,
    Tokens,
    make_room_for_an_app,
    store_token,
    token_ids,
)
from podium.services.apps.apps import usable_app
from podium.services.apps.codes import Code, find_code, forget_old_codes, spend_code, store_code
from podium.services.apps.protocol import Parameters, check_authorization, check_exchange
from podium.services.clock import now
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey

_TOKEN_LIFE = timedelta(days=365)
_TIDY_SECONDS = 60


class _Spent(Exception):
    """The code has gone, or `first` is the id of the token that it bought before."""

    def __init__(self, first: str | None) -> None:
        self.first = first


class Authorizations:
    """`issuer` is this server's address. Naming it lets an app tell several servers apart."""

    def __init__(self, database: Database, bus: Bus, tokens: Tokens) -> None:
        self._database = database
        self._bus = bus
        self._tokens = tokens

    async def run(self) -> None:
        await repeat("old codes", partial(forget_old_codes, self._database), _TIDY_SECONDS)

    async def question(self, asked: Parameters, issuer: str) -> ConsentQuestion:
        async with self._database.transaction() as connection:
            app, uri, scopes = await _understood(connection, asked)
            names = await names_of(connection, [app.owner])
        denied = _answer(uri, asked, issuer, error="access_denied")
        return ConsentQuestion(app.id, app.name, app.owner, names[app.owner], uri, scopes, denied)

    async def allow(
        self,
        caller: Caller,
        own_token: str,
        asked: Parameters,
        issuer: str,
        key: IdempotencyKey | None,
    ) -> ConsentGiven:
        async def store(connection: Connection, secret: str) -> str:
            await check_room_for_a_token(connection, caller)
            app, uri, scopes = await _understood(connection, asked)
            check_can_pass_on(caller, scopes)
            named, challenge = asked.get("redirect_uri"), asked["code_challenge"]
            until = caller.at_most(now() + _TOKEN_LIFE)
            code = Code(app.id, caller.player, scopes, named, challenge, until)
            await store_code(connection, secret, caller.token_id, code)
            return uri

        key, derive = only_for(caller.token_id, key), from_token(own_token)
        secret, uri = await mint(self._database, "cod_", key, derive, str, store)
        return ConsentGiven(_answer(uri, asked, issuer, code=secret))

    async def exchange(self, form: Parameters) -> AppToken:
        """It raises `OAuth2Error`."""
        secret, token = form.get("code", ""), new_secret(TOKEN_PREFIX)
        try:
            async with self._database.transaction() as connection:
                if code := await find_code(connection, secret):
                    await lock_player(connection, code.player)
                app = await usable_app(connection, form.get("client_id", ""))
                check_exchange(form, app, code)
                assert app is not None
                assert code is not None
                await _issue(connection, secret, token, app, code)
        except _Spent as spent:
            # Two parties may hold the code and its verifier, and the thief may have come first.
            if code and spent.first and await self._tokens.revoke(code.player, spent.first):
                self._bus.publish(REVOKED, b"")
            raise InvalidGrantError("The code has been used. Ask the player again.") from None
        seconds = int((code.token_expires_at - now()).total_seconds())
        return AppToken(token, "Bearer", seconds, " ".join(code.scopes), code.player)

    async def revoke(self, form: Parameters) -> None:
        """Whoever holds a token may revoke it. As RFC 7009 says, an unknown one is no error."""
        if "token" not in form:
            raise InvalidRequestError("Missing 'token' in request.")
        if await self._tokens.revoke_secret(form["token"]):
            self._bus.publish(REVOKED, b"")


async def _issue(connection: Connection, secret: str, token: str, app: App, code: Code) -> None:
    """Call it with the player locked."""
    if await find_code(connection, secret) is None:
        raise _Spent(None)
    await make_room_for_an_app(connection, code.player, app.id)
    held = await token_ids(connection, code.player)
    new = await store_token(
        connection, token, code.player, code.scopes, app.name, code.token_expires_at, app.id
    )
    if (first := await spend_code(connection, secret, new.id)) != new.id:
        raise _Spent(first)
    if len(held) >= MAX_TOKENS:
        raise InvalidGrantError("The player has too many tokens, and must revoke one first.")


async def _understood(connection: Connection, asked: Parameters) -> tuple[App, str, list[AppScope]]:
    app = await usable_app(connection, asked.get("client_id", ""))
    try:
        uri, scopes = check_authorization(asked, app)
    except OAuth2Error as error:
        detail = f"The app's request is faulty ({error.error}). {error.description}"
        raise Malformed(detail) from error
    assert app is not None
    return app, uri, scopes


def _answer(uri: str, asked: Parameters, issuer: str, **outcome: str) -> str:
    state = {"state": asked["state"]} if "state" in asked else {}
    return add_params_to_uri(uri, {**outcome, **state, "iss": issuer})
