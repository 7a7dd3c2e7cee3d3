"""An account's tokens, and the rest of what it is made of: password, tickets and erasure."""

from collections.abc import Collection

from podium.domain.refusals import Forbidden, NotFound
from podium.projections.projection import Connection
from podium.services.accounts.erasure import Erasure
from podium.services.accounts.minting import from_token, mint, only_for
from podium.services.accounts.names import check_name
from podium.services.accounts.sign_in import SignIn
from podium.services.accounts.tickets import Tickets
from podium.services.accounts.tokens import (
    MAX_TOKENS,
    REVOKED,
    TOKEN_PREFIX,
    Caller,
    Scope,
    TokenFacts,
    store_token,
    token_ids,
    unknown_token,
)
from podium.services.core import Core
from podium.services.refusals import TooMany
from podium.services.runtime.background import repeat
from podium.services.storage.idempotency import IdempotencyKey

_TIDY_SECONDS = 60


class IssuedToken(TokenFacts, frozen=True):
    """A new token. `token` is its secret, which no list will show."""

    token: str


class Accounts:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.sign_in = SignIn(core)
        self.tickets = Tickets(core.database)
        self.erasure = Erasure(core)

    async def run(self) -> None:
        try:
            await repeat("old tickets", self._tidy, _TIDY_SECONDS)
        finally:
            self.sign_in.passwords.close()

    async def create_token(
        self,
        caller: Caller,
        own_token: str,
        scopes: Collection[Scope],
        label: str | None,
        idempotency_key: IdempotencyKey | None,
    ) -> IssuedToken:
        if label is not None:
            check_name(label, "label")
        if lacking := [scope for scope in scopes if scope not in caller.scopes]:
            detail = f"This token lacks the scope `{lacking[0]}`, so it cannot pass it on."
            raise Forbidden("insufficient_scope", detail)

        async def store(connection: Connection, token: str) -> TokenFacts:
            player = caller.player
            await connection.execute("select from players where id = $1 for no key update", player)
            held = await token_ids(connection, player)
            if caller.token_id not in held:
                raise unknown_token()
            if len(held) >= MAX_TOKENS:
                detail = f"A player may have {MAX_TOKENS} tokens: revoke one first."
                raise TooMany("too_many_tokens", detail, retry_after_s=60)
            return await store_token(connection, token, player, scopes, label)

        idempotency_key, derive = only_for(caller.token_id, idempotency_key), from_token(own_token)
        token, new = await mint(
            self._core.database, TOKEN_PREFIX, idempotency_key, derive, TokenFacts, store
        )
        return IssuedToken(new.id, new.label, new.scopes, new.created_at, token)

    async def revoke_token(self, caller: Caller, token_id: str) -> None:
        if token_id == "current":
            token_id = caller.token_id
        if token_id != caller.token_id and "account" not in caller.scopes:
            detail = "Without the scope `account`, a token can revoke only itself."
            raise Forbidden("insufficient_scope", detail)
        if not await self._core.tokens.revoke(caller.player, token_id):
            raise NotFound("You have no token with that id.")
        self._core.bus.publish(REVOKED, token_id.encode())

    async def _tidy(self) -> None:
        await self.sign_in.tries.forget_ended()
        await self.tickets.forget_expired()
