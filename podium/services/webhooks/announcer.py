"""Follows the ledger, and queues a message for each webhook that an entry concerns.

The messages and the checkpoint share a commit, so each message is made once. The checkpoint is no
projection's, so a rebuild leaves it alone. Play does nothing for webhooks, and waits for none.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress

from podium.domain.ledger.entry import match_stream, stream_id
from podium.domain.matches.match import Match
from podium.projections.projection import Connection, recorded
from podium.services.clock import now
from podium.services.feed.items import subjects_of
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.matches.uptime import Uptime, deadline
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.storage import checkpoints, ledger
from podium.services.storage.due_work import schedule
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import Source
from podium.services.storage.tail import Batch, Tail
from podium.services.webhooks import tidings, webhook_store
from podium.services.webhooks.tidings import Tiding

_READER = "webhooks"
_POLL_SECONDS = 0.25
_IDLE_SECONDS = 2
_MAX_POSITIONS = 2000
# A match that is not cached takes a connection to replay, and play needs most of those.
_READS_AT_ONCE = 3


class Announcer:
    def __init__(
        self,
        database: Database,
        follower: Follower,
        store: MatchStore,
        uptime: Uptime,
        queued: asyncio.Event,
    ) -> None:
        self._database = database
        self._follower = follower
        self._store = store
        self._uptime = uptime
        self._queued = queued
        self._reached = 0
        self.webhook_added = asyncio.Event()

    async def run(self) -> None:
        await repeat("webhooks", self._catch_up, _POLL_SECONDS)

    async def announce_turns(self, match_id: str) -> None:
        """This is due work, for a match that the node which met its entries could not replay."""
        match = (await self._store.current(match_id)).match
        told = await webhook_store.subscriptions(self._database, set(filter(None, match.players)))
        turns = await self._turns(self._database, [match])
        await webhook_store.enqueue(self._database, tidings.addressed(turns, told))
        self._queued.set()

    async def _catch_up(self) -> None:
        self.webhook_added.clear()
        if await webhook_store.earliest(self._database) is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.webhook_added.wait(), _IDLE_SECONDS)
            return
        end = await self._follower.settle()
        while self._reached != end:
            async with self._database.transaction() as connection:
                reached, queued = await self._advance(connection, end)
            self._reached = reached
            if queued:
                self._queued.set()

    async def _advance(self, connection: Connection, end: int) -> tuple[int, int]:
        """The position reached, and the number of messages queued."""
        await checkpoints.register(connection, [_READER])
        checkpoint = (await checkpoints.lock(connection, [_READER]))[_READER]
        # What happened while there was no webhook is passed over unread.
        after = max(checkpoint, await webhook_store.earliest(connection) or 0)
        if after >= end:
            return end, 0
        tail = Tail(connection, after, streams=True)
        batch = await tail.peek(until=min(end, after + _MAX_POSITIONS))
        messages = await self._messages(connection, batch, after)
        await webhook_store.enqueue(connection, messages)
        await checkpoints.save(connection, [_READER], batch.until)
        return batch.until, len(messages)

    async def _messages(
        self, connection: Connection, batch: Batch, after: int
    ) -> list[webhook_store.Message]:
        matches, championships = await subjects_of(connection, batch.streams)
        news: list[Tiding] = []
        for entry in batch.recorded():
            if listing := matches.get(stream_id(entry.stream)):
                news += tidings.of_match(entry, listing)
            elif championship := championships.get(stream_id(entry.stream)):
                news += tidings.of_championship(entry, championship)
        playing = [each for each in matches.values() if each.status == "playing"]
        people = {player for each in playing for player in each.players if player}
        people.update(tiding.body.data.player for tiding in news)
        told = await webhook_store.subscriptions(connection, people)
        awaiting = {each.player for each in told if "turn" in each.events}
        watched = [each.id for each in playing if awaiting.intersection(each.players)]
        turns = await self._turns(connection, await self._present(connection, watched))
        news += [turn for turn in turns if after < turn.entry.position <= batch.until]
        return tidings.addressed(news, told)

    async def _present(self, connection: Connection, match_ids: Sequence[str]) -> list[Match]:
        """A match that this node cannot replay must hold up nobody else's news."""
        found: list[Snapshot | BaseException] = []
        for start in range(0, len(match_ids), _READS_AT_ONCE):
            reads = map(self._store.current, match_ids[start : start + _READS_AT_ONCE])
            found += await asyncio.gather(*reads, return_exceptions=True)
        matches = []
        for match_id, snapshot in zip(match_ids, found, strict=True):
            if isinstance(snapshot, BaseException):
                await schedule(connection, f"turns:{match_id}", now())
            else:
                matches.append(snapshot.match)
        return matches

    async def _turns(self, source: Source, matches: Iterable[Match]) -> Sequence[Tiding]:
        """The choices that are open to people now. One that has been made already is no news."""
        choices = [
            (match, seat, (match_stream(match.id), decision.seq))
            for match in matches
            for seat, decision in match.decisions.items()
            if match.players[seat]
        ]
        stored = await ledger.entries_at(source, {key for _, _, key in choices}) if choices else []
        entries = {
            (each.sealed.stream, each.sealed.seq): recorded(
                each.position, each.sealed.hash, each.sealed.body
            )
            for each in stored
        }
        resumed_at = self._uptime.resumed_at
        return [
            tidings.of_turn(entries[key], match, seat, deadline(match, seat, resumed_at))
            for match, seat, key in choices
        ]
