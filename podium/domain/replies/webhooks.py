"""Webhooks and their messages, and the list of what waits for a player."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from podium.domain.matches.commands import Result
from podium.domain.records import Record
from podium.domain.shapes import Instant

WebhookEvent = Literal["turn", "challenge", "result", "championship"]
MessageType = Literal["turn", "challenge", "result", "championship", "test"]


class Webhook(Record, frozen=True):
    """An address that is told of `events`, for as long as the token that made it is good.

    One with an `app` is told for every player who has allowed that app, and lasts as it does.
    """

    id: str
    url: str
    events: list[WebhookEvent]
    created_at: datetime
    app: str | None


class IssuedWebhook(Webhook, frozen=True):
    """A new webhook. `secret` signs its messages, and no list will show it."""

    secret: str


class WebhookAttempt(Record, frozen=True):
    """One try at delivering a message. It was delivered if `error` is null."""

    message: Annotated[str, Meta(description="The message's `webhook-id`.")]
    type: MessageType
    at: datetime
    status: Annotated[int | None, Meta(description="The receiver's HTTP status, if it answered.")]
    error: str | None
    retry_at: Annotated[datetime | None, Meta(description="Null if there is no further try.")]


class WebhookData(Record, frozen=True, kw_only=True):
    """Whom a message is for, and what it is about. `seq` and `position` are of its entry."""

    player: str
    game: str | UnsetType = UNSET
    match: str | UnsetType = UNSET
    championship: str | UnsetType = UNSET
    seq: int | UnsetType = UNSET
    position: int | UnsetType = UNSET
    seat: int | UnsetType = UNSET
    deadline: Annotated[Instant | None, Meta(description="Of a `turn`.")] | UnsetType = UNSET
    challenger: Annotated[str, Meta(description="Who made a `challenge`.")] | UnsetType = UNSET
    result: Result | UnsetType = UNSET
    events: (
        Annotated[list[str], Meta(description="The types of a championship's new events.")]
        | UnsetType
    ) = UNSET


class WebhookMessage(Record, frozen=True):
    """The body that a webhook's address is sent. `timestamp` is when the thing happened."""

    type: MessageType
    timestamp: Instant
    data: WebhookData


class WaitingTurn(Record, frozen=True):
    """A move to make, or an invitation to answer. It names a `match` or a `championship`."""

    type: Literal["turn", "challenge", "championship"]
    game: str
    match: str | None
    championship: str | None
    since: Instant
    deadline: Annotated[
        Instant | None, Meta(description="When the clock runs out or the invitation lapses.")
    ]
