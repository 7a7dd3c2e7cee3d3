"""Runs the verifier for the audit routes, in one other process, so that play is not slowed."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor

import msgspec

from podium.domain.audit import Report, Unreadable, verify_export
from podium.domain.refusals import NotNow
from podium.services.refusals import Unavailable
from podium.system.installed import installed_games
from podium.system.side_processes import SideProcesses

MAX_WAITING = 32


class Audits:
    def __init__(self) -> None:
        self._process = SideProcesses(1)
        self._turn = asyncio.Lock()
        self._waiting = 0

    async def of(self, export: Callable[[], Awaitable[bytes]]) -> Report:
        """The export is made when its turn comes, so those who wait hold no memory."""
        if self._waiting >= MAX_WAITING:
            raise _busy()
        self._waiting += 1
        try:
            async with self._turn:
                return await self._process.run(_verify, await export())
        except BrokenExecutor as error:
            raise _busy() from error
        except Unreadable as refusal:
            raise NotNow("unreadable", refusal.detail) from refusal
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._process.close()


def _verify(document: bytes) -> Report:
    return verify_export(msgspec.json.decode(document), installed_games())


def _busy() -> Unavailable:
    detail = "This node is busy with audits: try again shortly, or run `podium verify` yourself."
    return Unavailable("overloaded", detail)
