"""Being told without a stream: webhooks, and the list of what waits."""

from typing import Annotated

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta

from podium.api.access import Needs
from podium.api.parsing import authorization_in, bearer_token
from podium.api.requests import ApiRequest, Part
from podium.domain.records import Record
from podium.domain.replies.webhooks import (
    IssuedWebhook,
    WaitingTurn,
    Webhook,
    WebhookAttempt,
    WebhookEvent,
    WebhookMessage,
)
from podium.domain.shapes import Page
from podium.services.turns import Turns
from podium.services.webhooks.webhooks import ALL_EVENTS, Webhooks

WEBHOOK = "/v1/me/webhooks/{webhook_id:str}"
MAY_BE_TOLD = Needs("notify", even_if_banned=True)


class NewWebhook(Record, frozen=True):
    """`url` gets a signed POST for each of `events` that concerns you.

    With the id of an `app` of yours, it is told instead for every player who has allowed that app
    `notify` or `read`. That needs the scope `account`.
    """

    url: Annotated[str, Meta(max_length=2000)]
    events: Annotated[tuple[WebhookEvent, ...], Meta(min_length=1, max_length=16)] = ALL_EVENTS
    app: Annotated[str, Meta(max_length=64)] | None = None


@get("/v1/me/turns", guards=[Needs("notify")])
async def list_turns(request: ApiRequest, turns: Part[Turns]) -> Page[WaitingTurn]:
    """Your moves to make and invitations to answer, the soonest deadline first, in one page."""
    return Page(await turns.of_player(request.player))


@post("/v1/me/webhooks", guards=[MAY_BE_TOLD], also=[404, 409])
async def create_webhook(
    request: ApiRequest, data: JSONBody[NewWebhook], webhooks: Part[Webhooks]
) -> IssuedWebhook:
    """Have an address told of your turns, challenges, results and championships.

    Each body is a `WebhookMessage`, signed as Standard Webhooks says with the `secret`, which is
    shown this once. The webhook ends when this token is revoked, unless it is an app's.
    """
    own_token = bearer_token(authorization_in(request.headers))
    return await webhooks.create(
        request.caller, own_token, data.url, data.events, data.app, request.idempotency_key
    )


@get("/v1/me/webhooks", guards=[MAY_BE_TOLD])
async def list_webhooks(request: ApiRequest, webhooks: Part[Webhooks]) -> Page[Webhook]:
    """This token's webhooks, oldest first. With the scope `account`, all of yours."""
    return Page(await webhooks.listed(request.caller))


@delete(WEBHOOK, guards=[MAY_BE_TOLD])
async def delete_webhook(
    request: ApiRequest, webhook_id: FromPath[str], webhooks: Part[Webhooks]
) -> None:
    """Delete a webhook, with whatever it has yet to be sent."""
    await webhooks.delete(request.caller, webhook_id)


@post(f"{WEBHOOK}/test", guards=[MAY_BE_TOLD], status_code=200)
async def test_webhook(
    request: ApiRequest, webhook_id: FromPath[str], webhooks: Part[Webhooks]
) -> WebhookMessage:
    """Queue a message of the type `test`. It is tried once, and the attempts show how it went."""
    return await webhooks.test(request.caller, webhook_id)


@get(f"{WEBHOOK}/attempts", guards=[MAY_BE_TOLD])
async def list_webhook_attempts(
    request: ApiRequest, webhook_id: FromPath[str], webhooks: Part[Webhooks]
) -> Page[WebhookAttempt]:
    """A webhook's last 20 attempts, newest first."""
    return Page(await webhooks.attempts(request.caller, webhook_id))


router = Router(
    "/",
    tags=["streams"],
    route_handlers=[
        list_turns,
        create_webhook,
        list_webhooks,
        delete_webhook,
        test_webhook,
        list_webhook_attempts,
    ],
)
