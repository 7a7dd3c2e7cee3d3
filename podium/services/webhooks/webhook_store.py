"""The tables of webhooks, of their undelivered messages, and of their last attempts."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from podium.domain.replies.webhooks import MessageType, Webhook, WebhookAttempt, WebhookEvent
from podium.projections.projection import Connection
from podium.services.accounts.bans import is_banned
from podium.services.accounts.tokens import NOTIFIED_APPS, Caller
from podium.services.clock import new_id
from podium.services.storage.ledger import LAST_POSITION, Source

KEPT_ATTEMPTS = 20

# Each webhook, with each player whose news it may be told. A pair can come up more than once.
_AUDIENCE = (
    "select id as webhook, player from webhooks where app is null union all"
    f" select id, allowed.player from webhooks join ({NOTIFIED_APPS}) allowed using (app)"
)
# This is asked when a message is made and again when it is sent, so a ban stops both.
_TOLD = (
    f"select a.webhook, a.player from ({_AUDIENCE}) a join webhooks hook on hook.id = a.webhook"
    f" where not {is_banned('a.player')} and not {is_banned('hook.player')}"
)
# A test is about the webhook's owner, who may never have allowed their own app. With `exists`
# after `or`, Postgres would read every app's whole audience, and not one player's tokens.
_WANTED = (
    f"(m.type = 'test' or (select true from ({_TOLD}) t"
    " where (t.webhook, t.player) = (m.webhook, m.player) limit 1) is not null)"
)
_DUE = f"select id from webhook_messages m where webhook = w.id and due_at <= now() and {_WANTED}"
_SHOWN = "id, url, events, created_at, app"
# A URL can be a secret, so only a token with the scope `account` sees those of other tokens.
_MINE = "player = $1 and (token = $2 or $3)"


class Subscription(NamedTuple):
    webhook: str
    player: str
    events: Collection[WebhookEvent]
    since: int


class Message(NamedTuple):
    id: str
    webhook: str
    player: str
    type: MessageType
    body: bytes


class Claimed(NamedTuple):
    id: str
    webhook: str
    type: MessageType
    body: bytes
    failures: int
    url: str
    secret: str


def _mine(caller: Caller) -> tuple[str, str, bool]:
    return caller.player, caller.token_id, "account" in caller.scopes


async def add(
    connection: Connection,
    caller: Caller,
    url: str,
    events: Sequence[WebhookEvent],
    secret: str,
    app: str | None,
) -> Webhook:
    [row] = await connection.fetch(
        "insert into webhooks (id, player, token, url, events, secret, app, since)"
        f" values ($1, $2, $3, $4, $5, $6, $7, {LAST_POSITION}) returning {_SHOWN}",
        new_id(),
        caller.player,
        None if app else caller.token_id,
        url,
        events,
        secret,
        app,
    )
    return Webhook(*row)


async def count_of(connection: Connection, player: str) -> int:
    return int(await connection.fetchval("select count(*) from webhooks where player = $1", player))


async def app_has_one(connection: Connection, app: str) -> bool:
    return bool(await connection.fetch("select from webhooks where app = $1", app))


async def visible_to(source: Source, caller: Caller) -> list[Webhook]:
    query = f"select {_SHOWN} from webhooks where {_MINE} order by id"
    return [Webhook(*row) for row in await source.fetch(query, *_mine(caller))]


async def forget_messages_about(source: Source, player: str) -> None:
    """Those that wait for an app's webhook would show that the player had allowed that app."""
    await source.fetch("delete from webhook_messages where player = $1", player)


async def remove(source: Source, webhook: str) -> None:
    await source.fetch("delete from webhooks where id = $1", webhook)


async def earliest(source: Source) -> int | None:
    """No webhook is told of any entry up to this position. It is None if there is no webhook."""
    [row] = await source.fetch("select min(since) from webhooks")
    position: int | None = row[0]
    return position


async def subscriptions(source: Source, players: Collection[str]) -> list[Subscription]:
    rows = await source.fetch(
        f"select distinct t.webhook, t.player, w.events, w.since from ({_TOLD}) t"
        " join webhooks w on w.id = t.webhook where t.player = any ($1)",
        list(players),
    )
    return [Subscription(*row) for row in rows]


async def enqueue(source: Source, messages: Sequence[Message]) -> None:
    """It passes over a message that is waiting already, or whose webhook has just gone."""
    if messages:
        await source.fetch(
            "insert into webhook_messages select * from"
            " unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bytea[]) n (id, webhook)"
            " where exists (select from webhooks where id = n.webhook for key share)"
            " on conflict do nothing",
            *zip(*messages, strict=True),
        )


async def waiting_test(source: Source, webhook: str) -> bytes | None:
    query = "select body from webhook_messages where webhook = $1 and type = 'test'"
    return next((row[0] for row in await source.fetch(query, webhook)), None)


async def any_due(source: Source) -> bool:
    return bool(await source.fetch("select from webhook_messages where due_at <= now() limit 1"))


async def claim(
    source: Source,
    *,
    troubled: bool,
    busy: Collection[str],
    webhooks: int,
    each: int,
    lease: timedelta,
) -> list[Claimed]:
    """The oldest due messages of the webhooks that have waited longest for an attempt."""
    rows = await source.fetch(
        "update webhook_messages claimed set due_at = now() + $5 from webhooks target"
        " where target.id = claimed.webhook and claimed.id = any (array("
        "  select due.id from ("
        "   select id from webhooks w where troubled = $1 and id <> all ($2)"
        "   and id in (select webhook from webhook_messages where due_at <= now())"
        f"  and exists ({_DUE}) order by tried_at limit $3"
        f" ) w, lateral ({_DUE} order by due_at limit $4 for update of m skip locked) due"
        " )) returning claimed.id, webhook, type, body, failures, url, secret",
        troubled,
        list(busy),
        webhooks,
        each,
        lease,
    )
    return [Claimed(*row) for row in rows]


async def record(
    connection: Connection, webhook: str, attempt: WebhookAttempt, *, troubled: bool
) -> None:
    """It belongs in a transaction."""
    query = "update webhooks set troubled = $2, tried_at = now() where id = $1 returning true"
    if not await connection.fetchval(query, webhook, troubled):
        return
    await _settle(connection, attempt.message, attempt.retry_at)
    await connection.execute(
        "with old as (delete from webhook_attempts where webhook = $1 and number in ("
        "  select number from webhook_attempts where webhook = $1 order by 1 desc offset $3))"
        " insert into webhook_attempts (webhook, attempt) values ($1, $2)",
        webhook,
        msgspec.json.encode(attempt).decode(),
        KEPT_ATTEMPTS - 1,
    )


async def _settle(connection: Connection, message: str, retry_at: datetime | None) -> None:
    if retry_at is None:
        await connection.execute("delete from webhook_messages where id = $1", message)
    else:
        query = "update webhook_messages set due_at = $2, failures = failures + 1 where id = $1"
        await connection.execute(query, message, retry_at)


async def attempts(source: Source, webhook: str) -> list[WebhookAttempt]:
    query = "select attempt from webhook_attempts where webhook = $1 order by number desc"
    rows = await source.fetch(query, webhook)
    return [msgspec.json.decode(row[0], type=WebhookAttempt) for row in rows]


async def drop_hopeless(source: Source, *, older_than: timedelta, beyond: int) -> None:
    """Those that are too old, have lost their audience, or are behind too many newer ones."""
    await source.fetch(
        "delete from webhook_messages where id in (select id from ("
        "  select id, webhook, player, type, created_at,"
        "  row_number() over (partition by webhook order by created_at desc) as place"
        "  from webhook_messages) m"
        f" where place > $2 or created_at < now() - $1::interval or not {_WANTED})",
        older_than,
        beyond,
    )
