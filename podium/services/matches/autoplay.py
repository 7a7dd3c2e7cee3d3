"""What the engine does in a match by itself: bots' moves, timeouts, late starts and expiry."""

import time
from contextlib import suppress
from datetime import datetime

from podium.domain.ledger.entry import ENGINE
from podium.domain.matches import commands as c
from podium.domain.matches.match import Match
from podium.domain.refusals import NotNow
from podium.services.accounts.abandoned import Abandoned
from podium.services.clock import now
from podium.services.matches.match_store import MatchStore
from podium.services.matches.match_writer import MatchWriter
from podium.services.matches.thinker import HEAVY_LEVELS, Thinker
from podium.services.matches.uptime import Uptime, deadline
from podium.services.storage.due_work import Lane

# After this long a match goes to the back of the due work, so that long races of bots take turns.
_SLICE_SECONDS = 1


def lane_of(match: Match) -> Lane:
    if match.status != "playing":
        return "prompt"
    if match.unattended:
        return "unattended"
    seats = [seat for seat in range(len(match.players)) if seat not in match.resigned]
    heavy = any(match.bot_level(seat) in HEAVY_LEVELS for seat in seats)
    return "thinking" if heavy else "prompt"


class Autoplay:
    def __init__(
        self,
        store: MatchStore,
        writer: MatchWriter,
        thinker: Thinker,
        uptime: Uptime,
        abandoned: Abandoned,
    ) -> None:
        self._store = store
        self._writer = writer
        self._thinker = thinker
        self._uptime = uptime
        self._abandoned = abandoned

    async def lane(self, match_id: str) -> Lane:
        return lane_of((await self._store.current(match_id)).match)

    async def creator(self, match_id: str) -> str:
        return (await self._store.current(match_id)).match.creator

    async def work(self, match_id: str) -> datetime | None:
        match = (await self._store.current(match_id)).match
        # A match that a person has played gets one more slice, which is enough for most to finish.
        had_people = any(match.players)
        if not had_people and await self._abandoned.end(match):
            return None
        stop = time.monotonic() + _SLICE_SECONDS
        while time.monotonic() < stop:
            if match.over:
                return None
            if match.deal and datetime.fromisoformat(match.deal.until) <= now():
                with suppress(NotNow):
                    await self._writer.start_unstirred(match_id)
                # The match may belong in another lane once it is in play.
                return now()
            command = await self._due_command(match)
            if not isinstance(command, c.Command):
                return command
            try:
                match = await self._submit(match, command)
            except NotNow:
                match = (await self._store.current(match_id)).match
        return None if had_people and await self._abandoned.end(match) else now()

    async def _due_command(self, match: Match) -> c.Command | datetime | None:
        """The command that is due now, else when one will be."""
        if match.status == "waiting":
            expiry = self._writer.due_at(match)
            return c.Abort() if not match.deal and expiry and expiry <= now() else expiry
        for seat in match.decisions:
            if match.bot_level(seat):
                return c.Act(seat, await self._thinker.choose(match, seat))
        due_at = self._writer.due_at(match)
        if due_at is None or due_at > now():
            return due_at
        # An outage may only just have ended. A beat finds that out before anyone is timed out.
        await self._uptime.beat()
        resumed_at = self._uptime.resumed_at
        soonest, seat = min((deadline(match, s, resumed_at) or "", s) for s in match.decisions)
        due_at = datetime.fromisoformat(soonest)
        return c.Timeout(seat) if due_at <= now() else due_at

    async def _submit(self, seen: Match, command: c.Command) -> Match:
        def plan(match: Match) -> c.Command:
            if match.head != seen.head:
                raise NotNow("stale_decision", "The match moved on while the engine was choosing.")
            return command

        return (await self._writer.submit(seen.id, ENGINE, plan)).match
