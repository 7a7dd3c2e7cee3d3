"""Counts events for each key in windows of a minute, which nodes share through Redis.

A node counts by itself, and reports to Redis at a key's first event and after each fiftieth of its
limit. So most requests cost no round trip, and each node can let in at most 2% too many.
"""

import ipaddress
import math
import time
from dataclasses import dataclass
from functools import lru_cache

from podium.services.refusals import TooMany
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.bus import Bus
from podium.services.runtime.quick_redis import QuickRedis

_WINDOW_SECONDS = 60
_REPORTS_IN_A_LIMIT = 50
# The script takes the window's length, then pairs of a key and its new events. It returns each
# key's total and time left.
_ADD = """
local found = {}
for i = 2, #ARGV, 2 do
    found[i - 1] = redis.call('INCRBY', ARGV[i], ARGV[i + 1])
    if redis.call('PTTL', ARGV[i]) < 0 then redis.call('EXPIRE', ARGV[i], ARGV[1]) end
    found[i] = redis.call('PTTL', ARGV[i])
end
return found
"""


@dataclass(slots=True)
class _Window:
    ends: float
    count: int = 0
    unreported: int = 0


@lru_cache(maxsize=4096)
def network_of(address: str) -> str:
    """One subscriber has a whole /64 of IPv6. Whatever is no address at all shares one count."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Rates:
    def __init__(self, bus: Bus) -> None:
        self._redis = QuickRedis(bus)
        self._prefix = f"{bus.prefix}rate:"
        self._windows: dict[str, _Window] = {}
        self._reports = Batcher(self._report)

    async def count(self, key: str, limit: int, what: str) -> None:
        """Counts an event, and refuses it if it is past the limit. `what` names the events."""
        moment = time.monotonic()
        window = self._windows.get(key)
        if window is None or window.ends <= moment:
            window = self._windows[key] = _Window(moment + _WINDOW_SECONDS)
        window.count += 1
        place = window.count
        if place <= limit and self._redis.answering:
            window.unreported += 1
            if place == 1 or window.unreported * _REPORTS_IN_A_LIMIT >= limit:
                events, window.unreported = window.unreported, 0
                place = max(place, await self._reports.submit((key, window, events)))
        if place > limit:
            wait = max(1, math.ceil(window.ends - time.monotonic()))
            detail = f"The limit is {limit} {what} in a minute: try again in {wait} s."
            raise TooMany("rate_limited", detail, wait)

    async def forget_ended(self) -> None:
        moment = time.monotonic()
        self._windows = {key: each for key, each in self._windows.items() if each.ends > moment}

    async def _report(self, reports: list[tuple[str, _Window, int]]) -> list[int]:
        arguments: list[str | int] = [_WINDOW_SECONDS]
        for key, _, events in reports:
            arguments += (self._prefix + key, events)
        found = await self._redis.run(_ADD, arguments)
        if found is None:
            return [0] * len(reports)
        totals, moment = found[::2], time.monotonic()
        for (_, window, _), total, left_ms in zip(reports, totals, found[1::2], strict=True):
            window.count = max(window.count, total + window.unreported)
            window.ends = min(window.ends, moment + left_ms / 1000)
        return totals
