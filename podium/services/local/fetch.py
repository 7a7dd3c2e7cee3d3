"""The cache of servers fetched from conda-forge, which all of a user's data folders share."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import platformdirs
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeElapsedColumn

from podium.services.local.account import is_root, make_folder
from podium.services.local.errors import LaunchError, last_lines
from podium.services.local.folder import open_private

_COMPLETE = ".complete"


@dataclass(frozen=True)
class Package:
    title: str
    spec: str
    folder_name: str


def cache_dir() -> Path:
    if chosen := os.environ.get("PODIUM_CACHE_DIR"):
        return Path(chosen).expanduser().resolve()
    # Root's home is closed to the user that runs the servers.
    find = platformdirs.site_cache_path if is_root() else platformdirs.user_cache_path
    return find("podium")


def fetched(package: Package, report: Callable[[str], None]) -> Path:
    """The folder that holds the package, which is fetched unless an earlier fetch finished."""
    cache = cache_dir()
    prefix = cache / package.folder_name
    try:
        if not (prefix / _COMPLETE).exists():
            make_folder(cache, 0o755)
            with open_private(cache / f"{package.folder_name}.lock") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    report(f"Waiting for another process that is fetching {package.title}")
                    fcntl.flock(lock, fcntl.LOCK_EX)
                if not (prefix / _COMPLETE).exists():
                    report(f"Fetching {package.title} into {prefix} (only this once)")
                    _fetch(package, prefix, lock)
    except OSError as error:
        raise LaunchError(
            f"Could not fetch {package.title} into {cache}: {error.strerror}. "
            "Choose another folder with PODIUM_CACHE_DIR."
        ) from error
    return prefix


def _fetch(package: Package, prefix: Path, lock: BinaryIO) -> None:
    # A package has its folder's path written into it, so it cannot be built aside and renamed.
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    shutil.rmtree(downloads, ignore_errors=True)
    channel = os.environ.get("PODIUM_CONDA_CHANNEL") or "conda-forge"
    script = Path(__file__).with_name("download.py")
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            [sys.executable, "-P", script, channel, package.spec, prefix, downloads],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=complaints,
            # The download shares the lock, and so still holds it if this process is killed.
            pass_fds=[lock.fileno()],
            umask=0o022,  # The servers' user must be able to run what root fetched.
            start_new_session=True,
        ) as download,
    ):
        try:
            _show_progress(package.title, download.stdout or ())
            download.wait()
        finally:
            download.kill()
            download.wait()
            shutil.rmtree(downloads, ignore_errors=True)
        if download.returncode != 0:
            complaints.seek(0)
            stalled = download.returncode == -signal.SIGALRM
            reason = last_lines(b"The download stalled." if stalled else complaints.read())
            raise LaunchError(
                f"Could not fetch {package.title}:\n{reason}\n"
                f"Check the network and try again, or install {package.title}, or name servers "
                "of your own with PODIUM_DATABASE_URL and PODIUM_REDIS_URL."
            )
    (prefix / _COMPLETE).touch()


def _show_progress(title: str, lines: Iterable[bytes]) -> None:
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        task = progress.add_task(title, total=None)
        for line in lines:
            done, total = map(int, line.split())
            progress.update(task, completed=done, total=total)
