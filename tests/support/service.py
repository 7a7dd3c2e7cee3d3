"""Real `podium serve` processes on a database of their own."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path

import asyncpg

from podium.services.storage.ledger import LEDGER_LOCK
from tests.support.clients import Client
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
PAUSES = "PODIUM_TEST_PAUSE_MS"
PODIUM = [sys.executable, "-m", "podium"]
UNSTEADY_PODIUM = [sys.executable, "-m", "tests.support.unsteady"]


def environment(**settings):
    """This process's environment, less its own Podium settings, plus `settings`."""
    kept = ("PODIUM_CACHE_DIR", "PODIUM_LOCAL_SERVERS", "PODIUM_CONDA_CHANNEL", PAUSES)
    env = {k: v for k, v in os.environ.items() if not k.startswith("PODIUM_") or k in kept}
    env["PYTHONPATH"] = str(ROOT)
    # Some tests make up URLs at random, and no node may call one.
    env["PODIUM_WEBHOOK_NETWORKS"] = "none"
    return env | {f"PODIUM_{name.upper()}": str(value) for name, value in settings.items()}


def sql(url, query, *arguments):
    async def run():
        connection = await asyncpg.connect(url)
        try:
            return [tuple(row) for row in await connection.fetch(query, *arguments)]
        finally:
            await connection.close()

    return asyncio.run(run())


class NodeProcess:
    def __init__(self, env, log, arguments=(), program=None):
        self._env, self._arguments, self.log = env, arguments, log
        self._program = program or (UNSTEADY_PODIUM if PAUSES in env else PODIUM)
        self.port = 0
        self.start()

    def start(self):
        """Also starts it again after `stop` or `kill`, on the same port."""
        seen = len(self.output())
        with self.log.open("ab") as output:
            command = [*self._program, "serve", "--port", str(self.port), *self._arguments]
            self.process = subprocess.Popen(command, env=self._env, stdout=output, stderr=output)

        def announced():
            assert self.process.poll() is None, self.output()
            return re.search(r"ready at (http://\S+:(\d+))\n", self.output()[seen:])

        found = eventually(announced, 240)
        self.url, self.port = found[1], int(found[2])

    def output(self):
        return self.log.read_text(errors="replace") if self.log.exists() else ""

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def client(self, token=None):
        return Client(self.url, token)

    def register(self, name=None):
        """A client with a new player's token, `id` and `name`."""
        return self.client().register(name or f"player {uuid.uuid4().hex[:12]}")


class Service:
    """One installation: a new database, a data folder, and as many nodes as a test starts."""

    def __init__(self, servers, folder, **settings):
        self._servers, self.folder, self.nodes = servers, folder, []
        self._database = f"podium_{uuid.uuid4().hex}"
        sql(servers.database_url, f"create database {self._database}")
        self.database_url = servers.url_of(self._database)
        self.redis_url = servers.redis_url
        self.settings = {
            "database_url": self.database_url,
            "redis_url": self.redis_url,
            "data_dir": folder / "data",
            "rate_limits": "off",
            "games": "tests.support.pig:EDITION",
            **settings,
        }

    def start_node(self, *arguments, **settings):
        """`settings` are PODIUM_* variables in lower case, without the prefix."""
        env = environment(**self.settings | settings)
        self.nodes.append(NodeProcess(env, self.folder / f"node-{len(self.nodes)}.log", arguments))
        return self.nodes[-1]

    def sql(self, query, *arguments):
        return sql(self.database_url, query, *arguments)

    @contextmanager
    def locking(self, query):
        """Holds the locks that a query takes."""
        with asyncio.Runner() as runner:
            connection = runner.run(asyncpg.connect(self.database_url))
            try:
                runner.run(connection.execute(f"begin; {query}"))
                yield
            finally:
                runner.run(connection.close())

    def stalled_ledger(self):
        """Holds every entry back, just short of its commit."""
        return self.locking(f"select pg_advisory_lock({LEDGER_LOCK})")

    def stalled_projections(self):
        return self.locking("select from checkpoints for update")

    def stalled_queries(self):
        rows = self.sql(
            "select query from pg_stat_activity"
            " where datname = current_database() and wait_event_type = 'Lock'"
        )
        return [query for (query,) in rows]

    def podium(self, *arguments, **settings):
        """Runs the command line against this installation."""
        command = [*PODIUM, *map(str, arguments)]
        env = environment(**self.settings | settings)
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=240)

    def close(self):
        for node in self.nodes:
            if node.process.poll() is None:
                node.stop()
        sql(self._servers.database_url, f"drop database {self._database} with (force)")
