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

SCHEDULED = "select subject, due_at from due_work"


async def schedule(connection: Connection, subject: str, due_at: datetime) -> None:
    """Schedules work that no entry calls for. A `Write` carries its own."""
    await connection.execute(
        "insert into due_work values ($1, $2) on conflict (subject)"
        " do update set due_at = $2, version = due_work.version + 1",
        subject,
        due_at,
    )


class WorkKind(NamedTuple):
    """How to do the work whose subject is `<kind>:<id>`. Both functions are given the id.

    `work` does what is due and says when to come back, if ever. It can run twice for one piece of
    work, so its effects go through the ledger or are repeatable.
    """

    work: Callable[[str], Awaitable[datetime | None]]
    lane_of: Callable[[str], Awaitable[Lane]] | None = None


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

    async def _claim(self) -> None:
        moment = now()
        taken = Counter(running.lane for running in self._running.values())
        free = [places - taken[lane] for lane, places in AT_ONCE.items()]
        skipped = [*self._running, *self._left_to_others]
        rows = await self._database.fetch(
            "update due_work set claimed_until = $2 where subject = any (array("
            "  select subject from unnest($3::text[], $4::integer[]) room (name, free), lateral ("
            "    select subject from due_work where lane = room.name"
            "    and due_at <= $1 and claimed_until <= $1 and subject <> all ($5)"
            "    order by due_at limit room.free for update skip locked) due"
            ")) returning subject, lane, version, failures",
            moment,
            moment + _LEASE,
            list(AT_ONCE),
            free,
            skipped,
        )
        for subject, lane, version, failures in rows:
            task = asyncio.create_task(self._work(subject, lane, version, failures))
            self._running[subject] = _Running(lane, task)

    async def _work(self, subject: str, lane: Lane, version: int, failures: int) -> None:
        kind, _, name = subject.partition(":")
        try:
            try:
                work, lane_of = self._kinds[kind]
                if lane_of and (right := await lane_of(name)) != lane:
                    await self._move(subject, right)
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

    async def _move(self, subject: str, lane: Lane) -> None:
        await self._database.fetch(
            "update due_work set lane = $2, claimed_until = '-infinity' where subject = $1",
            subject,
            lane,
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
