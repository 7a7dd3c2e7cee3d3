"""Tells players of their challenges and turns. One reader of the ledger serves a whole node."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from contextlib import aclosing

import msgspec

from podium.domain.ledger.entry import match_stream, stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.seats import InviteSeat
from podium.domain.replies.notices import MatchNotice
from podium.projections import match_list
from podium.projections.projection import Recorded
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.push.championship_news import ChampionshipNews
from podium.services.push.inbox import Inbox, Standing, standing_in, tidings
from podium.services.push.watching import Push
from podium.services.refusals import UnknownRules
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.damage import DamagedRecord
from podium.services.storage.follower import Follower
from podium.services.storage.ledger import Ledger
from podium.services.storage.tail import Tail

# A client that resumes hears of the endings it missed among this many of its newest matches.
RECALLED_MATCHES = 200
_POLL_SECONDS = 0.25
# This pause lets a busy node's changes gather, so that they share a round of queries.
_REST_SECONDS = 0.02


class Inboxes:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        bus: Bus,
        follower: Follower,
        store: MatchStore,
        reader: MatchReader,
        championships: ChampionshipNews,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._bus = bus
        self._follower = follower
        self._store = store
        self._reader = reader
        self._championships = championships
        self._of_player: dict[str, set[Inbox]] = {}
        self._of_match: dict[str, set[Inbox]] = {}
        self._unsubscribes: dict[str, Callable[[], None]] = {}
        # The ledger is followed only while there are inboxes.
        self._tail: Tail | None = None
        self._wake = asyncio.Event()

    async def run(self) -> None:
        await repeat("inboxes", self._deliver, _POLL_SECONDS, self._wake)

    def forget(self) -> None:
        """After a new timeline, positions may be given out again. The listeners are ended too."""
        self._tail = None

    async def follow(
        self, player: str, viewer: str | None, after: int, championships: bool
    ) -> AsyncGenerator[Push]:
        """What is open to the player, and all that changes after a position.

        Matches are shown as `viewer` sees them. The caller must close the generator.
        """
        inbox = Inbox(player, viewer, after, championships)
        self._of_player.setdefault(player, set()).add(inbox)
        try:
            reached, opening = await self._open(inbox), True
            while True:
                reached = max(reached, self._tail.position if self._tail else 0)
                async with aclosing(self._read(inbox, reached, opening)) as unread:
                    async for push in unread:
                        yield push
                opening = False
                await inbox.has_unread.wait()
        finally:
            for match_id in tuple(inbox.watched):
                self._forget(inbox, match_id)
            self._of_player[player].discard(inbox)
            if not self._of_player[player]:
                del self._of_player[player]

    async def _open(self, inbox: Inbox) -> int:
        """Marks as unread all that may matter up to the position returned."""
        last = await self._ledger.last_position()
        if self._tail is None:
            self._tail = Tail(self._database, last, streams=True)
        await self._follower.settle(last)
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, inbox.player)
            newest = await match_list.newest_of(connection, inbox.player, RECALLED_MATCHES)
        matches = [listing.id for listing in listings if inbox.player in listing.people()]
        # A listener that is not resuming needs these too: a match may have ended since `last`.
        grown = await self._ledger.grown_since(list(map(match_stream, newest)), inbox.position)
        matches += map(stream_id, grown)
        for match_id in matches:
            self._mark(inbox, match_id)
        if inbox.wants_championships:
            found = await self._championships.open_or_changed(inbox.player, inbox.position)
            inbox.unread_championships.update(found)
        return last

    async def _read(self, inbox: Inbox, reached: int, opening: bool) -> AsyncGenerator[Push]:
        """Only the last message moves the id on, so a client that is cut off misses nothing."""
        inbox.has_unread.clear()
        unread, inbox.unread = inbox.unread, set()
        championships, inbox.unread_championships = inbox.unread_championships, set()
        held = None
        for championship_id in sorted(championships):
            if held:
                yield held
            news = await self._championships.notice(championship_id, inbox.player)
            held = Push("championship", msgspec.json.encode(news), inbox.resume_id)
        for match_id in sorted(unread):
            try:
                snapshot = await self._store.current(match_id)
            except UnknownRules:
                inbox.skipped_at = inbox.resume_id
                continue
            except DamagedRecord:
                continue
            now = standing_in(snapshot.match, inbox.player)
            for tiding in tidings(await self._last_told(inbox, snapshot), now, opening):
                if held:
                    yield held
                view = await self._reader.show(snapshot, inbox.viewer)
                if await self._reader.is_void(snapshot.match):
                    view = msgspec.structs.replace(view, void=True)
                held = Push(tiding, msgspec.json.encode(MatchNotice(view)), inbox.resume_id)
            inbox.told[match_id] = now
            if not now.live and snapshot.position <= reached and match_id not in inbox.unread:
                self._forget(inbox, match_id)
        inbox.position = reached
        if held:
            yield held._replace(id=inbox.resume_id)

    async def _last_told(self, inbox: Inbox, present: Snapshot) -> Standing:
        """For a match that this inbox has not met, how it stood at the inbox's position."""
        match = present.match
        if match.id in inbox.told:
            return inbox.told[match.id]
        if present.position > inbox.position:
            seq = await self._ledger.seq_at(match.head.stream, inbox.position)
            if seq is None:
                return Standing()
            match = (await self._store.at(match.id, seq)).match
        return standing_in(match, inbox.player)

    def _mark(self, inbox: Inbox, match_id: str) -> None:
        if match_id not in self._of_match:
            self._of_match[match_id] = set()
            self._unsubscribes[match_id] = self._bus.subscribe(match_stream(match_id), self._hurry)
        self._of_match[match_id].add(inbox)
        inbox.watched.add(match_id)
        inbox.unread.add(match_id)
        inbox.has_unread.set()

    def _mark_championship(self, championship_id: str, player: str) -> None:
        for inbox in self._of_player.get(player, ()):
            if inbox.wants_championships:
                inbox.unread_championships.add(championship_id)
                inbox.has_unread.set()

    def _forget(self, inbox: Inbox, match_id: str) -> None:
        inbox.watched.discard(match_id)
        inbox.told.pop(match_id, None)
        self._of_match[match_id].discard(inbox)
        if not self._of_match[match_id]:
            del self._of_match[match_id]
            self._unsubscribes.pop(match_id)()

    def _hurry(self, notice: bytes) -> None:
        self._wake.set()

    async def _deliver(self) -> None:
        if not self._of_player:
            self._tail = None
        if self._tail is None:
            return
        async with self._tail.next_batch() as batch:
            entries = batch.recorded()
            concerned = await self._championships.concerned_by(entries)
            # Nothing waits after this, so a listener sees the marks and the new position together.
            for stream in batch.streams:
                for inbox in self._of_match.get(stream_id(stream), ()):
                    self._mark(inbox, stream_id(stream))
            for championship_id, player in concerned:
                self._mark_championship(championship_id, player)
            for match_id, player in _newcomers(entries):
                for inbox in self._of_player.get(player, ()):
                    self._mark(inbox, match_id)
        if batch.full:
            self._wake.set()
        if batch.streams:
            await asyncio.sleep(_REST_SECONDS)


def _newcomers(entries: Iterable[Recorded]) -> Iterator[tuple[str, str]]:
    """Each match, with a player whom one of these entries invites to it or seats in it."""
    for entry in entries:
        for created in entry.events_of(c.MatchCreated):
            for seat in created.seats:
                if isinstance(seat, InviteSeat):
                    yield stream_id(entry.stream), seat.player
        for taken in entry.events_of(c.SeatTaken):
            yield stream_id(entry.stream), taken.player
