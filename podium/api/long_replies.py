"""Long replies, made a piece at a time and only as fast as the client reads them."""

import asyncio
import contextlib
import re
import struct
import zlib
from collections.abc import AsyncGenerator, Mapping
from functools import partial
from typing import Any

from litestar import Request
from litestar.types import Receive, Scope, Send

from podium.api.access import Visitor
from podium.api.problems import problem_for
from podium.api.replies import JSON, Reply, etag_of, holds, send_chunk
from podium.services.proofs.exports import Turn
from podium.services.refusals import Unavailable
from podium.services.runtime.background import run_until
from podium.services.runtime.pace import Pace

# A chunk is sent once it has this much, or when its source yields an empty piece.
CHUNK_BYTES = 8 * 1024
_STALL_SECONDS = 60
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"
_GZIP_LEVEL = 3
# A weight of zero refuses the coding.
_GZIP = re.compile(r"gzip(;q=(1|0\.0*[1-9])[0-9.]*)?")


class LongReply(Reply):
    """It is gzipped on request. One that is cut short lacks HTTP's last chunk."""

    def __init__(
        self,
        request: Request[Visitor, Any, Any],
        pace: Pace,
        pieces: AsyncGenerator[bytes],
        media_type: str = JSON,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        headers = {"vary": "Accept-Encoding", **(headers or {})}
        self._gzip = _Gzip() if _wants_gzip(request) else None
        if self._gzip:
            headers["content-encoding"] = "gzip"
        super().__init__(media_type=media_type, headers=headers)
        self._pace = pace
        self._visitor = request.user
        self._pieces = pieces
        self._finished = False
        self._last_byte = b""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._serve(scope, receive, send, asyncio.Event())

    async def _serve(
        self, scope: Scope, receive: Receive, send: Send, ended: asyncio.Event
    ) -> None:
        await self.start(send)
        if scope.get("method") == "HEAD":
            await send_chunk(send, b"", more=False)
            return
        outcome, _ = await run_until(ended, self._pump(send), _until_client_leaves(receive))
        if isinstance(outcome, asyncio.CancelledError | TimeoutError):
            outcome = Unavailable("cut_short", "This reply was ended too soon: ask again.")
        if isinstance(outcome, Exception):
            await self._break_off(send, outcome)

    async def _break_off(self, send: Send, error: Exception) -> None:
        """The client can be told no more than that the reply is not whole. This logs our faults."""
        problem_for(error)

    async def _pump(self, send: Send) -> None:
        async with contextlib.aclosing(self._pieces):
            while not self._finished:
                # Sending nothing waits until there is room, so a stalled reply holds no chunk.
                async with asyncio.timeout(_STALL_SECONDS):
                    await send_chunk(send, b"")
                await self._pace.turn(self._visitor.party, lambda: self._send_next(send))

    async def _send_next(self, send: Send) -> None:
        chunk = b""
        try:
            while len(chunk) < CHUNK_BYTES and (piece := await anext(self._pieces)):
                chunk += piece
        except StopAsyncIteration:
            self._finished = True
        except Exception:
            await self._send(send, chunk)
            raise
        await self._send(send, chunk, last=self._finished)

    async def _send(self, send: Send, chunk: bytes, last: bool = False) -> None:
        if chunk or last:
            self._last_byte = chunk[-1:]
            await send_chunk(send, self._gzip.pack(chunk, last) if self._gzip else chunk, not last)


def turns_of(request: Request[Visitor, Any, Any], pace: Pace) -> Turn:
    """For the reading that must be done before a reply can begin."""
    return partial(pace.first_turn, request.user.party)


def unless_held(
    request: Request[Visitor, Any, Any],
    pace: Pace,
    pieces: AsyncGenerator[bytes],
    version: bytes,
    cache_control: str,
) -> Reply:
    """A long reply, or a 304. `version` must differ whenever the pieces would."""
    etag = etag_of(version)
    # The tag is weak because it stands for the plain and the gzipped bytes alike.
    headers = {"etag": f"W/{etag}", "cache-control": cache_control, "vary": "Accept-Encoding"}
    if holds(request, etag):
        return Reply(status=304, headers=headers)
    return LongReply(request, pace, pieces, headers=headers)


class _Gzip:
    """One gzip file of chunks that are deflated apart, as pigz makes it.

    A compressor that was kept between chunks would hold 256 KB for each reply that nobody reads.
    """

    def __init__(self) -> None:
        self._header = _GZIP_HEADER
        self._checksum = self._size = 0

    def pack(self, chunk: bytes, last: bool) -> bytes:
        deflater = zlib.compressobj(_GZIP_LEVEL, wbits=-zlib.MAX_WBITS)
        packed, self._header = self._header + deflater.compress(chunk), b""
        self._checksum, self._size = zlib.crc32(chunk, self._checksum), self._size + len(chunk)
        if not last:
            return packed + deflater.flush(zlib.Z_SYNC_FLUSH)
        return packed + deflater.flush() + struct.pack("<II", self._checksum, self._size % 2**32)


def _wants_gzip(request: Request[Any, Any, Any]) -> bool:
    codings = ",".join(request.headers.getall("accept-encoding", [])).lower().replace(" ", "")
    return any(_GZIP.fullmatch(coding) for coding in codings.split(","))


async def _until_client_leaves(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
