"""An account's tokens, and the rest of what it is made of: password, tickets and erasure."""

from collections.abc import Collection
from datetime import timedelta

from msgspec.structs import asdict

from podium.domain.refusals import Forbidden, NotFound
from podium.domain.replies.accounts import IssuedToken, Scope, TokenFacts
from podium.projections.projection import Connection
from podium.services.accounts.erasure import Erasure
from podium.services.accounts.minting import from_token, mint, only_for
from podium.services.accounts.names import check_name
from podium.services.accounts.players import lock_player
from podium.services.accounts.sign_in import SignIn
from podium.services.accounts.tickets import Tickets
from podium.services.accounts.tokens import (
    MAX_TOKENS,
    REVOKED,
    TOKEN_PREFIX,
    Caller,
    Tokens,
    store_token,
    token_ids,
    unknown_token,
)
from podium.services.clock import now
from podium.services.refusals import TooMany
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey


def check_can_pass_on(caller: Caller, scopes: Collection[Scope]) -> None:
    if lacking := [scope for scope in scopes if not caller.may(scope)]:
        detail = f"This token lacks the scope `{lacking[0]}`, so it cannot pass it on."
        raise Forbidden("insufficient_scope", detail)


async def check_room_for_a_token(connection: Connection, caller: Caller) -> None:
    """It locks the player, and refuses a caller whose own token has just been revoked."""
    await lock_player(connection, caller.player)
    held = await token_ids(connection, caller.player)
    if caller.token_id not in held:
        raise unknown_token()
    if len(held) >= MAX_TOKENS:
        detail = f"A player may have {MAX_TOKENS} tokens: revoke one first."
        raise TooMany("too_many_tokens", detail, retry_after_s=60)


class Accounts:
    def __init__(
        self,
        database: Database,
        bus: Bus,
        tokens: Tokens,
        sign_in: SignIn,
        tickets: Tickets,
        erasure: Erasure,
    ) -> None:
        self._database = database
        self._bus = bus
        self._tokens = tokens
        self.sign_in = sign_in
        self.tickets = tickets
        self.erasure = erasure

    async def create_token(
        self,
        caller: Caller,
        own_token: str,
        scopes: Collection[Scope],
        label: str | None,
        seconds: int | None,
        idempotency_key: IdempotencyKey | None,
    ) -> IssuedToken:
        if label is not None:
            check_name(label, "label")
        check_can_pass_on(caller, scopes)
        expires_at = caller.expires_at
        if seconds is not None:
            expires_at = caller.at_most(now() + timedelta(seconds=seconds))

        async def store(connection: Connection, token: str) -> TokenFacts:
            await check_room_for_a_token(connection, caller)
            return await store_token(connection, token, caller.player, scopes, label, expires_at)

        idempotency_key, derive = only_for(caller.token_id, idempotency_key), from_token(own_token)
        token, new = await mint(
            self._database, TOKEN_PREFIX, idempotency_key, derive, TokenFacts, store
        )
        return IssuedToken(**asdict(new), token=token)

    async def revoke_token(self, caller: Caller, token_id: str) -> None:
        if token_id == "current":
            token_id = caller.token_id
        if token_id != caller.token_id and "account" not in caller.scopes:
            detail = "Without the scope `account`, a token can revoke only itself."
            raise Forbidden("insufficient_scope", detail)
        if not await self._tokens.revoke(caller.player, token_id):
            raise NotFound("You have no token with that id.")
        self._bus.publish(REVOKED, token_id.encode())
