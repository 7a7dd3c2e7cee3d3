"""Notices outages of the whole service, so that nobody loses time on a clock to one."""

from podium.domain.ledger.instants import instant, later
from podium.domain.matches.match import Match
from podium.services.runtime.background import repeat
from podium.services.runtime.batcher import Batcher
from podium.services.runtime.database import Database
from podium.services.storage.installation import record_beat
from podium.services.storage.ledger import LEDGER_LOCK

_BEAT_SECONDS = 0.5
# The service counts as out if no node has recorded a beat for this long.
_OUTAGE_SECONDS = 2


class Uptime:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._beats = Batcher(self._beat)
        self.resumed_at = ""

    async def run(self) -> None:
        await repeat("uptime", self.beat, _BEAT_SECONDS)

    async def beat(self) -> None:
        await self._beats.submit(None)

    async def _beat(self, askers: list[None]) -> list[None]:
        async with self._database.connection() as connection:
            # Nobody can act while a frozen node holds the ledger's lock, so that is an outage too.
            await connection.execute("select pg_advisory_xact_lock_shared($1)", LEDGER_LOCK)
            resumed_at = await record_beat(connection, _OUTAGE_SECONDS)
        self.resumed_at = instant(resumed_at)
        return askers


def deadline(match: Match, seat: int, resumed_at: str) -> str | None:
    """A seat's deadline. A clock that was running before the last outage starts again after it."""
    due, clock = match.deadline(seat), match.created.clock
    if due and clock and resumed_at > match.decisions[seat].at:
        return later(resumed_at, clock.seconds_per_decision)
    return due
