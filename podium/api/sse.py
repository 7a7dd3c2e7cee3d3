"""Server-Sent Events."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from litestar.types import Receive, Scope, Send

from podium.api.access import Visitor
from podium.api.problems import problem_for, problem_reply
from podium.api.replies import Reply, send_chunk
from podium.domain.refusals import Refusal
from podium.services.push.listeners import FAILOVER, Listeners
from podium.services.refusals import Unavailable
from podium.services.runtime.background import run_until
from podium.services.runtime.logs import log

EVENT_STREAM = "text/event-stream"

_HEARTBEAT_SECONDS = 10
# A reader that takes nothing for this long is dropped; it can resume where it was.
_STALL_SECONDS = 20
_GOODBYE_SECONDS = 0.2


def message(event: str, data: bytes, message_id: int | None = None) -> bytes:
    """`data` is one line of JSON."""
    start = b"" if message_id is None else b"id: %d\n" % message_id
    return b"%bevent: %b\ndata: %b\n\n" % (start, event.encode(), data)


class EventStream(Reply):
    """Sends `messages` until they end, the client leaves, or the node ends the stream."""

    def __init__(
        self, listeners: Listeners, visitor: Visitor, messages: AsyncGenerator[bytes]
    ) -> None:
        headers = {"cache-control": "no-store, no-transform", "x-accel-buffering": "no"}
        super().__init__(media_type=f"{EVENT_STREAM}; charset=utf-8", headers=headers)
        self._listeners = listeners
        self._visitor = visitor
        self._messages = messages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = self._visitor
        ended = asyncio.Event()
        try:
            async with self._listeners.hold(visitor.caller, visitor.address, ended.set):
                await self.start(send)
                await self._serve(receive, send, ended)
        except Refusal as refusal:
            await problem_reply(problem_for(refusal))(scope, receive, send)

    async def _serve(self, receive: Receive, send: Send, ended: asyncio.Event) -> None:
        failovers = self._listeners.failovers
        for outcome in await run_until(ended, self._pump(send), _attend(receive, send)):
            if isinstance(outcome, Refusal):
                log.info("stream.ended_early", code=outcome.code)
            elif isinstance(outcome, Exception):
                log.error("stream.failed", exc_info=outcome)
        goodbye = b"" if failovers == self._listeners.failovers else message(*FAILOVER)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await send_chunk(send, goodbye, more=False)

    async def _pump(self, send: Send) -> None:
        try:
            async with contextlib.aclosing(self._messages) as messages:
                async for chunk in messages:
                    await send_chunk(send, chunk)
        except Unavailable:
            await self._listeners.outlast_outage()
            raise


async def _attend(receive: Receive, send: Send) -> None:
    """Sends heartbeats, and returns once the client has left or stopped reading."""
    while True:
        try:
            async with asyncio.timeout(_HEARTBEAT_SECONDS):
                while (await receive())["type"] != "http.disconnect":
                    pass
            return
        except TimeoutError:
            pass
        try:
            async with asyncio.timeout(_STALL_SECONDS):
                await send_chunk(send, b": heartbeat\n\n")
        except TimeoutError:
            return
