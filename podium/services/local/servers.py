"""Podium's own Postgres and Redis, running for as long as a `with` block lasts."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import platformdirs

from podium.services.local.account import Account, is_root
from podium.services.local.errors import LaunchError
from podium.services.local.folder import ServerUrls, locked, published_urls
from podium.services.local.postgres import Postgres, postgres_home, stored_major
from podium.services.local.programs import find_postgres, find_redis
from podium.services.local.redis import Redis


def default_data_dir() -> Path:
    if not is_root():
        return platformdirs.user_data_path("podium")
    if sys.platform == "linux":
        return Path("/var/lib/podium")
    return platformdirs.site_data_path("podium")


def _to_stderr(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class LocalServers:
    """Entering starts the servers or raises LaunchError; leaving stops them.

    A server that is left out is None, and so is its URL.
    """

    def __init__(
        self,
        data_dir: Path | str,
        *,
        postgres: bool = True,
        redis: bool = True,
        report: Callable[[str], None] = _to_stderr,
    ) -> None:
        self.data_dir = _absolute(data_dir)
        self.postgres: Postgres | None = None
        self.redis: Redis | None = None
        self._wants_postgres = postgres
        self._wants_redis = redis
        self._report = report
        self._failing: set[str] = set()
        self._running = ExitStack()

    @property
    def database_url(self) -> str | None:
        return self.postgres.url if self.postgres else None

    @property
    def redis_url(self) -> str | None:
        return self.redis.url if self.redis else None

    def __enter__(self) -> Self:
        # With no server to start there is no lock: nodes that are given URLs may share a folder.
        if self._wants_postgres or self._wants_redis:
            with ExitStack() as stack:
                try:
                    self._start(stack)
                except OSError as error:
                    raise LaunchError(
                        f"Could not start the local servers in {self.data_dir}: {error}"
                    ) from error
                self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def revive(self) -> None:
        """Start again any server that has died. A failure is reported once and not raised.

        It blocks until the server answers, so call it in a thread from an event loop.
        """
        for server in filter(None, (self.postgres, self.redis)):
            try:
                if server.revive():
                    self._report(f"{server.title} had died, and is running again")
                self._failing.discard(server.title)
            except LaunchError as error:
                if server.title not in self._failing:
                    self._report(str(error))
                self._failing.add(server.title)

    def _start(self, stack: ExitStack) -> None:
        folder = stack.enter_context(locked(self.data_dir))
        account = Account.for_servers(postgres_home(folder.path))
        sockets = stack.enter_context(folder.sockets(account))
        if self._wants_postgres:
            major = stored_major(folder.path)
            binaries = find_postgres(("postgres", "initdb"), major, account, self._report)
            self.postgres = Postgres(folder, account, sockets, binaries)
        if self._wants_redis:
            self.redis = Redis(folder, account, sockets, find_redis(account, self._report))
        for server in filter(None, (self.postgres, self.redis)):
            stack.callback(server.stop)
            server.start()
        folder.publish(ServerUrls(self.database_url, self.redis_url))


def running_urls(data_dir: Path | str) -> ServerUrls | None:
    """The URLs of the local servers that some process has running in this folder, if one has."""
    return published_urls(_absolute(data_dir))


def _absolute(folder: Path | str) -> Path:
    # Path's own methods would raise an error for an unknown `~user` or a loop of links.
    return Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111
