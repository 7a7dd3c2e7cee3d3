"""Redis for code on a request's path, which would rather have no answer than a slow one."""

import asyncio
from collections.abc import Sequence

from redis.exceptions import RedisError, ResponseError

from podium.services.runtime.bus import Bus
from podium.services.runtime.logs import warn_seldom

_PATIENCE_SECONDS = 0.5
_RETRY_SECONDS = 0.5


class QuickRedis:
    """After one failure nobody waits for Redis again until a probe has had an answer."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._probe: asyncio.Task[None] | None = None

    @property
    def answering(self) -> bool:
        return self._bus.working and self._probe is None

    async def run(self, script: str, arguments: Sequence[str | int]) -> list[int] | None:
        """The numbers that a Lua script returns; None if Redis is away."""
        if not self.answering:
            return None
        numbers = await self._attempt(script, arguments)
        if numbers is None and self._probe is None:
            self._probe = asyncio.create_task(self._await_return())
        return numbers

    async def _attempt(self, script: str, arguments: Sequence[str | int]) -> list[int] | None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                numbers: list[int] = await self._bus.redis.eval(script, 0, *arguments)
        except (RedisError, OSError) as error:
            if isinstance(error, ResponseError):
                warn_seldom("redis.refused", reason=str(error))
            return None
        return numbers

    async def _await_return(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            if await self._attempt("return {}", ()) is not None:
                self._probe = None
                return
