"""One Postgres with fsync on and one Redis, shared by everything that is measured."""

import statistics
import tempfile
from contextlib import closing
from pathlib import Path

import psutil

from podium.services.local.servers import LocalServers
from tests.support.servers import RealServers
from tests.support.service import Service


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self._local = LocalServers(folder)

    def __enter__(self):
        self._local.__enter__()
        self._servers = RealServers(self._local.database_url, self._local.redis_url)
        return self

    def __exit__(self, *_):
        self._local.__exit__()

    def service(self, **settings):
        """An empty database, for Podium or for a peer."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return closing(Service(self._servers, folder, games="", **settings))


def show(label, value, unit=""):
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    print(f"  {label:<58}{figure:>10} {unit}", flush=True)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def median_ms(seconds):
    return statistics.median(seconds) * 1000


def resident_kb(node):
    return psutil.Process(node.process.pid).memory_info().rss / 1024


def cpu_seconds(node):
    """It includes the node's workers."""
    parent = psutil.Process(node.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (parent, *parent.children(recursive=True)))
