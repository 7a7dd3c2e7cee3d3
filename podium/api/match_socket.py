"""A match's stream over a WebSocket, with actions coming the other way."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from litestar.exceptions import WebSocketDisconnect
from litestar.types import Receive, Send

from podium.api.access import Visitor
from podium.api.problems import Problem, problem_for
from podium.api.replies import encode_json
from podium.services.push.listeners import FAILOVER, Listeners
from podium.services.push.watching import Push
from podium.services.refusals import Unavailable
from podium.services.runtime.background import run_until

# An `Answer` takes a client's message, and returns the event and data that answer it.
Answer = Callable[[bytes], Awaitable[Push]]

_MATCH_OVER = 1000
_CONNECT_AGAIN = 1012
# A socket that is refused closes with this plus the problem's status.
_REFUSED = 4000
# A reader that takes nothing for this long is dropped; it can resume where it was.
_STALL_SECONDS = 20
_GOODBYE_SECONDS = 1


class MatchSocket:
    """Answers one message at a time, and reads the next only once the answer has gone out."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        # This lock is held from an action to its reply, so that a match's last update comes last.
        self._turn = asyncio.Lock()
        self._over = False

    async def accept(self) -> None:
        await self._receive()
        await self._emit({"type": "websocket.accept"})

    async def serve(
        self, listeners: Listeners, visitor: Visitor, pushes: AsyncGenerator[Push], answer: Answer
    ) -> None:
        ended, failovers = asyncio.Event(), listeners.failovers
        async with listeners.hold(visitor.caller, visitor.address, ended.set):
            outcomes = await run_until(ended, self._pump(listeners, pushes), self._hear(answer))
        if failovers != listeners.failovers:
            with contextlib.suppress(OSError):
                await self._push(Push(*FAILOVER))
            await self.close(_CONNECT_AGAIN)
            return
        for outcome in outcomes:
            if isinstance(outcome, Exception) and not isinstance(outcome, OSError):
                await self.refuse(problem_for(outcome))
                return
        await self.close(_MATCH_OVER if self._over else _CONNECT_AGAIN)

    async def refuse(self, problem: Problem) -> None:
        """A browser cannot read the reply to a failed handshake, so this comes after one."""
        with contextlib.suppress(OSError):
            await self._push(Push("problem", encode_json(problem)))
        await self.close(_REFUSED + problem.status, problem.code)

    async def close(self, code: int = _MATCH_OVER, reason: str = "") -> None:
        with contextlib.suppress(OSError):
            closing = {"type": "websocket.close", "code": code, "reason": reason}
            await self._emit(closing, _GOODBYE_SECONDS)

    async def _pump(self, listeners: Listeners, pushes: AsyncGenerator[Push]) -> None:
        try:
            async with contextlib.aclosing(pushes):
                async for push in pushes:
                    async with self._turn:
                        await self._push(push)
                        self._over = push.last
        except Unavailable:
            await listeners.outlast_outage()
            raise

    async def _hear(self, answer: Answer) -> None:
        while True:
            message: Any = await self._receive()
            async with self._turn:
                if self._over or message["type"] != "websocket.receive":
                    return
                await self._push(await answer(message.get("bytes") or _utf8(message.get("text"))))
            # Answering a flood never has to wait, so this gives other requests their turn.
            await asyncio.sleep(0)

    async def _push(self, push: Push) -> None:
        text = f'{{"event":"{push.event}",{push.data[1:].decode()}'
        await self._emit({"type": "websocket.send", "text": text})

    async def _emit(self, message: Any, seconds: float = _STALL_SECONDS) -> None:
        """Raises `OSError` once the client has left or stopped reading."""
        try:
            async with asyncio.timeout(seconds):
                await self._send(message)
        except (RuntimeError, WebSocketDisconnect) as error:
            # The client has gone, or the server has closed it, say for a message that was too big.
            raise ConnectionError from error


def _utf8(text: str | None) -> bytes:
    return (text or "").encode()
