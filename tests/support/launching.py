"""What the launcher's tests share: queries, a process that holds servers, and a count of them."""

import asyncio
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import asyncpg
import psutil

from podium.services.local.account import Account
from podium.services.local.postgres import stored_major
from podium.services.local.process import is_alive
from podium.services.local.programs import find_postgres

_HOLDER = """
import signal, sys, time
from podium.services.local.servers import LocalServers

signal.signal(signal.SIGINT, signal.default_int_handler)
with LocalServers(sys.argv[1]):
    print("ready", flush=True)
    time.sleep(300)
"""


def postgres_program(name, data_dir):
    """A program such as pg_dump, of the version that wrote the folder's database."""
    return find_postgres([name], stored_major(data_dir), Account.ourselves(), print) / name


def query(url, sql):
    async def ask():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(sql)
        finally:
            await connection.close()

    return asyncio.run(ask())


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return outcome


@contextmanager
def holder(data_dir):
    """Another process that starts servers in a folder, prints "ready", and holds them."""
    command = [sys.executable, "-c", _HOLDER, data_dir]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


def family(pid):
    """A process's descendants by name, skipping any that end while we look."""
    named = {}
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            named[process] = process.name()
    return named


def living(processes):
    return [process for process in processes if is_alive(process)]
