"""Which seats of a match have a listener.

Each node keeps its own seats in Postgres under one lease. A listener costs one write when it
connects and another when it leaves, and a node that dies takes its seats with it once the lease
runs out.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Collection

from msgspec.structs import replace

from podium.domain.replies.matches import MatchView
from podium.projections.projection import Connection
from podium.services.clock import new_id
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database

_RENEW_SECONDS = 2
_LEASE_SECONDS = 6
_POLL_SECONDS = 0.5
# A change is stamped before it commits, so a poll looks back further than a write can take.
_LOOK_BACK_SECONDS = 7
_LONGEST_PAUSE_SECONDS = 2

Place = tuple[str, int]


class _Watcher:
    __slots__ = ("changed", "seats")

    def __init__(self) -> None:
        self.seats: list[int] | None = None
        self.changed = asyncio.Event()

    def tell(self, seats: list[int]) -> None:
        if seats != self.seats:
            self.seats = seats
            self.changed.set()


class Presence:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._node = new_id()
        self._listeners: Counter[Place] = Counter()
        self._unsaved: set[Place] = set()
        self._has_unsaved = asyncio.Event()
        self._saves = Batcher(self._save)
        self._reads = Batcher(self._read)
        self._watchers: dict[str, set[_Watcher]] = {}
        self._polled = 0.0

    async def run(self) -> None:
        await asyncio.gather(
            repeat("presence", self.saved, _RENEW_SECONDS, self._has_unsaved),
            repeat("presence of dead nodes", self._clear_dead_nodes, _RENEW_SECONDS),
            repeat("presence changes", self._tell_watchers, _POLL_SECONDS),
        )

    def arrive(self, match_id: str, seat: int) -> None:
        self._count((match_id, seat), 1)

    def depart(self, match_id: str, seat: int) -> None:
        self._count((match_id, seat), -1)

    async def saved(self) -> None:
        """Returns once every node can see the arrivals and departures so far."""
        await self._saves.submit(None)

    async def added_to(self, view: MatchView) -> MatchView:
        if view.finished_at or not any(seat.type == "player" for seat in view.seats):
            return view
        seats = await self._reads.submit(view.id)
        return replace(view, connected=seats) if seats else view

    async def watch(self, match_id: str) -> AsyncGenerator[list[int]]:
        """The connected seats now, and after each change. The caller must close the generator."""
        watcher = _Watcher()
        self._watchers.setdefault(match_id, set()).add(watcher)
        try:
            watcher.tell(await self._reads.submit(match_id))
            while True:
                await watcher.changed.wait()
                watcher.changed.clear()
                yield watcher.seats or []
        finally:
            self._watchers[match_id].discard(watcher)
            if not self._watchers[match_id]:
                del self._watchers[match_id]

    def _count(self, place: Place, change: int) -> None:
        self._listeners[place] += change
        if not self._listeners[place]:
            del self._listeners[place]
        self._unsaved.add(place)
        self._has_unsaved.set()

    async def _save(self, askers: list[None]) -> list[None]:
        if not self._listeners and not self._unsaved:
            return askers
        places, self._unsaved = self._unsaved, set()
        try:
            async with self._database.transaction() as connection:
                if not await self._renew_lease(connection):
                    places.update(self._listeners)
                if places:
                    await self._write(connection, places)
        except Exception:
            self._unsaved |= places
            raise
        return askers

    async def _renew_lease(self, connection: Connection) -> bool:
        """Returns whether this node still held the lease."""
        held: bool = await connection.fetchval(
            "insert into presence_leases values ($1, now() + make_interval(secs => $2))"
            " on conflict (node) do update set alive_until = excluded.alive_until"
            " returning xmax <> 0",
            self._node,
            _LEASE_SECONDS,
        )
        return held

    async def _write(self, connection: Connection, places: Collection[Place]) -> None:
        rows = [(*place, place in self._listeners) for place in places]
        await connection.execute(
            "insert into presence select match, seat, $1, connected, statement_timestamp()"
            " from unnest($2::text[], $3::integer[], $4::boolean[]) as p(match, seat, connected)"
            " on conflict (match, seat, node)"
            " do update set connected = excluded.connected, changed_at = excluded.changed_at",
            self._node,
            *zip(*rows, strict=True),
        )

    async def _clear_dead_nodes(self) -> None:
        await self._database.fetch(
            "with dead as (delete from presence_leases where alive_until < now() returning node),"
            " forgotten as (delete from presence where ctid = any (array("
            "  select ctid from presence where not connected"
            "  and changed_at < now() - interval '1 minute' for update skip locked)))"
            " update presence set connected = false, changed_at = now()"
            " where connected and node = any (array(select node from dead))"
        )

    async def _read(self, matches: list[str]) -> list[list[int]]:
        rows = await self._database.fetch(
            "select match, array_agg(distinct seat order by seat) from presence"
            " where match = any ($1) and connected group by match",
            matches,
        )
        found = {row[0]: row[1] for row in rows}
        return [found.get(match, []) for match in matches]

    async def _tell_watchers(self) -> None:
        if not self._watchers:
            return
        started, stale = time.monotonic(), list(self._watchers)
        if started - self._polled < _LONGEST_PAUSE_SECONDS:
            rows = await self._database.fetch(
                "select distinct match from presence"
                " where changed_at > now() - make_interval(secs => $1)",
                _LOOK_BACK_SECONDS,
            )
            stale = [row[0] for row in rows if row[0] in self._watchers]
        for match, seats in zip(stale, await self._read(stale) if stale else [], strict=True):
            for watcher in self._watchers.get(match, ()):
                watcher.tell(seats)
        self._polled = started
