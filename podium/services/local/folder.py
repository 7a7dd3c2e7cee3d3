"""The data folder: its lock, the addresses that it publishes, and a place for the sockets."""

import fcntl
import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from podium.services.local.account import Account, is_root, make_folder
from podium.services.local.errors import LaunchError

_LOCK = "servers.lock"
_LOCK_PATIENCE = 1.0
# Such a path is short enough for a socket's address, and needs no quotes in a URL or a setting.
_FIT_FOR_SOCKETS = re.compile(r"[A-Za-z0-9_./-]{1,85}")


class ServerUrls(msgspec.Struct, frozen=True):
    """Where the local servers listen. One that was left out has no URL."""

    database_url: str | None
    redis_url: str | None


class _Holder(msgspec.Struct, frozen=True):
    """What the lock file says. It is true only while the lock is held."""

    pid: int
    urls: ServerUrls | None = None


class DataFolder:
    """A data folder that this process has locked."""

    def __init__(self, path: Path, lock: BinaryIO) -> None:
        self.path = path
        self._lock = lock
        # The mark labels this folder's server processes. It comes from the inode, which stays the
        # same when the folder is moved and differs in a copy.
        status = path.stat()
        identity = hashlib.sha256(f"{status.st_dev}:{status.st_ino}".encode())
        self.mark = f"podium-{identity.hexdigest()[:12]}"

    def publish(self, urls: ServerUrls | None) -> None:
        self._lock.truncate(0)
        self._lock.write(msgspec.json.encode(_Holder(os.getpid(), urls)))

    @contextmanager
    def sockets(self, account: Account) -> Iterator[Path]:
        """A private folder for the sockets: inside this one if it can be, else a temporary one."""
        inside = self.path / "sockets"
        temporary = [Path("/tmp"), Path(tempfile.gettempdir())]
        for stale in (inside, *(p for base in temporary for p in base.glob(f"{self.mark}-*"))):
            shutil.rmtree(stale, ignore_errors=True)
        if _FIT_FOR_SOCKETS.fullmatch(str(inside)) and account.can_enter(self.path):
            inside.mkdir(0o700)
            folder = inside
        else:
            base = next((path for path in temporary if os.access(path, os.W_OK)), temporary[-1])
            folder = Path(tempfile.mkdtemp(prefix=f"{self.mark}-", dir=base))
        try:
            account.take(folder)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def locked(path: Path) -> Iterator[DataFolder]:
    """Make the folder if need be and lock it. The kernel frees the lock of a killed process."""
    with _open_lock(path) as lock:
        # We wait a moment, because the lock may be held only briefly: by `published_urls`, or by
        # a process that has just been killed.
        deadline = time.monotonic() + _LOCK_PATIENCE
        while not _try_lock(lock, fcntl.LOCK_EX):
            if time.monotonic() > deadline:
                holder = _holder(lock)
                process = f" (process {holder.pid})" if holder else ""
                raise LaunchError(
                    f"The data folder {path} is in use by another Podium{process}. "
                    "Stop that one, or choose another folder with --data-dir."
                )
            time.sleep(0.05)
        folder = DataFolder(path, lock)
        folder.publish(None)
        yield folder


def published_urls(path: Path) -> ServerUrls | None:
    try:
        with (path / _LOCK).open("rb") as lock:
            holder = None if _try_lock(lock, fcntl.LOCK_SH) else _holder(lock)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise LaunchError(f"Cannot read the data folder {path}: {error.strerror}.") from error
    return holder.urls if holder else None


def open_private(path: Path) -> BinaryIO:
    """Open a file that only we may read, to read it and to add to its end."""
    flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW
    return os.fdopen(os.open(path, flags, 0o600), "a+b", buffering=0)


def _open_lock(path: Path) -> BinaryIO:
    advice = "Choose another folder with --data-dir."
    try:
        for part in (path, *path.parents):
            if part.exists() and not part.is_dir():
                raise LaunchError(f"Cannot keep data in {path}: {part} is a file. {advice}")
        make_folder(path, 0o711 if is_root() else 0o700)
        return open_private(path / _LOCK)
    except OSError as error:
        raise LaunchError(
            f"The data folder {path} is not writable: {error.strerror}. {advice}"
        ) from error


def _try_lock(lock: BinaryIO, kind: int) -> bool:
    try:
        fcntl.flock(lock, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _holder(lock: BinaryIO) -> _Holder | None:
    lock.seek(0)
    try:
        return msgspec.json.decode(lock.read(4096), type=_Holder)
    except msgspec.DecodeError:
        return None
