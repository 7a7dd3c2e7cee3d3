"""Live matches for a node's listeners: one subscription for a match, one encoding for a seat.

Listeners have no queues. Each keeps its place in the match's recent entries, and one that falls
behind those replays from Postgres, so a slow reader costs no memory and misses nothing.

An entry comes from this process's own commit, or from Postgres. Redis carries only its seq.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from functools import partial

import msgspec

from podium.services.accounts.recent_names import RecentNames
from podium.services.matches import match_views as views
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.matches.recent_views import RecentViews
from podium.services.matches.uptime import Uptime
from podium.services.refusals import Unavailable
from podium.services.runtime.background import Bell, repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.storage.ledger import Ledger, Pending, Stored, Write
from podium.services.storage.tail import Tail

_RECENT = 32
_MAX_INBOX = 256
_SEQ_DIGITS = 10
_SWEEP_SECONDS = 0.5
# A match that has gone quiet lets its recent entries go, so that idle listeners stay small.
_SWEEPS_TO_FORGET = 10

_encode_json = msgspec.json.Encoder().encode


class Frame:
    """One entry of a match, encoded once for each seat that asks."""

    __slots__ = ("_encoded", "_names", "_resumed_at", "_views", "_whole", "snapshot")

    def __init__(
        self,
        snapshot: Snapshot,
        names: views.Names,
        whole: bool,
        resumed_at: str,
        made: RecentViews,
    ) -> None:
        self.snapshot = snapshot
        self._views = made
        self._names = names
        self._whole = whole
        self._resumed_at = resumed_at
        self._encoded: dict[tuple[int | None, bool], bytes] = {}

    def json_for(self, viewer: str | None, seat: int | None = None, text: bool = False) -> bytes:
        """The `Update` for a player or a spectator, or for `seat` if one is named."""
        seat = self.snapshot.match.seat_of(viewer) if seat is None else seat
        if (key := (seat, text)) not in self._encoded:
            view = self._views.of(self.snapshot, seat, self._names, self._resumed_at)
            self._encoded[key] = _encode_json(views.update(self.snapshot, view, self._whole, text))
        return self._encoded[key]


class _Feed:
    def __init__(self, latest: Snapshot) -> None:
        self.latest = latest
        self.recent: deque[Frame] = deque(maxlen=_RECENT)
        # These are the entries that this process has committed, and the last seq that Redis named.
        self.inbox: deque[tuple[Pending, int]] = deque(maxlen=_MAX_INBOX)
        self.rumoured = 0
        self.grew = Bell()
        self.listeners = 0
        self.behind = True
        self.retired = False
        self.task: asyncio.Task[None] | None = None
        self.quiet_sweeps = 0


class Feeds:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        bus: Bus,
        store: MatchStore,
        reader: MatchReader,
        names: RecentNames,
        uptime: Uptime,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._bus = bus
        self._store = store
        self._reader = reader
        self._views = reader.recent_views
        self._names = names
        self._uptime = uptime
        self._feeds: dict[str, _Feed] = {}
        # These refer to their feeds. Inside one they would make a cycle, which is freed late.
        self._unsubscribe: dict[str, Callable[[], None]] = {}
        # The sweep follows the ledger only while there are feeds.
        self._tail: Tail | None = None
        # Recent entries hold names, so they go when any name is changed or erased.
        self._name_changes = names.changes

    def on_commit(self, write: Write, positions: Sequence[int]) -> None:
        for pending, position in zip(write.entries, positions, strict=True):
            sealed = pending.sealed
            self._bus.offer(sealed.stream, b"%d" % sealed.seq)
            if feed := self._feeds.get(sealed.stream):
                feed.inbox.append((pending, position))
                self._start(feed)

    def forget(self) -> None:
        """After a new timeline, no listener's place can be trusted."""
        self._tail = None
        for feed in list(self._feeds.values()):
            self._retire(feed)

    async def run(self) -> None:
        await repeat("feeds", self._sweep, _SWEEP_SECONDS)

    async def follow(self, present: Snapshot, after: int | None) -> AsyncGenerator[Frame]:
        """Every entry after `after`, or from the present one, to the match's last.

        The caller must close the generator.
        """
        stream = present.match.head.stream
        feed = self._join(stream, present)
        try:
            if after is None:
                yield self._frame(present, await self._reader.names_in(present.match))
            seq = present.seq if after is None else after
            del present
            while (missing := feed.latest.seq - seq) > 0 or not feed.latest.match.over:
                if feed.retired:
                    raise Unavailable("database_away", "The database went back: connect again.")
                if missing <= 0:
                    await feed.grew.wait()
                elif missing <= len(feed.recent):
                    seq += 1
                    yield feed.recent[-missing]
                else:
                    latest = feed.latest
                    async for frame in self._replay(latest, seq):
                        yield frame
                    seq = latest.seq
        finally:
            feed.listeners -= 1
            if not feed.listeners:
                self._retire(feed)

    def _retire(self, feed: _Feed) -> None:
        if not feed.retired:
            feed.retired = True
            feed.grew.ring()
            self._unsubscribe.pop(feed.latest.entry.stream)()
            del self._feeds[feed.latest.entry.stream]

    async def _replay(self, latest: Snapshot, after: int) -> AsyncGenerator[Frame]:
        seated, names = None, {}
        async for snapshot in self._store.history(latest.match.id, after, latest.seq):
            if snapshot.seq > after:
                if snapshot.match.players != seated:
                    seated = snapshot.match.players
                    names = dict(await self._reader.names_in(snapshot.match))
                resumed_at = self._uptime.resumed_at if snapshot.seq == latest.seq else ""
                yield Frame(snapshot, names, latest.match.over, resumed_at, self._views)
                # Sending to a fast reader never waits, so give other requests their turn.
                await asyncio.sleep(0)

    def _frame(self, snapshot: Snapshot, names: views.Names) -> Frame:
        return Frame(snapshot, names, snapshot.match.over, self._uptime.resumed_at, self._views)

    def _join(self, stream: str, present: Snapshot) -> _Feed:
        if (feed := self._feeds.get(stream)) is None:
            feed = self._feeds[stream] = _Feed(present)
            self._unsubscribe[stream] = self._bus.subscribe(stream, partial(self._receive, feed))
        feed.listeners += 1
        if feed.behind or feed.latest.seq < present.seq:
            self._fetch(feed)
        return feed

    def _receive(self, feed: _Feed, notice: bytes) -> None:
        if notice.isdigit() and (seq := int(notice[:_SEQ_DIGITS])) > feed.latest.seq:
            feed.rumoured = seq
            self._start(feed)

    def _fetch(self, feed: _Feed) -> None:
        feed.behind = True
        self._start(feed)

    def _start(self, feed: _Feed) -> None:
        if feed.task is None:
            feed.task = asyncio.create_task(self._advance(feed))

    async def _advance(self, feed: _Feed) -> None:
        try:
            # The writer goes first, so that the state which it has just worked out is in the cache.
            await asyncio.sleep(0)
            while not feed.retired:
                if feed.inbox:
                    pending, position = feed.inbox.popleft()
                    if pending.previous == feed.latest.match.head.hash:
                        await self._add(feed, Stored(pending.sealed, position))
                    elif pending.sealed.seq > feed.latest.seq:
                        feed.behind = True
                elif feed.behind or feed.rumoured > feed.latest.seq:
                    feed.behind, feed.rumoured = False, 0
                    if (missed := await self._ledger.since(feed.latest.match.head)) is None:
                        # A failover lost its last entry, and the new ones do not follow from that.
                        self._retire(feed)
                    for stored in missed or ():
                        await self._add(feed, stored)
                else:
                    break
        except Exception as error:
            feed.behind = True
            if not isinstance(error, Unavailable):
                log.exception("feed.failed", match=feed.latest.match.id)
        finally:
            feed.task = None

    async def _add(self, feed: _Feed, stored: Stored) -> None:
        snapshot = self._store.guess(feed.latest.match.id)
        if snapshot is None or snapshot.match.head.hash != stored.sealed.hash:
            snapshot = feed.latest.then(stored)
            self._store.remember(snapshot)
        feed.recent.append(
            self._frame(snapshot, await self._reader.recent_names_in(snapshot.match))
        )
        feed.latest, feed.quiet_sweeps = snapshot, 0
        feed.grew.ring()

    async def _sweep(self) -> None:
        """Finds in Postgres whatever Redis did not bring. Idle feeds add no queries."""
        if not self._feeds:
            self._tail = None
        elif self._tail is None:
            last = await self._ledger.last_position()
            self._tail = Tail(self._database, last, entries="none", streams=True)
            for feed in self._feeds.values():
                self._fetch(feed)
        else:
            async with self._tail.next_batch() as batch:
                for stream, feed in self._feeds.items():
                    if feed.behind or batch.streams.get(stream, 0) > feed.latest.seq:
                        self._fetch(feed)
        self._forget_old_frames()

    def _forget_old_frames(self) -> None:
        renamed = self._name_changes != self._names.changes
        self._name_changes = self._names.changes
        for feed in self._feeds.values():
            feed.quiet_sweeps += 1
            if renamed or feed.quiet_sweeps == _SWEEPS_TO_FORGET:
                feed.recent.clear()
