"""Work that runs for as long as a node, or a stream, does."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping

from podium.services.refusals import Unavailable
from podium.services.runtime.logs import log

Loop = Callable[[], Coroutine[None, None, None]]

_FAILURE_PAUSE_SECONDS = 1
_STOP_PATIENCE_SECONDS = 0.5


@contextlib.asynccontextmanager
async def running_loops(loops: Mapping[str, Loop]) -> AsyncIterator[None]:
    """Runs the loops until the block ends. One that dies is logged and started again."""
    tasks = [asyncio.create_task(_keep_running(name, loop)) for name, loop in loops.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=_STOP_PATIENCE_SECONDS)


async def _keep_running(name: str, loop: Loop) -> None:
    while True:
        # The loop has a task of its own, so that its cancellations are not taken for ours.
        [outcome] = await asyncio.gather(loop(), return_exceptions=True)
        log.error("background.died", loop=name, exc_info=outcome)
        await asyncio.sleep(_FAILURE_PAUSE_SECONDS)


async def repeat(
    name: str,
    step: Callable[[], Awaitable[object]],
    seconds: float,
    wake: asyncio.Event | None = None,
) -> None:
    """Runs `step` every `seconds`, and at once when `wake` is set. A failed step is tried again."""
    wake = wake or asyncio.Event()
    away = False
    while True:
        wake.clear()
        try:
            await step()
            away = False
        except Unavailable as refusal:
            if not away:
                log.warning("background.waiting", loop=name, reason=refusal.code)
            away = True
            await asyncio.sleep(min(seconds, _FAILURE_PAUSE_SECONDS))
            continue
        except (Exception, asyncio.CancelledError):
            # A step also gets `CancelledError` when something that it waits for is cancelled.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            log.exception("background.failed", loop=name)
            await asyncio.sleep(_FAILURE_PAUSE_SECONDS)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await wake.wait()


async def run_until(ended: asyncio.Event, *jobs: Coroutine[None, None, object]) -> list[object]:
    """Runs the jobs until one ends or `ended` is set. Gives each one's result or exception."""
    tasks = [asyncio.create_task(job) for job in jobs]
    for task in tasks:
        task.add_done_callback(lambda _: ended.set())
    try:
        await ended.wait()
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    return outcomes


class Bell:
    """Wakes all who are waiting at the moment it rings."""

    __slots__ = ("_event",)

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def ring(self) -> None:
        self._event.set()
        self._event.clear()

    def wait(self) -> Coroutine[None, None, object]:
        return self._event.wait()
