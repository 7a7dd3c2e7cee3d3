"""Child processes that do not outlive us, and the search for any that did."""

import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from podium.services.local.errors import LaunchError

_STOP_PATIENCE = 20.0
_KILL_PATIENCE = 20.0
# The watchdog reads a pipe whose other end only this process holds. When this process dies, even
# by `kill -9`, `read` returns and the watchdog signals the child.
_WATCHDOG = 'read -r _; kill -s "$0" "$1"'


class Watched:
    """A child, and a watchdog that tells it to stop should we die first."""

    def __init__(self, child: subprocess.Popen[bytes], stop_signal: signal.Signals) -> None:
        self._child = child
        self._stop_signal = stop_signal
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, stop_signal.name.removeprefix("SIG"), str(child.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            cwd="/",
            start_new_session=True,
        )

    @property
    def pid(self) -> int:
        return self._child.pid

    def exit_status(self) -> int | None:
        """The child's exit status, or None while it runs."""
        status = self._child.poll()
        if status is not None and self._watchdog.returncode is None:
            # The child's pid is free for reuse now, so the watchdog must never fire.
            self._watchdog.kill()
            self._watchdog.communicate()
        return status

    def stop(self) -> None:
        """Ask the child to stop, and kill it if it will not or if we are interrupted."""
        deadline = time.monotonic() + _STOP_PATIENCE
        try:
            while self.exit_status() is None and time.monotonic() < deadline:
                # The signal is repeated, because a child that is still starting may ignore it.
                self._child.send_signal(self._stop_signal)
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(1)
        finally:
            self.kill()

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        self.exit_status()


def is_alive(process: psutil.Process) -> bool:
    """A zombie is dead: it holds nothing but its pid, though nobody may ever reap it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill_marked(mark: str, programs: Sequence[str]) -> None:
    """Kill the processes of these programs that carry a data folder's mark, and their children.

    A stored pid may be another program's by now, and would miss the backends of a dead Postgres.
    The mark is in the command line of every process that was started for the folder.
    """
    deadline = time.monotonic() + _KILL_PATIENCE
    doomed: set[psutil.Process] = set()
    while doomed := {p for p in doomed | _marked(mark, programs) if is_alive(p)}:
        if time.monotonic() > deadline:
            pids = ", ".join(str(process.pid) for process in doomed)
            raise LaunchError(f"A server of an earlier run will not stop (process {pids}).")
        for process in doomed:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.01)


def _marked(mark: str, programs: Sequence[str]) -> set[psutil.Process]:
    found = set()
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.name() in programs and mark in " ".join(process.cmdline()):
                found |= {process, *process.children(recursive=True)}
    return found
