"""The ways into an account that need no token: registering, and showing a password."""

from collections.abc import Collection
from functools import partial

import msgspec

from podium.domain.matches.bot_accounts import is_bot_account
from podium.domain.refusals import Forbidden, Malformed, NotNow
from podium.domain.replies.accounts import Registration, Scope, SignedIn, TokenFacts
from podium.projections.projection import Connection
from podium.services.accounts.budgets import Budgets
from podium.services.accounts.minting import mint, new_secret
from podium.services.accounts.names import as_typed, check_name
from podium.services.accounts.passwords import MIN_PASSWORD_LENGTH, Passwords
from podium.services.accounts.players import (
    Players,
    insert_player,
    lock_if_password_is,
    store_password,
)
from podium.services.accounts.rates import Rates, network_of
from podium.services.accounts.recovery import Recovery
from podium.services.accounts.registrations import registered_with, remember_registration
from podium.services.accounts.tokens import (
    FULL_SCOPES,
    REVOKED,
    TOKEN_PREFIX,
    Caller,
    make_room_for_a_token,
    revoke_all,
    secret_hash,
    store_token,
    token_ids,
    unknown_token,
)
from podium.services.refusals import Unauthorized
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.settings import Settings
from podium.services.storage.idempotency import IdempotencyKey, key_reused

# A shorter key could be guessed, and a repeat of the key gets a token.
MIN_REGISTRATION_KEY = 32
# An address gets this many times the password tries that one account gets.
_ACCOUNTS_AT_AN_ADDRESS = 6
_TIDY_SECONDS = 60


class SignIn:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        bus: Bus,
        players: Players,
        passwords: Passwords,
        budgets: Budgets,
        recovery: Recovery,
    ) -> None:
        self._settings = settings
        self._database = database
        self._bus = bus
        self._players = players
        self._passwords = passwords
        self._budgets = budgets
        self._recovery = recovery
        self._tries = Rates(bus)

    async def run(self) -> None:
        await repeat("password tries", self._tries.forget_ended, _TIDY_SECONDS)

    async def register(
        self,
        name: str,
        password: str | None,
        key: str | None,
        address: str,
        bot: bool = False,
        label: str | None = None,
    ) -> Registration:
        check_name(name)
        if label is not None:
            check_name(label, "label")
        stored = None
        if password is not None:
            await self._count_try(address)
            stored = await self._passwords.hash(password)
        key_hash = secret_hash(key) if key and len(key) >= MIN_REGISTRATION_KEY else None
        token = new_secret(TOKEN_PREFIX)
        async with self._database.transaction() as connection:
            player = await registered_with(connection, key_hash, name) if key_hash else None
            if player is None:
                await self._budgets.pay_for_registration(connection, address)
                player = await insert_player(connection, name, stored, bot)
                if key_hash:
                    await remember_registration(connection, key_hash, name, player)
                await store_token(connection, token, player, label=label)
                return Registration(player, name, token, bot)
        if is_bot_account(player) != bot:
            raise key_reused()
        await self._register_again(player, password, token, label)
        return Registration(player, name, token, bot)

    async def with_password(
        self,
        name: str,
        password: str,
        scopes: Collection[Scope],
        label: str | None,
        key: str | None,
        address: str,
        code: str | None = None,
    ) -> SignedIn:
        if label is not None:
            check_name(label, "label")
        await self._count_try(address)
        await self._count_guess(f"name:{secret_hash(as_typed(name)).hex()}")
        player, known_as, stored = await self._players.credentials_named(name) or ("", "", None)
        if code is not None and (new_hash := await self._reset(player, password, code)):
            stored = new_hash
        # A repeat whose reply was lost finds its code used, and its password in place.
        elif (code is not None and not key) or not await self._passwords.matches(stored, password):
            raise _wrong_credentials() if code is None else _wrong_code()

        async def store(connection: Connection, token: str) -> TokenFacts:
            if not await lock_if_password_is(connection, player, stored):
                raise _wrong_credentials()
            await make_room_for_a_token(connection, player)
            return await store_token(connection, token, player, scopes, label)

        # The request's own hash would be a fast hash of the password, so it is never stored.
        asked = secret_hash(msgspec.json.encode([stored, sorted(scopes), label]).decode())
        idempotency_key = IdempotencyKey(player, key, asked) if key else None
        derive = partial(self._passwords.derive, password)
        token, facts = await mint(
            self._database, TOKEN_PREFIX, idempotency_key, derive, TokenFacts, store
        )
        return SignedIn(player, known_as, token, is_bot_account(player), facts.id, facts.scopes)

    async def set_password(
        self, caller: Caller, new: str, old: str | None, address: str, sign_out_others: bool
    ) -> None:
        await self._count_try(address)
        stored = await self._stored_password(caller.player)
        if stored is not None:
            await self._count_guess(f"player:{caller.player}")
            if old is None or not await self._passwords.matches(stored, old):
                raise Forbidden("wrong_password", "Give the present password as `old_password`.")
        elif caller.expires_at or not all(map(caller.may, FULL_SCOPES)):
            detail = "The first password needs a token that has every scope and does not expire."
            raise Forbidden("insufficient_scope", detail)
        new_hash = await self._passwords.hash(new)
        async with self._database.transaction() as connection:
            unchanged = await lock_if_password_is(connection, caller.player, stored)
            if not unchanged or caller.token_id not in await token_ids(connection, caller.player):
                raise NotNow("account_changed", "The password or the token has just changed.")
            await store_password(connection, caller.player, new_hash)
            if sign_out_others:
                await revoke_all(connection, caller.player, but=caller.token_id)
        if sign_out_others:
            self._bus.publish(REVOKED, b"")

    async def _reset(self, player: str, password: str, code: str) -> str | None:
        """The new password's hash, or None if the code is not good."""
        if len(password) < MIN_PASSWORD_LENGTH:
            raise Malformed(f"A new `password` needs {MIN_PASSWORD_LENGTH} characters or more.")
        new_hash = await self._passwords.hash(password)
        return new_hash if await self._recovery.reset(player, code, new_hash) else None

    async def _register_again(
        self, player: str, password: str | None, token: str, label: str | None
    ) -> None:
        """The key alone opens the account only for as long as it has no password."""
        stored = await self._stored_password(player)
        if password is not None:
            await self._count_guess(f"player:{player}")
        same = await self._passwords.matches(stored, password) if password else stored is None
        async with self._database.transaction() as connection:
            if not (same and await lock_if_password_is(connection, player, stored)):
                raise key_reused()
            await make_room_for_a_token(connection, player)
            await store_token(connection, token, player, label=label)

    async def _stored_password(self, player: str) -> str | None:
        if (found := await self._players.credentials_of(player)) is None:
            raise unknown_token()
        return found.password_hash

    async def _count_try(self, address: str) -> None:
        if self._settings.rate_limits == "on":
            limit, key = self._settings.sign_ins_per_minute, f"password:{network_of(address)}"
            await self._tries.count(key, limit, "passwords from one address")

    async def _count_guess(self, account: str) -> None:
        if self._settings.rate_limits == "on":
            limit = max(1, self._settings.sign_ins_per_minute // _ACCOUNTS_AT_AN_ADDRESS)
            await self._tries.count(f"password:{account}", limit, "passwords for one name")


def _wrong_code() -> Unauthorized:
    detail = "No account has that name and code. A code works once, and for 24 hours."
    return Unauthorized(detail, "wrong_credentials")


def _wrong_credentials() -> Unauthorized:
    return Unauthorized("No account has that name and password.", "wrong_credentials")
