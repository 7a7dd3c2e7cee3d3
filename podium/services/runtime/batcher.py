"""Lets requests that arrive together share one round trip to Postgres."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from podium.services.refusals import Unavailable, overloaded

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_MAX_BATCH = 256
_MAX_WAITING = 10_000


class Batcher(Generic[Item, Answer]):
    """One batch runs at a time, and whatever arrives meanwhile makes the next.

    There is no timer, so a lone item goes at once. A batch always starts after its items were
    submitted, so an answer is never older than its question.
    """

    def __init__(
        self, run: Callable[[list[Item]], Awaitable[Sequence[Answer | Exception]]]
    ) -> None:
        self._run = run
        self._waiting: list[tuple[Item, asyncio.Future[Answer]]] = []
        self._task: asyncio.Task[None] | None = None

    def submit(self, item: Item) -> asyncio.Future[Answer]:
        if len(self._waiting) >= _MAX_WAITING:
            raise overloaded()
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        # Asking asyncio for the running loop is a system call in Python 3.11.
        future: asyncio.Future[Answer] = self._task.get_loop().create_future()
        self._waiting.append((item, future))
        return future

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_MAX_BATCH], self._waiting[_MAX_BATCH:]
            try:
                answers = await self._run([item for item, _ in batch])
            except Exception as error:
                if isinstance(error, Unavailable):
                    # The items still waiting fail too, or each batch would time out in its turn.
                    batch, self._waiting = batch + self._waiting, []
                answers = [error] * len(batch)
            for (_, future), answer in zip(batch, answers, strict=True):
                if future.done():
                    continue
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)
