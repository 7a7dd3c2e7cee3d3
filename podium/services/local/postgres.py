"""The local Postgres, and the cluster that it keeps in the data folder."""

import os
import secrets
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import psutil

from podium.services.local.account import Account, make_folder
from podium.services.local.errors import LaunchError
from podium.services.local.folder import DataFolder
from podium.services.local.process import is_alive
from podium.services.local.server import Server

_NAME = "podium"  # The superuser and the database both have this name.
_CLUSTER = "cluster"
_PORT = 5432  # No TCP port is opened: the number is only part of the socket's name.
_SETTINGS = {
    "listen_addresses": "",
    "port": _PORT,
    "unix_socket_permissions": "0700",
    "max_connections": 250,  # Up to 16 workers take 12 each, and the rest are for tools.
    "fsync": "on",
    "synchronous_commit": "on",
    "log_checkpoints": "off",
}


def postgres_home(data_dir: Path) -> Path:
    """The part of a data folder that belongs to the servers' user."""
    return data_dir / "postgres"


def stored_major(data_dir: Path) -> int | None:
    """The major version that wrote the folder's cluster, which no other version can open."""
    cluster = postgres_home(data_dir) / _CLUSTER
    try:
        return int((cluster / "PG_VERSION").read_text()) if cluster.exists() else None
    except PermissionError as error:
        raise LaunchError(
            f"{cluster} belongs to another user. "
            "Run Podium as that user, or choose another folder with --data-dir."
        ) from error
    except (OSError, ValueError) as error:
        raise LaunchError(
            f"The database in {cluster} is damaged: its PG_VERSION file holds no version. "
            "Restore a backup into another folder."
        ) from error


class Postgres(Server):
    title = "Postgres"
    programs = ("postgres", "initdb")
    stop_signal = signal.SIGINT  # This asks for a fast shutdown, which waits for no client.

    def __init__(self, folder: DataFolder, account: Account, sockets: Path, binaries: Path) -> None:
        super().__init__(folder, account, sockets)
        self._binaries = binaries
        self._home = postgres_home(folder.path)
        self._cluster = self._home / _CLUSTER

    @property
    def url(self) -> str:
        return f"postgresql://{_NAME}@/{_NAME}?host={self._sockets}&port={_PORT}"

    def _launch(self) -> None:
        make_folder(self._home, 0o700)
        self._account.take(self._home)
        descriptor = os.open(self._home, os.O_RDONLY | os.O_DIRECTORY)
        try:
            home = self._way_home(descriptor)
            if not self._cluster.exists():
                self._create_cluster(home)
            self._remove_stale_locks()
            # Postgres insists on this mode, which a copied folder may have lost.
            self._cluster.chmod(0o700)
            settings = _SETTINGS | {
                "unix_socket_directories": self._sockets,
                "cluster_name": self._mark,
            }
            options = [f"--{name}={value}" for name, value in settings.items()]
            command = [self._binaries / "postgres", "-D", home / _CLUSTER, *options]
            self._run([str(word) for word in command], until=self._is_ready)
        finally:
            self._inherited_fds = ()
            os.close(descriptor)

    def _way_home(self, descriptor: int) -> Path:
        """The path by which the servers' user reaches its own folder.

        If a parent folder is closed to that user, Linux lets them in through a descriptor that we
        opened. They get this one folder, and no other folder's permissions change.
        """
        if self._account.can_enter(self._home):
            return self._home
        shortcut = Path(f"/proc/self/fd/{descriptor}")
        if self._account.can_enter(shortcut, pass_fds=[descriptor]):
            self._inherited_fds = (descriptor,)
            return shortcut
        self._account.require_way_to(self._home, "Choose another folder with --data-dir.")
        return self._home

    def _create_cluster(self, home: Path) -> None:
        """Build it under another name, so that a cluster either is complete or is not there."""
        for abandoned in self._home.glob("unfinished-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = f"unfinished-{self._mark}-{secrets.token_hex(4)}"
        # No password is needed: there is no TCP port, and the socket's folder is private.
        options = [f"--username={_NAME}", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        self._run([self._binaries / "initdb", "-D", home / draft, *options])
        alone = ["--single", "-D", str(home / draft), "--exit_on_error=on", "postgres"]
        self._run(
            [self._binaries / "postgres", *alone], typed=f"CREATE DATABASE {_NAME}\n".encode()
        )
        (self._home / draft).rename(self._cluster)
        _flush(self._home)

    def _remove_stale_locks(self) -> None:
        """Postgres will not start while its lock files name a pid that exists, whoever has it."""
        if pid := self._started_by_others():
            raise LaunchError(
                f"The database in {self._cluster} is in use by a Postgres that Podium did not "
                f"start (process {pid}). Stop that one first."
            )
        (self._cluster / "postmaster.pid").unlink(missing_ok=True)
        (self._sockets / f".s.PGSQL.{_PORT}.lock").unlink(missing_ok=True)

    def _started_by_others(self) -> int | None:
        with suppress(ValueError, OSError, psutil.Error):
            pid, folder, started, *_ = self._pid_file()
            process = psutil.Process(abs(int(pid)))  # Single-user mode writes its pid negated.
            if (
                is_alive(process)
                and process.name() in ("postgres", "postmaster")
                and abs(process.create_time() - int(started)) < 5
                and self._cluster.samefile(folder)
            ):
                return process.pid
        return None

    def _is_ready(self) -> bool:
        return self._pid_file()[-1:] == ["ready"]

    def _pid_file(self) -> list[str]:
        try:
            content = (self._cluster / "postmaster.pid").read_bytes()
        except FileNotFoundError:
            return []
        return [line.strip() for line in os.fsdecode(content).splitlines()]


def _flush(folder: Path) -> None:
    """Make a rename in this folder survive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
