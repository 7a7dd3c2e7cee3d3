"""Limits on what one connection can cost. uvicorn by itself sets none of these.

This module and `declined_upgrades.py` extend uvicorn's private protocol class, which is why
pyproject.toml pins uvicorn to one minor version.
"""

import asyncio
import socket
import sys
from http import HTTPStatus

from msgspec import UNSET, UnsetType
from uvicorn._types import ASGI3Application
from uvicorn.protocols.http.httptools_impl import RequestResponseCycle

from podium.api.declined_upgrades import UpgradeDecliningHttp
from podium.api.problems import Problem, problem_reply

GRACE_SECONDS = 1
REQUEST_SECONDS = 10
UNREAD_SECONDS = 60
MAX_HEAD_BYTES = 64 * 1024
MAX_PIPELINED = 16
_UNSENT_BYTES = 128 * 1024
# A reply waits once this much of it is in our own memory because the kernel will take no more.
_BUFFERED_BYTES = 2 * 1024
# A Python built against old headers, as conda's is, lacks this name though the kernel has it.
_LINUX_OPTIONS = {"TCP_NOTSENT_LOWAT": 25} if sys.platform == "linux" else {}


def limit_unread_data(listener: socket.socket, seconds: float = UNREAD_SECONDS) -> None:
    """Has the kernel queue little for a client that does not read, and in the end drop it.

    Closing is not enough: a close waits for the client to take what was already written.
    """
    options = {"TCP_NOTSENT_LOWAT": _UNSENT_BYTES, "TCP_USER_TIMEOUT": round(seconds * 1000)}
    for name, value in options.items():
        if option := getattr(socket, name, _LINUX_OPTIONS.get(name)):
            listener.setsockopt(socket.IPPROTO_TCP, option, value)


class BoundedHttp(UpgradeDecliningHttp):
    """A request must arrive whole in a few seconds, with a short head, behind few others."""

    request_seconds: float = REQUEST_SECONDS

    _deadline: asyncio.TimerHandle | None = None
    _answering: RequestResponseCycle | None = None
    _receiving = False
    _head_bytes = 0
    # A connection goes deaf, and ignores what else arrives, after a refusal or once too many
    # requests are queued on it. Its last reply then closes it.
    _deaf = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(high=_BUFFERED_BYTES)
        self._start_deadline(self.request_seconds)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_deadline()
        self._stop_answering()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._deaf:
            return
        self._head_bytes += len(data)
        super().data_received(data)
        if self._deaf or self.transport.is_closing() or self not in self.connections:
            self._stop_deadline()
        elif self._head_bytes > MAX_HEAD_BYTES:
            self._refuse_head()
        elif self._receiving:
            self._start_deadline(self.request_seconds)
        elif self.cycle is None or self.cycle.response_complete:
            # Any byte, even a blank line, cancels uvicorn's own limit on idle connections.
            self._start_deadline(self.timeout_keep_alive)

    def on_message_begin(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED:
            self._deaf, self.cycle.keep_alive = True, False
        self._receiving = True
        self._stop_deadline()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        # `_head_bytes` can include the start of a body, so a head that seems long is measured.
        if not self._deaf and self._head_bytes > MAX_HEAD_BYTES < self._head_size():
            self._refuse_head()
        if not self._deaf:
            self._head_bytes = 0
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._deaf:
            self._head_bytes = 0
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._deaf:
            self._receiving = False
            self._stop_deadline()
            super().on_message_complete()

    def handle_websocket_upgrade(self) -> None:
        if self._deaf:
            return
        if self._answering and not self._answering.response_complete:
            # The reply under way would never learn that it had lost its connection.
            self.transport.close()
        else:
            super().handle_websocket_upgrade()

    def shutdown(self) -> None:
        """A request that outlasts GRACE_SECONDS gets a 503, where uvicorn would answer 500."""
        super().shutdown()
        self.loop.call_later(GRACE_SECONDS, self._refuse_unfinished)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def _head_size(self) -> int:
        return len(self.url) + sum(len(name) + len(value) for name, value in self.headers)

    def _refuse_head(self) -> None:
        detail = f"A request's line and headers may be at most {MAX_HEAD_BYTES} bytes."
        self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "too_large", detail)

    def _refuse_unfinished(self) -> None:
        detail = "This node is stopping: try again."
        self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "shutting_down", detail, retry_after_s=1)

    def _start_deadline(self, seconds: float) -> None:
        if self._deadline is None:
            self._deadline = self.loop.call_later(seconds, self._too_slow)

    def _stop_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _too_slow(self) -> None:
        if self._receiving:
            detail = f"A request must arrive whole within {self.request_seconds:g} seconds."
            self._refuse(HTTPStatus.REQUEST_TIMEOUT, "too_slow", detail)
        else:
            self.transport.close()

    def _refuse(
        self, status: HTTPStatus, code: str, detail: str, retry_after_s: int | UnsetType = UNSET
    ) -> None:
        answering = self._answering
        mid_reply = answering and answering.response_started and not answering.response_complete
        if not (mid_reply or self.transport.is_closing()):
            problem = Problem(
                type="about:blank",
                title=status.phrase,
                status=status.value,
                code=code,
                detail=detail,
                retry_after_s=retry_after_s,
            )
            self.transport.write(_last_reply(problem))
        self._deaf = True
        self._stop_answering()
        self.transport.close()

    def _stop_answering(self) -> None:
        """Tells the running request that its client has gone. uvicorn tells only the newest."""
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()


def _last_reply(problem: Problem) -> bytes:
    reply = problem_reply(problem)
    closing = {"content-length": str(len(reply.body)), "connection": "close"}
    headers = reply.headers | closing | {"access-control-allow-origin": "*"}
    lines = [f"HTTP/1.1 {problem.status} {problem.title}", *map(": ".join, headers.items()), "", ""]
    return "\r\n".join(lines).encode() + reply.body
