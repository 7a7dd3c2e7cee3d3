"""Requests that are safe to repeat, lists that turn their own pages, and streams that resume."""

import secrets
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

import httpx
import msgspec
from httpx_sse import EventSource, ServerSentEvent, SSEError

from podium.client.decoding import parsed, typed
from podium.client.errors import BadReply, Refused, Unreachable
from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.files import parse_json
from podium.domain.shapes import Page

T = TypeVar("T")
Fields = Mapping[str, Any]

# A stream has a heartbeat every 10 seconds, so a silence this long means a dead connection.
_SILENCE_SECONDS = 30.0
_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 10.0
_PASSING_STATUSES = (408, 502, 503, 504)
_PASSING_CODES = ("rate_limited", "too_many_streams")


class Connection:
    """Paths are relative to `/v1`. A parameter or field whose value is None is left out."""

    def __init__(self, url: str, patience: float) -> None:
        self.url = _server_in(url)
        self.token: str | None = None
        self._patience = patience
        self._has_answered = False
        # A command that was sent before this last moved may have been lost.
        self.failovers = 0
        # httpx would unpack a compressed body with no limit, so we ask for a plain one.
        headers = {"User-Agent": "podium", "Accept-Encoding": "identity"}
        self._http = httpx.Client(headers=headers, timeout=_SILENCE_SECONDS)

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, shape: type[T], **params: Any) -> T:
        return typed(parsed(self.send("GET", path, params=params)), shape)

    def post(self, path: str, shape: type[T], **fields: Any) -> T:
        return typed(parsed(self.send("POST", path, body=_given(fields))), shape)

    def pages(self, path: str, shape: type[T], **params: Any) -> Iterator[T]:
        generic: Any = Page
        cursor = None
        while True:
            page = self.get(path, generic[shape], **params, cursor=cursor)
            yield from page.items
            if (cursor := page.next) is None:
                return

    def send(
        self, method: str, path: str, *, params: Fields | None = None, body: Fields | None = None
    ) -> bytes:
        """Every attempt has the same bytes and the same key, so the command is stored once."""
        headers = {"Idempotency-Key": secrets.token_hex(16)} if method == "POST" else {}
        request = self._request(method, path, params or {}, headers, body)
        return self._persist(lambda: _whole_body(self._open(request)))

    def post_form(self, url: str, shape: type[T], **fields: str) -> T:
        """This is tried only once, since OAuth takes a repeated code for a stolen one."""
        request = self._http.build_request("POST", url, data=fields)
        try:
            return typed(parsed(_whole_body(self._open(request))), shape)
        except httpx.TransportError as error:
            raise Unreachable(f"No reply from {self.url}: {error!r:.200}") from error

    def stream(
        self, path: str, after_failover: Callable[[], int | None] = lambda: None, **params: Any
    ) -> Generator[ServerSentEvent]:
        """It resumes after its last message whenever it is cut, until the server has no more.

        A failover can give the last ids to other entries, so then it asks what `after` is to be.
        """
        while (yield from self._until_failover(path, params)):
            self.failovers += 1
            time.sleep(_spread(_FIRST_PAUSE_SECONDS))
            params["after"] = after_failover()

    def _until_failover(self, path: str, params: Fields) -> Generator[ServerSentEvent, None, bool]:
        """It is false if the server had no more to send."""
        resume: dict[str, str] = {}
        while True:
            request = self._request("GET", path, params, resume)
            try:
                response = self._persist(partial(self._open, request))
            except Refused as refusal:
                # The server has lost an id that it gave, in a failover while we were cut off.
                if resume and refusal.code == "malformed":
                    return True
                raise
            try:
                if response.status_code == httpx.codes.NO_CONTENT:
                    return False
                for message in _messages(response):
                    if message.event == "failover":
                        return True
                    if message.id:
                        resume = {"Last-Event-ID": message.id}
                    if message.data:
                        yield message
            except SSEError as error:
                raise BadReply(f"{request.url} is not a stream of events.") from error
            except httpx.TransportError:
                pass
            finally:
                response.close()
            time.sleep(_spread(_FIRST_PAUSE_SECONDS))

    def lines(self, path: str, params: Callable[[], Fields]) -> Generator[Any]:
        """The JSON of each line. After a cut, `params` is asked where to go on from."""
        reply: Generator[Any] | None = None

        def next_line() -> Any:
            nonlocal reply
            reply = reply or _lines(self._open(self._request("GET", path, params(), {})))
            try:
                return next(reply, None)
            except (Refused, httpx.TransportError):
                reply = None
                raise

        try:
            while (line := self._persist(next_line)) is not None:
                yield line
        finally:
            if reply:
                reply.close()

    def _request(
        self, method: str, path: str, params: Fields, headers: Fields, body: Fields | None = None
    ) -> httpx.Request:
        headers = dict(headers)
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        if body is not None:
            headers["Content-Type"] = "application/json"
        content = None if body is None else msgspec.json.encode(body)
        return self._http.build_request(
            method, f"{self.url}/v1{path}", params=_given(params), headers=headers, content=content
        )

    def _open(self, request: httpx.Request) -> httpx.Response:
        response = self._http.send(request, stream=True)
        self._has_answered = True
        if not response.is_success:
            raise _refusal(response)
        return response

    def _persist(self, attempt: Callable[[], T]) -> T:
        give_up_at = time.monotonic() + self._patience
        pause = _FIRST_PAUSE_SECONDS
        while True:
            try:
                return attempt()
            except Refused as refusal:
                passing = refusal.status in _PASSING_STATUSES or refusal.code in _PASSING_CODES
                asked = refusal.problem.get("retry_after_s")
                wait = max(_spread(pause), asked if isinstance(asked, int) else 0)
                if not passing or time.monotonic() + wait > give_up_at:
                    raise
            except httpx.TransportError as error:
                # A server that has never been there is most likely a mistyped address.
                absent = isinstance(error, httpx.ConnectError) and not self._has_answered
                wait = _spread(pause)
                if absent or time.monotonic() + wait > give_up_at:
                    why = str(error) or type(error).__name__
                    raise Unreachable(f"No reply from {self.url}: {why:.200}") from error
            time.sleep(wait)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _server_in(url: str) -> str:
    try:
        parts = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parts = httpx.URL()
    if parts.scheme not in ("http", "https") or not parts.host or (parts.port or 0) >= 2**16:
        raise ValueError(f"{url!a:.200} is not a server's address, such as http://127.0.0.1:8000.")
    return str(parts.copy_with(query=None, fragment=None)).rstrip("/").removesuffix("/v1")


def _given(fields: Fields) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _spread(seconds: float) -> float:
    """Clients that lost a server together should not all come back together."""
    return seconds * secrets.SystemRandom().uniform(0.5, 1.0)


def _whole_body(response: httpx.Response) -> bytes:
    body = bytearray()
    with closing(response):
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > MAX_EXPORT_BYTES:
                raise BadReply(f"A reply is over {MAX_EXPORT_BYTES:,} bytes.")
    return bytes(body)


def _lines(response: httpx.Response) -> Generator[Any]:
    unfinished = bytearray()
    with closing(response):
        for chunk in response.iter_raw():
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                line = parse_json(bytes(unfinished + end), MAX_EXPORT_BYTES)
                unfinished.clear()
                match line:
                    case {"status": int(status), "code": str(code), "detail": str(detail)}:
                        raise Refused(status, code, detail, line)
                    case dict():
                        yield line
                    case _:
                        raise BadReply("A line of the reply is no JSON object.")
            unfinished += rest
            if len(unfinished) > MAX_EXPORT_BYTES:
                raise BadReply(f"A line is over {MAX_EXPORT_BYTES:,} bytes.")
    if unfinished:
        raise httpx.ReadError("The reply ended in the middle of a line.")


def _messages(response: httpx.Response) -> Iterator[ServerSentEvent]:
    unfinished = 0

    def chunks() -> Iterator[bytes]:
        nonlocal unfinished
        for chunk in response.iter_raw():
            unfinished += len(chunk)
            if unfinished > MAX_EXPORT_BYTES:
                raise BadReply(f"A message is over {MAX_EXPORT_BYTES:,} bytes.")
            yield chunk

    headers = {"Content-Type": response.headers.get("Content-Type", "")}
    for message in EventSource(httpx.Response(200, headers=headers, content=chunks())).iter_sse():
        unfinished = 0
        yield message


def _refusal(response: httpx.Response) -> Refused:
    """A proxy's error page has no code, so its status line stands in for the detail."""
    status = response.status_code
    try:
        problem = parsed(_whole_body(response))
    except BadReply:
        problem = None
    match problem:
        case {"code": str(code), "detail": str(detail)} | {
            "error": str(code),
            "error_description": str(detail),
        }:
            return Refused(status, code, detail, problem)
    detail = f"{response.url} answered {status} {response.reason_phrase}."
    if moved := response.headers.get("Location"):
        detail += f" It points to {moved:.200}."
    return Refused(status, "", detail, {})
