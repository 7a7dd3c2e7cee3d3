"""One node with two workers: its metrics, and how it stops."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.clients import ME, OPEN, ok
from tests.support.faults.harms import frozen
from tests.support.operating import connect, get, log_lines, read_to_end, read_until, scrape
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

CREATED = ("podium_request_seconds_count", "POST /v1/matches", "201")
STREAMS = ("podium_open_streams",)


def workers_of(node):
    children = psutil.Process(node.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def is_serving(worker):
    """A worker catches SIGHUP only once it has started, and then holds no lock of the start's."""
    status = Path(f"/proc/{worker.pid}/status").read_text()
    return int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16) & 1


def open_stream(node, match):
    line = connect(node.port, get(f"/v1/matches/{match['id']}/stream"))
    return line, read_until(line, b"}\n\n")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_metrics_add_up_over_workers_and_outlive_one(service):
    node = service.start_node("--workers", "2")
    ada, (first, second) = node.register(), workers_of(node)
    metrics_folder = Path(first.environ()["PROMETHEUS_MULTIPROC_DIR"])

    def work(streams):
        match = ada.via(node).create("pig", [ME, OPEN])
        return [open_stream(node, match)[0] for _ in range(streams)]

    eventually(lambda: all(map(is_serving, (first, second))))
    # While one worker is stopped, the other gets every new connection.
    with frozen(second.pid):
        lines = work(streams=2)
    with frozen(first.pid):
        lines += work(streams=3)
        from_second = scrape(node)
    with frozen(second.pid):
        from_first = scrape(node)
    for samples in (from_first, from_second):
        assert (samples[CREATED], samples[STREAMS]) == (2, 5)
        assert samples["podium_commit_entries_sum",] == 2

    first.kill()
    eventually(lambda: any(line["event"] == "worker.replaced" for line in log_lines(node)))
    eventually(lambda: scrape(node)[STREAMS] == 3)
    with frozen(second.pid):
        lines += work(streams=1)
        samples = scrape(node)
    assert (samples[CREATED], samples[STREAMS]) == (3, 4)

    assert node.stop() == 0
    assert not metrics_folder.exists()
    for line in lines:
        line.close()


def test_sigterm_ends_100_streams_in_good_order_and_loses_nothing(service):
    node = service.start_node()
    ada = node.register()
    match = ada.create("pig", [ME, OPEN])
    streams = [open_stream(node, match) for _ in range(100)]
    head = b"POST /v1/players HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: 9\r\n\r\n"
    unfinished = connect(node.port, head)
    read_until(unfinished, b"100 Continue\r\n\r\n")
    receipts = [match]

    def keep_writing():
        with suppress(httpx.TransportError):
            while True:
                receipts.append(ada.do("stir", match, entropy=str(len(receipts))))
                receipts.append(ada.create("pig", [ME, OPEN]))

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(keep_writing)
        eventually(lambda: len(receipts) > 4)
        assert node.stop() == 0
        writing.result()

    stored = service.sql("select encode(hash, 'hex') from entries order by position")
    assert stored == [(receipt["hash"],) for receipt in receipts]
    refusal = read_to_end(unfinished)
    assert refusal.startswith(b"HTTP/1.1 503")
    assert b"\r\nretry-after: 1\r\n" in refusal
    for line, opening in streams:
        sent = opening + read_to_end(line)
        assert sent.endswith(b"\r\n0\r\n\r\n")
        ids = [int(number) for number in re.findall(rb"\nid: (\d+)\n", sent)]
        assert ids == list(range(1, len(ids) + 1))
    assert [line for line in log_lines(node) if "exception" in line] == []


def test_due_work_and_projection_lag_are_measured(service):
    node = service.start_node()
    ada = node.register()
    ada.create("pig", [ME, OPEN])
    service.sql(
        "insert into due_work (subject, due_at, claimed_until) values"
        " ('match:held', now() - interval '1 minute', 'infinity'),"
        " ('match:held-too', now() - interval '1 minute', 'infinity'),"
        " ('match:a', now(), '-infinity'), ('match:b', now(), '-infinity'),"
        " ('match:c', now(), '-infinity')"
    )

    def due_work():
        samples = scrape(node)
        return [samples["podium_due_work", state] for state in ("waiting", "overdue", "failing")]

    eventually(lambda: due_work() == [1, 2, 3])
    assert scrape(node)["podium_due_work_failures_total", "match"] >= 3

    ok(ada.get("/v1/matches"))
    service.sql(
        "create trigger stuck before update on checkpoints"
        " for each statement execute function refuse_change()"
    )
    for _ in range(3):
        ada.create("pig", [ME, OPEN])
    eventually(lambda: scrape(node)["podium_projection_lag",] == 3)
    service.sql("drop trigger stuck on checkpoints")
    eventually(lambda: scrape(node)["podium_projection_lag",] == 0)
