"""Redis pub/sub. It is only a fast path: any message may be lost, and readers also poll.

A message is a hint to look in Postgres, and is never believed: a copy of the database's files has
the same channels as the original.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from urllib.parse import parse_qs, urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

from podium.domain.refusals import Malformed
from podium.services.runtime.logs import log, warn_seldom
from podium.services.runtime.roster import ROSTER, Roster

Listener = Callable[[bytes], None]

_MAX_UNSENT = 10_000
_RETRY_SECONDS = 0.5
_PING_SECONDS = 5
_PATIENCE_SECONDS = 2
_TRIAL_SCRIPT = "return redis.call('DEL', ARGV[1])"


def redis_pool(url: str) -> ConnectionPool:
    try:
        pool = ConnectionPool.from_url(url, protocol=2, socket_connect_timeout=1)
    except ValueError:
        # The parser's own message can quote the password.
        detail = (
            "PODIUM_REDIS_URL is not usable. Write redis://:PASSWORD@HOST:PORT or unix://PATH,"
            " and percent-encode any of @ : / ? # % in the password."
        )
        raise Malformed(detail) from None
    # We set our own time limits. The client's uses `wait_for`, which can lose a cancellation.
    pool.connection_kwargs["socket_timeout"] = None
    try:
        pool.connection_class(**pool.connection_kwargs)
    except (TypeError, ValueError, AttributeError, RedisError):
        detail = "PODIUM_REDIS_URL has an option that Redis's client rejects. Check or remove: "
        raise Malformed(f"{detail}{', '.join(parse_qs(urlsplit(url).query))}.") from None
    return pool


class Bus:
    def __init__(self, url: str, namespace: str) -> None:
        self._pool = redis_pool(url)
        self.redis = Redis(connection_pool=self._pool)
        # The prefix starts every channel and key, so that databases can share a Redis.
        self.prefix = f"podium:{namespace}:"
        self.connected = False
        self._runs_scripts = False
        self._listeners: dict[str, set[Listener]] = {}
        self._unsent: deque[tuple[str, str, bytes]] = deque(maxlen=_MAX_UNSENT)
        self._has_unsent = asyncio.Event()
        self._changed: set[str] = set()
        self._has_changed = asyncio.Event()
        self._heard = False
        self._roster = Roster(self._listeners, self.publish)
        self.subscribe(ROSTER, self._hear_roster)

    @property
    def working(self) -> bool:
        return self.connected and self._runs_scripts

    def publish(self, channel: str, message: bytes) -> None:
        self._unsent.append(("PUBLISH", self.prefix + channel, message))
        self._has_unsent.set()

    def offer(self, channel: str, message: bytes) -> None:
        """Publishes only if another worker listens. Each message must outdate those before it."""
        self._roster.offer(channel, message)

    def subscribe(self, channel: str, listener: Listener) -> Callable[[], None]:
        """Returns the function that ends the subscription."""
        if channel not in self._listeners:
            self._note_change(channel)
        self._listeners.setdefault(channel, set()).add(listener)

        def unsubscribe() -> None:
            self._listeners[channel].discard(listener)
            if not self._listeners[channel]:
                del self._listeners[channel]
                self._note_change(channel)

        return unsubscribe

    async def run(self) -> None:
        complaint: type[Exception] | None = None
        try:
            while True:
                try:
                    # This needs its own task: in Python 3.11 a failed group leaves its task half
                    # cancelled.
                    await asyncio.create_task(self._serve())
                except* Exception as failures:
                    # The client uses some of the URL's options unchecked, so any error can come.
                    failure = failures.exceptions[0]
                    if self.connected or type(failure) is not complaint:
                        log.warning("redis.away", reason=str(failure) or "no answer")
                    complaint = type(failure)
                self.connected = False
                await asyncio.sleep(_RETRY_SECONDS)
                self._unsent.clear()
                self._changed.clear()
        finally:
            self.connected = False
            await self._pool.disconnect()

    def _note_change(self, channel: str) -> None:
        self._changed.add(channel)
        self._has_changed.set()

    def _hear_roster(self, message: bytes) -> None:
        self._roster.hear(message)
        self._has_unsent.set()

    async def _serve(self) -> None:
        sender = self._pool.connection_class(**self._pool.connection_kwargs)
        receiver = self._pool.connection_class(**self._pool.connection_kwargs)
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await sender.connect()  # type: ignore[no-untyped-call]
                await receiver.connect()  # type: ignore[no-untyped-call]
                await self._try_channels(sender, receiver)
                await self._try_scripts()
            self.connected = True
            self._changed = set(self._listeners)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._send(sender))
                group.create_task(self._keep_subscriptions(receiver))
                group.create_task(self._receive(receiver))
                group.create_task(self._notice_silence())
        finally:
            await sender.disconnect(nowait=True)
            await receiver.disconnect(nowait=True)

    async def _try_channels(self, sender: AbstractConnection, receiver: AbstractConnection) -> None:
        """The sender is about to stop reading replies, and would never hear of a refusal."""
        channel = f"{self.prefix}trial"
        for connection, *command in (
            (sender, "CLIENT", "REPLY", "ON"),
            (sender, "PUBLISH", channel, ""),
            (receiver, "PING"),
            (receiver, "SUBSCRIBE", f"{channel}:unused"),
            (receiver, "UNSUBSCRIBE", f"{channel}:unused"),
        ):
            await connection.send_command(*command)
            await connection.read_response()

    async def _try_scripts(self) -> None:
        """Without scripts each worker keeps rate limits by itself, and the channels still serve."""
        try:
            await self.redis.eval(_TRIAL_SCRIPT, 0, f"{self.prefix}trial")
        except ResponseError as error:
            warn_seldom("redis.refused", reason=str(error))
            self._runs_scripts = False
        else:
            self._runs_scripts = True

    async def _send(self, connection: AbstractConnection) -> None:
        # Nobody acts on PUBLISH's reply, and reading it costs more than sending.
        await connection.send_command("CLIENT", "REPLY", "OFF")
        while True:
            await self._has_unsent.wait()
            if news := self._roster.take_news():
                self.publish(ROSTER, news)
            self._has_unsent.clear()
            if not self._unsent:
                continue
            packed = connection.pack_commands(self._unsent)
            self._unsent.clear()
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await connection.send_packed_command(packed, check_health=False)

    async def _keep_subscriptions(self, connection: AbstractConnection) -> None:
        while True:
            self._has_changed.clear()
            changed, self._changed = self._changed, set()
            if wanted := changed & self._listeners.keys():
                await connection.send_command("SUBSCRIBE", *(self.prefix + c for c in wanted))
            if unwanted := changed - wanted:
                await connection.send_command("UNSUBSCRIBE", *(self.prefix + c for c in unwanted))
            try:
                async with asyncio.timeout(_PING_SECONDS):
                    await self._has_changed.wait()
            except TimeoutError:
                await connection.send_command("PING")

    async def _receive(self, connection: AbstractConnection) -> None:
        while True:
            reply = await connection.read_response()
            self._heard = True
            match reply:
                case [b"message", name, message]:
                    self._deliver(name.decode().removeprefix(self.prefix), message)
                case [b"subscribe" | b"unsubscribe" as change, name, _]:
                    # Others are told only now, so whatever they send in answer will arrive.
                    note = self._roster.joined if change == b"subscribe" else self._roster.left
                    note(name.decode().removeprefix(self.prefix))
                    self._has_unsent.set()

    async def _notice_silence(self) -> None:
        """A time limit on each read would cost more than the read."""
        while True:
            self._heard = False
            await asyncio.sleep(2 * _PING_SECONDS)
            if not self._heard:
                raise TimeoutError("Redis does not answer pings")
            async with asyncio.timeout(2 * _PING_SECONDS):
                await self._try_scripts()

    def _deliver(self, channel: str, message: bytes) -> None:
        for listener in tuple(self._listeners.get(channel, ())):
            listener(message)
