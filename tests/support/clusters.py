"""Servers of a test's own on loopback ports: Postgres with standbys, and what stands around it."""

import os
import shutil
import signal
import socket
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import asyncpg
import psutil
import pytest

from podium.services.local.account import Account
from podium.services.local.programs import find_postgres
from tests.support.servers import reachable_folder
from tests.support.service import sql
from tests.support.waiting import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def installed(name):
    """The program's path. The test is skipped without it."""
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
        f"needs {name}"
    )


def postgres_of(major):
    """The programs of one major version, from the folder that PODIUM_TEST_POSTGRES names."""
    folder = Path(os.environ.get("PODIUM_TEST_POSTGRES", "/nowhere"), str(major), "bin")
    return folder if folder.exists() else pytest.skip(f"needs Postgres {major}")


def answer(url, query="select true"):
    """The query's first value, or None while the server is not there."""
    with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
        return next((row[0] for row in sql(url, query)), None)


class Daemon:
    def __init__(self, yard, name, command):
        self._yard, self._command, self.log = yard, command, yard.folder / f"{name}.log"
        self.process = None
        yard.exits.callback(self.kill)

    def start(self):
        with self.log.open("ab") as output:
            self.process = self._yard.account.spawn(list(map(str, self._command)), output=output)
        return self

    def wait_until(self, check):
        def alive_and_ready():
            assert self.process.poll() is None, self.log.read_text()
            return check()

        return eventually(alive_and_ready, 120)

    def kill(self):
        if self.process and self.process.poll() is None:
            kill_family(self.process.pid)
            self.process.wait()


def kill_family(pid):
    """As a power cut would. The parent is stopped first, so that it starts no more children."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        parent.suspend()
        for process in (*parent.children(recursive=True), parent):
            with suppress(psutil.NoSuchProcess):
                process.kill()


class Cluster(Daemon):
    """A Postgres that trusts everyone on loopback. Its superuser is `podium`."""

    def __init__(self, yard, binaries):
        self.binaries, self.port = binaries, free_port()
        self.data, self.address = yard.folder / f"data-{self.port}", f"127.0.0.1:{self.port}"
        self.url = f"postgresql://podium@{self.address}/postgres"
        options = ["-p", self.port, "-h", "127.0.0.1", "-k", "", "-c", "shared_buffers=16MB"]
        super().__init__(yard, self.data.name, [binaries / "postgres", "-D", self.data, *options])

    def start(self):
        super().start().wait_until(lambda: answer(self.url))
        return self

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def follow(self, primary):
        """Starts as a standby, from a new copy."""
        shutil.rmtree(self.data, ignore_errors=True)
        options = ["-d", primary.url, "-D", self.data, "-R", "--checkpoint=fast", "--no-sync"]
        self._yard.run(self.binaries / "pg_basebackup", *options)
        return self.start()

    def configure(self, **settings):
        for name, value in settings.items():
            sql(self.url, f"alter system set {name} = '{value}'")
        sql(self.url, "select pg_reload_conf()")


class Yard:
    """A folder for servers, which run as an unprivileged user and are killed at the end."""

    def __init__(self, folder, exits):
        self.folder, self.exits = folder, exits
        self.account = Account.for_servers(folder / "none")
        self.account.take(folder)

    def run(self, *command):
        with (self.folder / "command.log").open("wb+") as output:
            failed = self.account.spawn(list(map(str, command)), output=output).wait()
        assert not failed, (self.folder / "command.log").read_text()

    def usual_postgres(self):
        return find_postgres(("postgres", "initdb", "pg_basebackup"), None, self.account, print)

    def postgres(self, binaries=None):
        cluster = Cluster(self, binaries or self.usual_postgres())
        options = ["-U", "podium", "--auth=trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        self.run(cluster.binaries / "initdb", "-D", cluster.data, *options)
        return cluster.start()

    def standby_of(self, primary):
        return Cluster(self, primary.binaries).follow(primary)

    def pgbouncer(self, cluster, mode, **settings):
        """The address of a PgBouncer with its defaults, in front of the cluster."""
        program, port = installed("pgbouncer"), free_port()
        (users := self.folder / "users.txt").write_text('"podium" ""\n')
        settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": ""}
        settings |= {"auth_type": "trust", "auth_file": users, "pool_mode": mode}
        lines = ["[databases]", f"* = host=127.0.0.1 port={cluster.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        (config := self.folder / f"pgbouncer-{port}.ini").write_text("\n".join(lines))
        url = f"postgresql://podium@127.0.0.1:{port}/postgres"
        Daemon(self, config.stem, [program, config]).start().wait_until(lambda: answer(url))
        return f"127.0.0.1:{port}"


@contextmanager
def open_yard():
    with reachable_folder() as folder, ExitStack() as exits:
        yield Yard(folder, exits)
