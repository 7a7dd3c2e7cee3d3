"""The listeners that are connected to this process, so that it can limit them and end them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

from podium.services.accounts.rates import network_of
from podium.services.accounts.tokens import REVOKED, Caller, Tokens
from podium.services.clock import now
from podium.services.push.listener_counts import ListenerCounts
from podium.services.refusals import TooMany, Unavailable
from podium.services.runtime import metrics
from podium.services.runtime.background import repeat
from podium.services.runtime.bus import Bus
from podium.services.runtime.database_watch import DatabaseWatch
from podium.services.settings import Settings

Close = Callable[[], object]

# Many spectators can be behind one address, so it may have the listeners of this many players.
PLAYERS_AT_AN_ADDRESS = 20
_POLL_SECONDS = 1
# This is the event and data of the last message to a listener whose place may have been lost.
FAILOVER = ("failover", b'{"detail":"The last messages may have been undone: start afresh."}')


class Listeners:
    def __init__(self, settings: Settings, watch: DatabaseWatch, bus: Bus, tokens: Tokens) -> None:
        self._settings = settings
        self._watch = watch
        self._tokens = tokens
        self._counts = ListenerCounts(bus)
        # These are kept by token id, and those of spectators under None.
        self._closers: dict[str | None, dict[object, Close]] = {}
        # A token can be revoked between its check and the start of its listener.
        self._unchecked: set[str] = set()
        self._revocations_seen = -1
        self.closing = False
        # A listener that ends after this has moved tells its client of the failover.
        self.failovers = 0
        self._wake = asyncio.Event()
        bus.subscribe(REVOKED, lambda _: self._wake.set())

    @asynccontextmanager
    async def hold(self, caller: Caller | None, address: str, close: Close) -> AsyncIterator[None]:
        """Counts a listener as connected, or refuses it. `close` is called when it must end."""
        with ExitStack() as held:
            if self._settings.rate_limits == "on":
                await self._count(caller, address, held)
            if self.closing:
                raise Unavailable("shutting_down", "This node is stopping: connect again.")
            held.enter_context(self._closable(caller.token_id if caller else None, close))
            if caller and caller.expires_at:
                seconds = (caller.expires_at - now()).total_seconds()
                held.callback(asyncio.get_running_loop().call_later(seconds, close).cancel)
            yield

    async def outlast_outage(self) -> None:
        """A listener that Postgres has failed waits here, as the outage may end in a failover.

        If it ended at once, its client would resume from a place that may then have been lost.
        """
        while await self._watch.trouble():
            await asyncio.sleep(_POLL_SECONDS)

    def close_all(self) -> None:
        self.closing = True
        self._close(list(self._closers))

    def close_for_failover(self) -> None:
        self.failovers += 1
        self._close(list(self._closers))

    async def run(self) -> None:
        await asyncio.gather(
            self._counts.run(),
            repeat("revoked listeners", self._close_revoked, _POLL_SECONDS, self._wake),
        )

    async def _count(self, caller: Caller | None, address: str, held: ExitStack) -> None:
        limit = self._settings.max_open_streams
        if caller:
            holder, who = caller.player, "A player"
        else:
            holder, who = network_of(address), "Without a token, an address"
            limit *= PLAYERS_AT_AN_ADDRESS
        held.callback(self._counts.remove, holder)
        if await self._counts.add(holder) > limit:
            detail = f"{who} may have {limit} streams open: close one first."
            raise TooMany("too_many_streams", detail, retry_after_s=5)

    @contextmanager
    def _closable(self, token_id: str | None, close: Close) -> Iterator[None]:
        closers, handle = self._closers.setdefault(token_id, {}), object()
        closers[handle] = close
        if token_id:
            self._unchecked.add(token_id)
        metrics.OPEN_STREAMS.inc()
        try:
            yield
        finally:
            metrics.OPEN_STREAMS.dec()
            del closers[handle]
            if not closers:
                del self._closers[token_id]

    def _close(self, token_ids: Iterable[str | None]) -> None:
        for token_id in token_ids:
            for close in list(self._closers.get(token_id, {}).values()):
                close()

    async def _close_revoked(self) -> None:
        """Finds the revoked tokens in Postgres. Redis only says when to look at once."""
        if not any(self._closers):
            self._unchecked.clear()
            return
        revocations = await self._tokens.revocations()
        doubtful, self._unchecked = self._unchecked, set()
        if revocations != self._revocations_seen:
            doubtful = set(filter(None, self._closers))
        # If the query fails, the next round checks every token.
        self._revocations_seen = -1
        if doubtful:
            self._close(await self._tokens.revoked_among(doubtful))
        self._revocations_seen = revocations
