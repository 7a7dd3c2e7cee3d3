"""`podium`, sampling its own stack by CPU time between SIGUSR1 and SIGUSR2."""

import json
import signal
from collections import Counter

from podium.cli import main

INTERVAL_SECONDS = 0.002
# A sample goes to the part that has the innermost frame of its stack.
PARTS = {
    "uvicorn: parsing HTTP and writing to sockets": ("/uvicorn/", "api/connections.py"),
    "Litestar: routing and middleware": ("/litestar/",),
    "parsing, access and replies": ("podium/api/", "services/accounts/"),
    "deciding and sealing the entry": ("domain/matches/referee.py",),
    "views, with their legal actions": ("match_views.py",),
    "cache, batching and Postgres": ("services/matches/", "services/storage/", "batcher.py"),
    "Redis and fanning out": ("services/push/", "bus.py"),
    "log line and metrics": ("/structlog/", "/prometheus_client/"),
}
samples = Counter()


def part_of(frame):
    while frame:
        for part, places in PARTS.items():
            if any(place in frame.f_code.co_filename for place in places):
                return "the event loop" if "api/worker.py" in frame.f_code.co_filename else part
        frame = frame.f_back
    return "the event loop"


def report(*_):
    signal.setitimer(signal.ITIMER_PROF, 0)
    print("samples", json.dumps(samples), flush=True)


signal.signal(signal.SIGPROF, lambda _, frame: samples.update([part_of(frame)]))
signal.signal(
    signal.SIGUSR1, lambda *_: signal.setitimer(signal.ITIMER_PROF, *[INTERVAL_SECONDS] * 2)
)
signal.signal(signal.SIGUSR2, report)
main()
