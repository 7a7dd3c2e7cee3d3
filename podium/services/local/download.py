"""A script that installs one conda package: `download.py CHANNEL SPEC PREFIX DOWNLOADS`.

It prints lines of "bytes done, bytes in all". It is a process of its own because py-rattler's
threads cannot be interrupted, and so that it can have its own umask.
"""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import rattler
from rattler.install import InstallerReporter

_STALL_SECONDS = 180


class _ByteCounter:
    """The part of an InstallerReporter that we need: py-rattler skips the other methods."""

    def __init__(self, records: Sequence[rattler.RepoDataRecord]) -> None:
        self.total = sum(record.size or 0 for record in records)
        self._done: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._done[download_idx] = progress
        self.show(sum(self._done.values()))

    def show(self, done: int) -> None:
        signal.alarm(_STALL_SECONDS)
        try:
            os.write(sys.stdout.fileno(), f"{done} {self.total}\n".encode())
        except BrokenPipeError:
            os._exit(1)  # The process that asked for the package has been killed.


async def _install(channel: str, spec: str, prefix: Path, downloads: Path) -> None:
    records = await rattler.solve(
        [channel],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    counter = _ByteCounter(records)
    counter.show(0)
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        show_progress=False,
        reporter=cast(InstallerReporter, counter),
    )
    counter.show(counter.total)


def main(channel: str, spec: str, prefix: str, downloads: str) -> int:
    signal.alarm(_STALL_SECONDS)  # The alarm ends this process, unless progress resets it.
    try:
        asyncio.run(_install(channel, spec, Path(prefix), Path(downloads)))
    except Exception as error:  # py-rattler's errors share no base class.
        print(error, file=sys.stderr, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # An ordinary exit would race with py-rattler's threads.
