"""A server that is not trusted: every reply is bounded in size and time, and typed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import Any, Generic, TypeVar

import httpx
import msgspec

from podium.client.fetching import NoReply, Reply, fetch
from podium.client.files import parse_json
from podium.domain.refusals import Malformed

T = TypeVar("T")

MAX_REPLY_BYTES = 16 * 1024 * 1024
MAX_TEXT_BYTES = 64 * 1024
# A busy server may make one request wait this long in all.
PATIENCE_SECONDS = 150
PAGE = 1000
AT_ONCE = 4

_BUSY = (429, 502, 503, 504)
_RECONNECTIONS = 3


class NoVerdict(Exception):
    """The audit cannot go on, which is no sign of forgery."""


class BadReply(Exception):
    """The server answered, and not with what was asked for."""

    def __init__(self, detail: str, status: int = 200, code: str = "") -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status
        self.code = code


class _Page(msgspec.Struct, Generic[T]):
    items: list[T]
    next: str | None = None


class Remote:
    def __init__(self, client: httpx.AsyncClient, url: str) -> None:
        self._client = client
        self._reached = False
        self.url = url

    async def text(self, path: str, **params: object) -> str:
        return (await self._get(path, params, MAX_TEXT_BYTES)).decode(errors="replace")

    async def body(self, path: str, max_bytes: int) -> bytes:
        return await self._get(path, {}, max_bytes)

    async def document(self, path: str, max_bytes: int, **params: object) -> Any:
        try:
            return parse_json(await self._get(path, params, max_bytes), max_bytes)
        except Malformed as refusal:
            raise BadReply(f"{path} cannot be read. {refusal.detail}") from refusal

    async def read(self, path: str, shape: type[T], **params: object) -> T:
        try:
            return msgspec.convert(await self.document(path, MAX_REPLY_BYTES, **params), shape)
        except msgspec.ValidationError as error:
            raise BadReply(f"{path} is not of the right shape: {error!s:.200}.") from error

    async def page(self, path: str, shape: type[T], **params: object) -> list[T]:
        return (await self._page(path, shape, params)).items

    async def items(
        self, path: str, shape: type[T], at_most: int, **params: object
    ) -> AsyncIterator[T]:
        """This reads every page of a list. `at_most` stops a list that never ends."""
        cursor, seen = None, 0
        while True:
            page = await self._page(path, shape, params | {"limit": PAGE, "cursor": cursor})
            for item in page.items:
                yield item
            if page.next is None:
                return
            # A short page counts as a full one, or pages of one item could hold us for days.
            if (seen := seen + max(len(page.items), PAGE)) > at_most or page.next == cursor:
                raise BadReply(f"{path} goes on far longer than the log can explain.")
            cursor = page.next

    async def _page(self, path: str, shape: type[T], params: dict[str, object]) -> _Page[T]:
        generic: Any = _Page
        page: _Page[T] = await self.read(path, generic[shape], **params)
        return page

    async def _get(self, path: str, params: dict[str, object], max_bytes: int) -> bytes:
        given = {name: str(value) for name, value in params.items() if value is not None}
        waited = failures = 0
        while True:
            try:
                reply = await fetch(
                    self._client, self.url + path, max_bytes=max_bytes, params=given
                )
            except NoReply as error:
                failures += 1
                if not self._reached or failures > _RECONNECTIONS:
                    raise NoVerdict(str(error)) from error
                await asyncio.sleep(failures)
                continue
            self._reached = True
            if len(reply.body) > max_bytes:
                raise NoVerdict(f"{path} is larger than the limit of {max_bytes:,} bytes.")
            if reply.ok:
                return reply.body
            problem = reply.problem()
            answer = f"answered {reply.status}: {problem.detail:.400}"
            if reply.status not in _BUSY or problem.code == "log_stopped":
                raise BadReply(f"{path} {answer}", reply.status, problem.code)
            pause = _retry_after(reply)
            if (waited := waited + pause) > PATIENCE_SECONDS:
                raise NoVerdict(f"{self.url}{path} {answer}")
            await asyncio.sleep(pause)


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[None]]) -> None:
    """A few items run at once: enough to hide the round trips, and too few to burden a server."""
    waiting = iter(items)

    async def take() -> None:
        for item in waiting:
            await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(AT_ONCE):
                group.create_task(take())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


def _retry_after(reply: Reply) -> int:
    given = reply.headers.get("retry-after", "")
    return max(1, int(given[:9])) if given.isascii() and given.isdigit() else 2
