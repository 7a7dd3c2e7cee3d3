"""Reading history takes turns, and while there is play it gets only a share of the event loop."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from podium.services.refusals import overloaded

T = TypeVar("T")

SHARE = 0.1
# Turns that follow a quiet spell may run ahead by this much, so an occasional reader never waits.
BURST_SECONDS = 0.5
# A worker that has committed nothing for this long gives history all its time.
PLAY_SECONDS = 1
_AT_ONCE = 3
# Each query or send costs the loop about this much outside the code that asked for it.
_UNSEEN_SECONDS = 0.0001


class Pace:
    """A reader has one turn at a time, so many connections get it no more than one does."""

    def __init__(self, max_unanswered: int) -> None:
        self._max_unanswered = max_unanswered
        self._unanswered = 0
        self._readers: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._played_at = self._rested_at = float("-inf")

    def on_commit(self, *_: object) -> None:
        self._played_at = time.monotonic()

    async def first_turn(self, reader: str, work: Callable[[], Awaitable[T]]) -> T:
        """Requests with no reply yet count as in flight, and must leave room there for play."""
        if self._unanswered >= self._max_unanswered:
            raise overloaded()
        self._unanswered += 1
        try:
            return await self.turn(reader, work)
        finally:
            self._unanswered -= 1

    async def turn(self, reader: str, work: Callable[[], Awaitable[T]]) -> T:
        """The work should be short, and wait for nothing but the database."""
        async with self._readers.setdefault(reader, asyncio.Lock()), self._places:
            if (rest := self._rested_at - time.monotonic()) > 0:
                await asyncio.sleep(rest)
            timed = _Timed(work())
            try:
                return await timed
            finally:
                if (now := time.monotonic()) < self._played_at + PLAY_SECONDS:
                    owed = timed.seconds / SHARE
                    self._rested_at = max(self._rested_at, now - BURST_SECONDS) + owed


class _Timed(Generic[T]):
    """Awaits some work, and adds up the CPU time of its own steps and of no other task's."""

    def __init__(self, work: Awaitable[T]) -> None:
        self._steps = work.__await__()
        self.seconds = 0.0

    def __await__(self) -> Generator[Any, Any, T]:
        resume: Callable[[Any], Any] = self._steps.send
        given: Any = None
        while True:
            started = time.thread_time()
            try:
                awaited = resume(given)
            except StopIteration as end:
                result: T = end.value
                return result
            finally:
                self.seconds += time.thread_time() - started + _UNSEEN_SECONDS
            try:
                resume, given = self._steps.send, (yield awaited)
            except BaseException as interruption:
                resume, given = self._steps.throw, interruption
