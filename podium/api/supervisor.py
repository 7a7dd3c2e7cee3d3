"""Runs several workers on one socket, and replaces any that dies."""

import contextlib
import multiprocessing
import multiprocessing.connection
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from prometheus_client.multiprocess import mark_process_dead

from podium.api.worker import OnReady, run_worker
from podium.domain.refusals import Refusal
from podium.services.runtime.logs import configure_logs, log
from podium.services.runtime.metrics import FOLDER_VARIABLE
from podium.services.settings import Settings

_RESTART_PAUSE_SECONDS = 1
_STOP_SECONDS = 5


def run_workers(
    count: int, settings: Settings, listener: socket.socket, demo: bool, on_ready: OnReady
) -> None:
    """Runs until KeyboardInterrupt. Raises a refusal if the first worker cannot start."""
    configure_logs(settings.log_level)
    context = multiprocessing.get_context("spawn")
    workers: list[BaseProcess] = []
    os.environ[FOLDER_VARIABLE] = tempfile.mkdtemp(prefix="podium-metrics-")

    def start(demo: bool = False, reports: Connection | None = None) -> BaseProcess:
        work = partial(_work, settings, listener, demo=demo, reports=reports)
        worker = context.Process(target=work)
        worker.start()
        return worker

    try:
        hearing, telling = context.Pipe(duplex=False)
        workers.append(start(demo=demo, reports=telling))
        telling.close()
        try:
            demos = hearing.recv()
        except EOFError:
            demos = "The first worker failed to start; its error is above."
        if isinstance(demos, str):
            raise Refusal("start_failed", demos)
        workers += [start() for _ in range(count - 1)]
        on_ready(demos)
        while True:
            multiprocessing.connection.wait([worker.sentinel for worker in workers])
            time.sleep(_RESTART_PAUSE_SECONDS)
            for number, worker in enumerate(workers):
                if not worker.is_alive():
                    log.warning("worker.replaced", pid=worker.pid, exit_code=worker.exitcode)
                    # The metrics drop the dead worker's open connections, and keep its counters.
                    mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
                    workers[number] = start()
    finally:
        _stop(workers)
        _remove_metrics()


def _remove_metrics() -> None:
    shutil.rmtree(os.environ[FOLDER_VARIABLE], ignore_errors=True)


def _stop(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(_STOP_SECONDS)
        worker.kill()


def _work(
    settings: Settings, listener: socket.socket, demo: bool, reports: Connection | None
) -> None:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        with contextlib.suppress(KeyboardInterrupt):
            run_worker(settings, listener, demo, reports.send if reports else lambda demos: None)
    except Refusal as refusal:
        if reports is None:
            log.error("worker.cannot_start", reason=refusal.detail)
            sys.exit(1)
        reports.send(refusal.detail)
    finally:
        parent = multiprocessing.parent_process()
        if parent and not parent.is_alive():
            _remove_metrics()


def _stop_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
