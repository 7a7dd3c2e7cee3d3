"""A long reply of one JSON value a line. It counts as one of its caller's open streams."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from typing import Any

from litestar import Request
from litestar.types import Receive, Scope, Send

from podium.api.access import Visitor
from podium.api.long_replies import LongReply
from podium.api.problems import problem_for, problem_reply
from podium.api.replies import encode_json
from podium.domain.refusals import Refusal
from podium.services.push.listeners import Listeners
from podium.services.runtime.pace import Pace

NDJSON = "application/x-ndjson"

_GOODBYE_SECONDS = 0.2


class JsonLines(LongReply):
    """A reply that is cut short ends with a problem, on a line of its own."""

    def __init__(
        self,
        request: Request[Visitor, Any, Any],
        pace: Pace,
        listeners: Listeners,
        pieces: AsyncGenerator[bytes],
    ) -> None:
        super().__init__(request, pace, pieces, NDJSON, {"x-accel-buffering": "no"})
        self._listeners = listeners

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = self._visitor
        ended = asyncio.Event()
        try:
            async with self._listeners.hold(visitor.caller, visitor.address, ended.set):
                await self._serve(scope, receive, send, ended)
        except Refusal as refusal:
            await problem_reply(problem_for(refusal))(scope, receive, send)

    async def _break_off(self, send: Send, error: Exception) -> None:
        new_line = b"" if self._last_byte in (b"", b"\n") else b"\n"
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await self._send(send, new_line + encode_json(problem_for(error)) + b"\n")
