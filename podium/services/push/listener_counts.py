"""How many listeners each holder, a player or an address, has on all nodes.

Each node keeps one Redis hash of its own counts, which expires unless the node renews it. So a
killed node's listeners soon stop counting, and idle listeners cost nothing.
"""

import asyncio
import secrets
from collections import Counter

from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.bus import Bus
from podium.services.runtime.quick_redis import QuickRedis

_RENEW_SECONDS = 1
_LEASE_SECONDS = 5
_REPORT_SIZE = 500
# The script takes the set of nodes, this node's hash, its lease, 1 to empty it, and then pairs of
# a holder and a count. It gives 1 if the hash was still there, and then each holder's count on the
# other nodes.
_REPORT = """
local nodes, mine, others = ARGV[1], ARGV[2], {}
if ARGV[4] == '1' then redis.call('DEL', mine) end
local found = {1 - redis.call('HSET', mine, '', 0)}
redis.call('SADD', nodes, mine)
redis.call('EXPIRE', nodes, ARGV[3])
redis.call('EXPIRE', mine, ARGV[3])
for _, node in ipairs(redis.call('SMEMBERS', nodes)) do
    if redis.call('EXISTS', node) == 0 then redis.call('SREM', nodes, node)
    elseif node ~= mine then table.insert(others, node) end
end
for i = 5, #ARGV, 2 do
    if ARGV[i + 1] == '0' then redis.call('HDEL', mine, ARGV[i])
    else redis.call('HSET', mine, ARGV[i], ARGV[i + 1]) end
    local elsewhere = 0
    for _, node in ipairs(others) do
        elsewhere = elsewhere + (redis.call('HGET', node, ARGV[i]) or 0)
    end
    table.insert(found, elsewhere)
end
return found
"""


class ListenerCounts:
    def __init__(self, bus: Bus) -> None:
        self._redis = QuickRedis(bus)
        self._nodes_key = f"{bus.prefix}streams"
        self._own_key = f"{self._nodes_key}:{secrets.token_hex(8)}"
        self._missed_a_report = False
        self._here: Counter[str] = Counter()
        self._unreported: set[str] = set()
        self._wake = asyncio.Event()
        # Reports go one at a time, so that an old count never overwrites a newer one.
        self._reports = Batcher(self._report)

    async def run(self) -> None:
        await repeat("listener counts", self._renew, _RENEW_SECONDS, self._wake)

    async def add(self, holder: str) -> int:
        """The holder's listeners, with this one. `remove` must follow, even if this fails."""
        self._here[holder] += 1
        here = self._here[holder]
        return here + (await self._reports.submit([holder]))[holder]

    def remove(self, holder: str) -> None:
        self._here[holder] -= 1
        if not self._here[holder]:
            del self._here[holder]
        self._unreported.add(holder)
        self._wake.set()

    async def _renew(self) -> None:
        if not self._redis.answering:
            self._start_afresh()
        elif self._here or self._unreported:
            size = min(len(self._unreported), _REPORT_SIZE)
            await self._reports.submit([self._unreported.pop() for _ in range(size)])
            if self._unreported:
                self._wake.set()

    def _start_afresh(self) -> None:
        """The next report that gets through empties our hash, and every count is sent again."""
        self._missed_a_report = True
        self._unreported.clear()

    async def _report(self, groups: list[list[str]]) -> list[Counter[str]]:
        holders = list({holder for group in groups for holder in group})
        arguments: list[str | int] = [self._nodes_key, self._own_key, _LEASE_SECONDS]
        arguments.append(int(self._missed_a_report))
        for holder in holders:
            arguments += (holder, self._here[holder])
        found = await self._redis.run(_REPORT, arguments)
        if found is None:
            self._start_afresh()
            return [Counter()] * len(groups)
        self._missed_a_report = False
        kept, *elsewhere = found
        if not kept:
            self._unreported.update(self._here)
        return [Counter(dict(zip(holders, elsewhere, strict=True)))] * len(groups)
