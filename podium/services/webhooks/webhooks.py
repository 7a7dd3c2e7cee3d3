"""What an owner does with their webhooks."""

import base64
from collections.abc import Collection
from typing import get_args

import msgspec
from msgspec.structs import asdict

from podium.domain.ledger.instants import instant
from podium.domain.refusals import Forbidden, NotFound, NotNow
from podium.domain.replies.webhooks import (
    IssuedWebhook,
    Webhook,
    WebhookAttempt,
    WebhookData,
    WebhookEvent,
    WebhookMessage,
)
from podium.projections.projection import Connection
from podium.services.accounts.bans import banned
from podium.services.accounts.minting import from_token, mint, only_for
from podium.services.accounts.players import lock_player
from podium.services.accounts.tokens import Caller, keep_token, unknown_token
from podium.services.apps.apps import usable_app
from podium.services.clock import new_id, now
from podium.services.refusals import TooMany
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey
from podium.services.webhooks import webhook_store as store
from podium.services.webhooks.announcer import Announcer
from podium.services.webhooks.calling import SECRET_PREFIX
from podium.services.webhooks.networks import Networks
from podium.services.webhooks.sender import Sender
from podium.services.webhooks.urls import checked_url

MAX_WEBHOOKS = 10
ALL_EVENTS: tuple[WebhookEvent, ...] = get_args(WebhookEvent)


class Webhooks:
    def __init__(
        self, database: Database, networks: Networks, announcer: Announcer, sender: Sender
    ) -> None:
        self._database = database
        self._networks = networks
        self.announcer = announcer
        self.sender = sender

    async def create(
        self,
        caller: Caller,
        own_token: str,
        url: str,
        events: Collection[WebhookEvent],
        app: str | None,
        idempotency_key: IdempotencyKey | None,
    ) -> IssuedWebhook:
        if caller.banned:
            raise banned()
        if caller.app:
            # Or an app could use up the player's own webhooks.
            detail = "An app has one webhook for all its players, which its owner makes with `app`."
            raise Forbidden("insufficient_scope", detail)
        url = checked_url(url, self._networks)

        async def add(connection: Connection, minted: str) -> Webhook:
            await lock_player(connection, caller.player)
            if not await keep_token(connection, caller.token_id):
                raise unknown_token()
            if app is not None:
                await _check_app(connection, caller, app)
            if await store.count_of(connection, caller.player) >= MAX_WEBHOOKS:
                detail = f"A player may have {MAX_WEBHOOKS} webhooks: delete one first."
                raise TooMany("too_many_webhooks", detail, retry_after_s=60)
            wanted = [event for event in ALL_EVENTS if event in events]
            return await store.add(connection, caller, url, wanted, _secret(minted), app)

        key, derive = only_for(caller.token_id, idempotency_key), from_token(own_token)
        minted, new = await mint(self._database, "", key, derive, Webhook, add)
        self.announcer.webhook_added.set()
        return IssuedWebhook(**asdict(new), secret=_secret(minted))

    async def listed(self, caller: Caller) -> list[Webhook]:
        return await store.visible_to(self._database, caller)

    async def delete(self, caller: Caller, webhook: str) -> None:
        await self._require(caller, webhook)
        await store.remove(self._database, webhook)

    async def attempts(self, caller: Caller, webhook: str) -> list[WebhookAttempt]:
        await self._require(caller, webhook)
        return await store.attempts(self._database, webhook)

    async def test(self, caller: Caller, webhook: str) -> WebhookMessage:
        """A test that is still waiting stands for this one too, so tests cannot pile up."""
        if caller.banned:
            raise banned()
        await self._require(caller, webhook)
        if waiting := await store.waiting_test(self._database, webhook):
            return msgspec.json.decode(waiting, type=WebhookMessage)
        told = WebhookMessage("test", instant(now()), WebhookData(player=caller.player))
        body = msgspec.json.encode(told)
        message = store.Message(f"msg_{new_id()}", webhook, caller.player, "test", body)
        await store.enqueue(self._database, [message])
        self.sender.wake.set()
        return told

    async def _require(self, caller: Caller, webhook: str) -> None:
        if all(each.id != webhook for each in await self.listed(caller)):
            raise NotFound("This token has no webhook with that id.")


async def _check_app(connection: Connection, caller: Caller, app_id: str) -> None:
    if not caller.may("account"):
        raise Forbidden("insufficient_scope", "An app's webhook needs the scope `account`.")
    app = await usable_app(connection, app_id)
    if app is None or app.owner != caller.player:
        raise NotFound("You have no app with that id.")
    if await store.app_has_one(connection, app_id):
        raise NotNow("webhook_exists", "That app has its webhook already: delete that one first.")


def _secret(minted: str) -> str:
    """Standard Webhooks spells a key in base64's first alphabet, with its padding."""
    return SECRET_PREFIX + base64.b64encode(base64.urlsafe_b64decode(minted + "==")).decode()
