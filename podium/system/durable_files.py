"""Small private files that a crash leaves either as they were or as they should be."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


def write_durably(path: Path, data: bytes) -> None:
    """Writers of one path must take turns: see `taking_turns`."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    _sync(path.parent)


def make_durably(folder: Path, mode: int = 0o700) -> None:
    if not folder.is_dir():
        # Podium's own Postgres may run as another user, who must be able to pass through.
        make_durably(folder.parent, 0o711)
        folder.mkdir(mode, exist_ok=True)
        _sync(folder.parent)


@contextmanager
def taking_turns(folder: Path, wait: bool = True) -> Iterator[None]:
    """This locks a folder, made if need be. Without `wait`, a busy one raises `TimeoutError`."""
    make_durably(folder)
    with FileLock(folder / ".lock", mode=0o600, blocking=wait):
        yield


def _sync(folder: Path) -> None:
    # Windows cannot open a folder as a file.
    if sys.platform == "win32":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
