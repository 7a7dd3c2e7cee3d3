"""Prometheus metrics of this node. Several workers keep theirs in the files of one folder."""

import os

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import CollectorRegistry

# prometheus_client reads this variable once, when it is imported.
FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

disable_created_metrics()  # type: ignore[no-untyped-call]

REQUEST_SECONDS = Histogram(
    "podium_request_seconds",
    "Time to answer a request, or to open a stream.",
    ["route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
COMMIT_ENTRIES = Histogram(
    "podium_commit_entries",
    "Entries that shared one commit.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256),
)
WORK_FAILURES = Counter("podium_due_work_failures", "Attempts at due work that failed.", ["kind"])
OPEN_STREAMS = Gauge("podium_open_streams", "Streams now open.", multiprocess_mode="livesum")


def node_metrics() -> bytes:
    """In Prometheus's text format, added up over all workers. It may read files."""
    if FOLDER_VARIABLE not in os.environ:
        return generate_latest()
    workers = CollectorRegistry()
    MultiProcessCollector(workers)  # type: ignore[no-untyped-call]
    return generate_latest(workers)
