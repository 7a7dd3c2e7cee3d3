"""The life of one local server: starting, stopping, dying and starting again."""

import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from podium.services.local.account import Account
from podium.services.local.errors import LaunchError, last_lines
from podium.services.local.folder import DataFolder, open_private
from podium.services.local.process import Watched, kill_marked

_START_PATIENCE = 300.0  # Postgres may have a long log to replay after a crash.
_LONGEST_KEPT_LOG = 10_000_000


class Server(ABC):
    """A Postgres or Redis that we run. Any thread may call the public methods."""

    title: ClassVar[str]
    programs: ClassVar[tuple[str, ...]]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, folder: DataFolder, account: Account, sockets: Path) -> None:
        self.log = folder.path / f"{self.title.lower()}.log"
        self._mark = folder.mark
        self._account = account
        self._sockets = sockets
        self._inherited_fds: tuple[int, ...] = ()
        self._process: Watched | None = None
        self._wanted = False
        self._turn = threading.Lock()

    @property
    @abstractmethod
    def url(self) -> str:
        """Where the server listens. A restart does not change it."""

    @abstractmethod
    def _launch(self) -> None:
        """Start the server, none of whose processes is left, and return when it answers."""

    @property
    def pid(self) -> int | None:
        """The server's main process, or None if it is not running."""
        with self._turn:
            return self._process.pid if self._process and self._is_running() else None

    def start(self) -> None:
        """Return once the server accepts connections."""
        with self._turn:
            self._wanted = True
            if not self._is_running():
                self._start()

    def stop(self) -> None:
        """Shut down in good order. `revive` leaves a stopped server alone."""
        # The flag is set before the lock is taken, so that a start in another thread gives up.
        self._wanted = False
        with self._turn:
            self._end(Watched.stop)

    def kill(self) -> None:
        """End all of the server's processes as `kill -9` would."""
        with self._turn:
            self._end(Watched.kill)

    def revive(self) -> bool:
        """Start the server again if it has died, and say whether it had."""
        with self._turn:
            if not self._wanted or self._is_running():
                return False
            self._start()
            return True

    def _is_running(self) -> bool:
        return self._process is not None and self._process.exit_status() is None

    def _start(self) -> None:
        self._end(Watched.kill)
        try:
            self._launch()
        except OSError as error:
            self._end(Watched.stop)
            raise LaunchError(f"{self.title} could not start: {error}") from error
        except BaseException:
            self._end(Watched.stop)
            raise

    def _end(self, how: Callable[[Watched], None]) -> None:
        try:
            if self._process:
                how(self._process)
        finally:
            self._process = None
            kill_marked(self._mark, self.programs)

    def _run(
        self,
        command: Sequence[str | Path],
        *,
        until: Callable[[], bool] | None = None,
        typed: bytes = b"",
    ) -> None:
        """Run a program until a condition holds, or with none, to its successful end."""
        reader, writer = os.pipe()
        with os.fdopen(writer, "wb") as keyboard:
            keyboard.write(typed)
        with os.fdopen(reader, "rb"), open_private(self.log) as log:
            if log.seek(0, os.SEEK_END) > _LONGEST_KEPT_LOG:
                log.truncate(0)
            beginning = log.seek(0, os.SEEK_END)
            child = self._account.spawn(
                command, output=log, stdin=reader, pass_fds=self._inherited_fds
            )
            self._process = Watched(child, self.stop_signal)
            if failure := self._wait(self._process, until):
                log.seek(beginning)
                raise LaunchError(
                    f"{self.title} could not start: {Path(command[0]).name} {failure}. "
                    f"The end of {self.log}:\n{last_lines(log.read())}"
                )

    def _wait(self, process: Watched, until: Callable[[], bool] | None) -> str | None:
        """What went wrong, if anything did."""
        deadline = time.monotonic() + _START_PATIENCE
        while (status := process.exit_status()) is None:
            if until and until():
                return None
            if not self._wanted:
                return "was told to stop"
            if time.monotonic() > deadline:
                return f"was not ready after {_START_PATIENCE:.0f} seconds"
            time.sleep(0.01)
        return f"ended with status {status}" if status or until else None
