"""A long reply of one JSON value a line, made only as fast as the client reads it."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from litestar.types import Receive, Scope, Send

from podium.api.access import Visitor
from podium.api.problems import problem_for, problem_reply
from podium.api.replies import Reply, encode_json, send_chunk
from podium.domain.refusals import Refusal
from podium.services.push.listeners import Listeners
from podium.services.refusals import Unavailable
from podium.services.runtime.background import run_until

NDJSON = "application/x-ndjson"

_STALL_SECONDS = 60
_GOODBYE_SECONDS = 0.2


class JsonLines(Reply):
    """A reply that is cut short ends with a problem, and without HTTP's own last chunk."""

    def __init__(
        self, listeners: Listeners, visitor: Visitor, values: AsyncGenerator[object]
    ) -> None:
        super().__init__(media_type=NDJSON, headers={"x-accel-buffering": "no"})
        self._listeners = listeners
        self._visitor = visitor
        self._values = values

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = self._visitor
        ended = asyncio.Event()
        try:
            async with self._listeners.hold(visitor.caller, visitor.address, ended.set):
                await self.start(send)
                if scope.get("method") == "HEAD":
                    await send_chunk(send, b"", more=False)
                else:
                    await self._serve(receive, send, ended)
        except Refusal as refusal:
            await problem_reply(problem_for(refusal))(scope, receive, send)

    async def _serve(self, receive: Receive, send: Send, ended: asyncio.Event) -> None:
        outcome, _ = await run_until(ended, self._pump(send), _until_client_leaves(receive))
        error = _cut_short() if isinstance(outcome, asyncio.CancelledError) else outcome
        if isinstance(error, Exception):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await send_chunk(send, encode_json(problem_for(error)) + b"\n")

    async def _pump(self, send: Send) -> Exception | None:
        """Returns what kept it from the end, if anything did."""
        try:
            async with contextlib.aclosing(self._values) as values:
                async for value in values:
                    async with asyncio.timeout(_STALL_SECONDS):
                        await send_chunk(send, encode_json(value) + b"\n")
            async with asyncio.timeout(_STALL_SECONDS):
                await send_chunk(send, b"", more=False)
        except TimeoutError:
            return _cut_short()
        except Exception as error:
            return error
        return None


async def _until_client_leaves(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _cut_short() -> Unavailable:
    return Unavailable("cut_short", "This reply was ended before its last line: ask again.")
