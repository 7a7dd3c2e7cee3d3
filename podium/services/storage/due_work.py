"""Work that is due (a bot's move, a clock running out), durable and shared among nodes."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from cachetools import TTLCache

from podium.projections.projection import Connection
from podium.services.clock import now
from podium.services.refusals import Unavailable, UnknownRules
from podium.services.runtime import metrics
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.storage.ledger import Write

# Work starts in the prompt lane. `thinking` waits for strong bots, and nobody waits for
# `unattended` work.
Lane = Literal["prompt", "thinking", "unattended"]

_POLL_SECONDS = 0.2
AT_ONCE: dict[Lane, int] = {"prompt": 32, "thinking": 6, "unattended": 4}
_OVERDUE_AFTER = timedelta(seconds=5)
_LEASE = timedelta(seconds=5)
_LONGEST_BACKOFF_SECONDS = 60
_MAX_LEFT_TO_OTHERS = 1000
_MAX_RECENT_OWNERS = 1000
_RECENT_SECONDS = 120

SCHEDULED = "select subject, due_at from due_work"

_READY = "due_at <= $1 and claimed_until <= $1 and subject <> all ($5)"
_OLDEST_FIRST = (
    "select subject from unnest($3::text[], $4::integer[]) room (name, free), lateral ("
    f"  select subject from due_work where lane = room.name and {_READY}"
    "  order by due_at limit room.free for update skip locked) due"
)
# Each owner's oldest work comes before anyone's second, and whoever was served longest ago leads.
_OWNERS_IN_TURN = (
    f"select subject from due_work where {_READY} and subject = any (array("
    "  select subject from due_work"
    "  left join unnest($7::text[]) with ordinality served (owner, turn) using (owner)"
    f"  where lane = 'unattended' and {_READY}"
    "  order by row_number() over (partition by owner order by due_at), turn nulls first, due_at"
    "  limit $6)) for update skip locked"
)


async def schedule(connection: Connection, subject: str, due_at: datetime) -> None:
    """Schedules work that no entry calls for. A `Write` carries its own."""
    await connection.execute(
        "insert into due_work values ($1, $2) on conflict (subject)"
        " do update set due_at = $2, version = due_work.version + 1",
        subject,
        due_at,
    )


class WorkKind(NamedTuple):
    """How to do the work whose subject is `<kind>:<id>`. Each function is given the id.

    `work` does what is due and says when to come back, if ever. It can run twice for one piece of
    work, so its effects go through the ledger or are repeatable.
    """

    work: Callable[[str], Awaitable[datetime | None]]
    lane_of: Callable[[str], Awaitable[Lane]] | None = None
    owner_of: Callable[[str], Awaitable[str]] | None = None


class _Running(NamedTuple):
    lane: Lane
    task: asyncio.Task[None]


class DueWork:
    def __init__(self, database: Database, kinds: Mapping[str, WorkKind]) -> None:
        self._database = database
        self._kinds = kinds
        self._running: dict[str, _Running] = {}
        self._wake = asyncio.Event()
        # This node lacks the rules for this work. Backing off would hold up nodes that have them.
        self._left_to_others: TTLCache[str, None] = TTLCache(
            _MAX_LEFT_TO_OTHERS, _LONGEST_BACKOFF_SECONDS
        )
        # The owners whose unattended work this worker took lately, the latest last.
        self._served: TTLCache[str, None] = TTLCache(_MAX_RECENT_OWNERS, _RECENT_SECONDS)

    def on_commit(self, write: Write, positions: Sequence[int]) -> None:
        for subject, due_at in write.due.items():
            if due_at and subject not in self._running and due_at <= now():
                self._wake.set()

    async def run(self) -> None:
        try:
            await repeat("due work", self._claim, _POLL_SECONDS, self._wake)
        finally:
            for running in self._running.values():
                running.task.cancel()

    async def backlog(self) -> dict[str, int]:
        """How much of the installation's work is `waiting`, `overdue` and `failing`."""
        [counts] = await self._database.fetch(
            "select count(*) filter (where failures = 0 and not late) as waiting,"
            " count(*) filter (where failures = 0 and late) as overdue,"
            " count(*) filter (where failures > 0) as failing"
            " from (select failures, due_at < $1 and lane <> 'unattended' as late from due_work) w",
            now() - _OVERDUE_AFTER,
        )
        return dict(counts)

    async def unattended_backlog(self) -> tuple[int, float]:
        """How many unattended matches wait for a place, and the longest wait in seconds."""
        [(count, longest)] = await self._database.fetch(
            "select count(*), coalesce(max($1 - due_at), '0') from due_work"
            " where lane = 'unattended' and due_at <= $1 and claimed_until <= $1",
            now(),
        )
        return count, longest.total_seconds()

    async def _claim(self) -> None:
        moment = now()
        taken = Counter(running.lane for running in self._running.values())
        free = {lane: places - taken[lane] for lane, places in AT_ONCE.items()}
        free_for_unattended = free.pop("unattended")
        skipped = [*self._running, *self._left_to_others]
        rows = await self._database.fetch(
            "update due_work set claimed_until = $2"
            f" where subject = any (array({_OLDEST_FIRST}) || array({_OWNERS_IN_TURN}))"
            " returning subject, lane, owner, version, failures",
            moment,
            moment + _LEASE,
            list(free),
            list(free.values()),
            skipped,
            free_for_unattended,
            list(self._served),
        )
        for subject, lane, owner, version, failures in rows:
            if lane == "unattended":
                self._served.pop(owner, None)
                self._served[owner] = None
            task = asyncio.create_task(self._work(subject, lane, version, failures))
            self._running[subject] = _Running(lane, task)

    async def _work(self, subject: str, lane: Lane, version: int, failures: int) -> None:
        kind, _, name = subject.partition(":")
        try:
            try:
                work, lane_of, owner_of = self._kinds[kind]
                if lane_of and (right := await lane_of(name)) != lane:
                    await self._move(subject, right, await owner_of(name) if owner_of else None)
                    return
                due_at = await work(name)
            except Exception as error:
                metrics.WORK_FAILURES.labels(kind).inc()
                trace = not isinstance(error, Unavailable)
                log.warning("due_work.failed", subject=subject, reason=str(error), exc_info=trace)
                room = len(self._left_to_others) < _MAX_LEFT_TO_OTHERS
                if isinstance(error, UnknownRules) and room:
                    self._left_to_others[subject] = None
                    await self._move(subject, lane)
                else:
                    await self._back_off(subject, failures)
            else:
                await self._release(subject, version, due_at)
        except Unavailable:
            log.warning("due_work.left_to_its_lease", subject=subject)
        finally:
            del self._running[subject]
            self._wake.set()

    async def _move(self, subject: str, lane: Lane, owner: str | None = None) -> None:
        await self._database.fetch(
            "update due_work set lane = $2, owner = coalesce($3, owner),"
            " claimed_until = '-infinity' where subject = $1",
            subject,
            lane,
            owner,
        )

    async def _back_off(self, subject: str, failures: int) -> None:
        pause = timedelta(seconds=min(2 ** min(failures, 10), _LONGEST_BACKOFF_SECONDS))
        await self._database.fetch(
            "update due_work set failures = failures + 1, claimed_until = $2 where subject = $1",
            subject,
            now() + pause,
        )

    async def _release(self, subject: str, version: int, due_at: datetime | None) -> None:
        if due_at is None and await self._database.value(
            "delete from due_work where subject = $1 and version = $2 returning true",
            subject,
            version,
        ):
            return
        await self._database.fetch(
            "update due_work set claimed_until = '-infinity', failures = 0,"
            " due_at = case when version = $2 then $3 else due_at end where subject = $1",
            subject,
            version,
            due_at,
        )
