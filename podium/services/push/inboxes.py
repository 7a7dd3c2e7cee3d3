"""Players' own streams. One reader of the ledger's tail serves all those of a node."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from contextlib import aclosing

import msgspec

from podium.domain.ledger.entry import match_stream, stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.seats import InviteSeat
from podium.projections import match_list
from podium.projections.projection import Recorded
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.push.championship_news import ChampionshipNews
from podium.services.push.inbox import Inbox, MatchNotice, Standing, standing_in, tidings
from podium.services.push.watching import Push
from podium.services.refusals import UnknownRules
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.storage.follower import Follower, milestones
from podium.services.storage.ledger import Ledger

# A client that resumes hears of the endings it missed among this many of its newest matches.
RECALLED_MATCHES = 200
_POLL_SECONDS = 0.25
# Lets a busy node's changes gather, so that they share a round of queries.
_REST_SECONDS = 0.02
_BATCH = 500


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
        # How far the inboxes have been handed the ledger's changes; None while there are none.
        self._position: int | None = None
        self._wake = asyncio.Event()

    async def run(self) -> None:
        await repeat("inboxes", self._deliver, _POLL_SECONDS, self._wake)

    async def follow(self, player: str, after: int, championships: bool) -> AsyncGenerator[Push]:
        """What is open to the player, and all that changes after a position. Close it."""
        inbox = Inbox(player, after, championships)
        self._of_player.setdefault(player, set()).add(inbox)
        try:
            reached, opening = await self._open(inbox), True
            while True:
                reached = max(reached, self._position or 0)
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
        if self._position is None:
            self._position = last
        await self._follower.settle(last)
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, inbox.player)
        matches = [listing.id for listing in listings if inbox.player in listing.people()]
        # Also for a new stream: a match may have ended since `last` was read.
        matches += await self._changed_since(inbox)
        for match_id in matches:
            self._mark(inbox, match_id)
        if inbox.wants_championships:
            found = await self._championships.open_or_changed(inbox.player, inbox.position)
            inbox.unread_championships.update(found)
        return last

    async def _changed_since(self, inbox: Inbox) -> list[str]:
        rows = await self._database.fetch(
            "select match from (select match from match_players where player = $1"
            "  order by position desc limit $3) newest"
            " where $2 < (select position from entries where stream = 'match:' || match"
            "  order by seq desc limit 1)",
            *(inbox.player, inbox.position, RECALLED_MATCHES),
        )
        return [row[0] for row in rows]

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
            now = standing_in(snapshot.match, inbox.player)
            for tiding in tidings(await self._last_told(inbox, snapshot), now, opening):
                if held:
                    yield held
                notice = MatchNotice(await self._reader.show(snapshot, inbox.player))
                held = Push(tiding, msgspec.json.encode(notice), inbox.resume_id)
            inbox.told[match_id] = now
            if not now.live and snapshot.position <= reached and match_id not in inbox.unread:
                self._forget(inbox, match_id)
        inbox.position = reached
        if held:
            yield held._replace(id=inbox.resume_id)

    async def _last_told(self, inbox: Inbox, present: Snapshot) -> Standing:
        """For a match that this stream has not met, how it stood at the inbox's position."""
        match = present.match
        if match.id in inbox.told:
            return inbox.told[match.id]
        if present.position > inbox.position:
            seq = await self._database.value(
                "select max(seq) from entries where stream = $1 and position <= $2",
                *(match.head.stream, inbox.position),
            )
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
            self._position = None
        if (after := self._position) is None:
            return
        last = await self._ledger.last_position()
        if last <= after:
            return
        async with self._database.connection() as connection:
            entries = await milestones(connection, after, _BATCH)
        if len(entries) == _BATCH:
            last = entries[-1].position
            self._wake.set()
        entries = [each for each in entries if each.position <= last]
        concerned = await self._championships.concerned_by(entries)
        # Nothing waits after this, so a reader sees the marks and the new position together.
        for stream in await self._ledger.streams_written(after, last):
            for inbox in self._of_match.get(stream_id(stream), ()):
                self._mark(inbox, stream_id(stream))
        for championship_id, player in concerned:
            self._mark_championship(championship_id, player)
        for match_id, player in _newcomers(entries):
            for inbox in self._of_player.get(player, ()):
                self._mark(inbox, match_id)
        self._position = last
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
