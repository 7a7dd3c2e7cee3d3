"""Replies with an ETag, and replies that send themselves."""

import hashlib
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from litestar import Request, Response
from litestar.types import Receive, Scope, Send

T = TypeVar("T")

JSON = "application/json"

encode_json = msgspec.json.Encoder().encode


class Reply:
    """An ASGI application that sends a whole body. Its subclasses stream one."""

    def __init__(
        self,
        body: bytes = b"",
        status: int = 200,
        media_type: str = JSON,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.body = body
        self.status = status
        self.headers = {"x-content-type-options": "nosniff", "cache-control": "no-store"}
        if status not in (204, 304):
            self.headers["content-type"] = media_type
        self.headers.update(headers or {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.status not in (204, 304):
            self.headers["content-length"] = str(len(self.body))
        await self.start(send)
        await send_chunk(send, self.body, more=False)

    async def start(self, send: Send) -> None:
        headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
        start: Any = {"type": "http.response.start", "status": self.status, "headers": headers}
        await send(start)


async def send_chunk(send: Send, chunk: bytes, more: bool = True) -> None:
    await send({"type": "http.response.body", "body": chunk, "more_body": more})


def etag_of(content: bytes) -> str:
    return f'"{hashlib.sha256(content).hexdigest()[:32]}"'


def holds(request: Request[Any, Any, Any], etag: str) -> bool:
    if_none_match = ",".join(request.headers.getall("if-none-match", []))
    held = {tag.strip().removeprefix("W/") for tag in if_none_match.split(",")}
    return etag in held or "*" in held


def with_etag(
    request: Request[Any, Any, Any],
    content: T | bytes,
    media_type: str = JSON,
    headers: Mapping[str, str] | None = None,
) -> Response[T]:
    """The tag is a hash of what this caller is shown, so it can tell them nothing more."""
    body: Any = content if isinstance(content, bytes) else encode_json(content)
    etag = etag_of(body)
    caching = {"etag": etag, "cache-control": "private, no-cache", **(headers or {})}
    body, status = (b"", 304) if holds(request, etag) else (body, 200)
    return Response(body, status_code=status, media_type=media_type, headers=caching)
