"""Delivers the waiting messages. Nodes share them, each claiming some under a lease."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from podium.domain.replies.webhooks import WebhookAttempt
from podium.services.clock import now
from podium.services.refusals import Unavailable
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.webhooks import webhook_store as store
from podium.services.webhooks.calling import PATIENCE_SECONDS, Courier, signed_headers
from podium.services.webhooks.networks import Networks
from podium.services.webhooks.webhook_store import Claimed

# These are the pauses after each failure. Together they are a little over a day.
RETRY_SECONDS = (2, 10, 60, 300, 1800, 3600, 7200, 14400, 28800, 32400)
MAX_WAITING = 10_000
_MAX_AGE = timedelta(days=2)
_LEASE = timedelta(seconds=2 * PATIENCE_SECONDS)
_SLOW_SECONDS = 2
_POLL_SECONDS = 1
_TIDY_SECONDS = 60
# This pause lets finished attempts gather, and bounds the share of a worker that sending takes.
_REST_SECONDS = 0.05


class _Lane(NamedTuple):
    troubled: bool
    webhooks: int
    messages_each: int


# A receiver that fails or dawdles moves to the second lane, where it holds up only its like.
_LANES = (_Lane(False, webhooks=32, messages_each=4), _Lane(True, webhooks=32, messages_each=1))


class Sender:
    def __init__(self, database: Database, networks: Networks) -> None:
        self._database = database
        self._couriers = {
            lane: Courier(networks, lane.webhooks * lane.messages_each) for lane in _LANES
        }
        self._busy: dict[str, tuple[_Lane, asyncio.Task[None]]] = {}
        # Outcomes are stored one at a time, so that a burst leaves the connections to play.
        self._recording = asyncio.Lock()
        self.wake = asyncio.Event()

    async def run(self) -> None:
        try:
            await repeat("webhook messages", self._claim, _POLL_SECONDS, self.wake)
        finally:
            for _, task in self._busy.values():
                task.cancel()

    async def tidy(self) -> None:
        async def step() -> None:
            await store.drop_hopeless(self._database, older_than=_MAX_AGE, beyond=MAX_WAITING)

        await repeat("old webhook messages", step, _TIDY_SECONDS)

    async def _claim(self) -> None:
        if not await store.any_due(self._database):
            return
        for lane in _LANES:
            claimed = await store.claim(
                self._database,
                troubled=lane.troubled,
                busy=self._busy,
                webhooks=lane.webhooks - sum(taken == lane for taken, _ in self._busy.values()),
                each=lane.messages_each,
                lease=_LEASE,
            )
            by_webhook = defaultdict[str, list[Claimed]](list)
            for message in claimed:
                by_webhook[message.webhook].append(message)
            for webhook, messages in by_webhook.items():
                self._busy[webhook] = lane, asyncio.create_task(self._send_all(lane, messages))
        await asyncio.sleep(_REST_SECONDS)

    async def _send_all(self, lane: _Lane, messages: Sequence[Claimed]) -> None:
        """A message whose outcome is not stored comes round again when its lease ends."""
        try:
            sendings = (self._send(self._couriers[lane], message) for message in messages)
            for error in await asyncio.gather(*sendings, return_exceptions=True):
                if error and not isinstance(error, Unavailable):
                    log.error("webhook.failed", webhook=messages[0].webhook, exc_info=error)
        finally:
            del self._busy[messages[0].webhook]
            self.wake.set()

    async def _send(self, courier: Courier, message: Claimed) -> None:
        at, started = now(), time.monotonic()
        headers = signed_headers(message.secret, message.id, message.body)
        status, error = await courier.post(message.url, headers, message.body)
        troubled = error is not None or time.monotonic() - started > _SLOW_SECONDS
        retry_at = None
        if error and message.type != "test" and message.failures < len(RETRY_SECONDS):
            retry_at = now() + timedelta(seconds=RETRY_SECONDS[message.failures])
        attempt = WebhookAttempt(message.id, message.type, at, status, error, retry_at)
        async with self._recording, self._database.transaction() as connection:
            await store.record(connection, message.webhook, attempt, troubled=troubled)
