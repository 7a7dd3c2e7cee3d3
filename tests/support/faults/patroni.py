"""Two Postgres servers that Patroni runs, with etcd, and the things that go wrong with them."""

import json
import time
from contextlib import suppress

import httpx

from tests.support.clusters import Daemon, answer, free_port, installed, kill_family
from tests.support.waiting import eventually

# A dead primary is replaced after `ttl` seconds. In strict mode nothing commits without a standby.
_POLICY = {
    "ttl": 8,
    "loop_wait": 1,
    "retry_timeout": 3,
    "synchronous_mode": True,
    "synchronous_mode_strict": True,
    "postgresql": {"use_pg_rewind": True, "parameters": {"shared_buffers": "16MB"}},
}


class Member(Daemon):
    def __init__(self, yard, name, etcd):
        self.address, self._api = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        self.url, self._data = f"postgresql://podium@{self.address}/postgres", yard.folder / name
        user = {"username": "podium"}
        config = {
            "scope": "podium",
            "name": name,
            "etcd3": {"host": etcd},
            "restapi": {"listen": self._api, "connect_address": self._api},
            "watchdog": {"mode": "off"},
            "bootstrap": {
                "dcs": _POLICY,
                "initdb": [{"encoding": "UTF8"}, {"locale": "C"}, {"auth": "trust"}, "no-sync"],
            },
            "postgresql": {
                "listen": self.address,
                "connect_address": self.address,
                "data_dir": str(self._data),
                "bin_dir": str(yard.usual_postgres()),
                "pgpass": f"{self._data}.pgpass",
                "authentication": {"superuser": user, "replication": {"username": "copier"}},
                "parameters": {"unix_socket_directories": str(yard.folder)},
                "basebackup": {"checkpoint": "fast"},
            },
        }
        (file := yard.folder / f"{name}.yml").write_text(json.dumps(config))
        super().__init__(yard, name, [installed("patroni"), file])

    def is_the(self, role):
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{self._api}/{role}", trust_env=False).is_success

    def kill(self):
        """Patroni's Postgres is not its child, so it is found by its own pid file."""
        if self.process and self.process.poll() is None:
            super().kill()
            with suppress(FileNotFoundError, ValueError):
                kill_family(int((self._data / "postmaster.pid").read_text().partition("\n")[0]))


class Patroni:
    """Each harm blocks, and has been undone when it returns."""

    def __init__(self, yard):
        etcd, peer = f"127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}"
        options = {
            "data-dir": yard.folder / "etcd",
            "listen-client-urls": f"http://{etcd}",
            "advertise-client-urls": f"http://{etcd}",
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        command = [installed("etcd"), *(f"--{name}={value}" for name, value in options.items())]
        Daemon(yard, "etcd", command).start()
        self._members = [Member(yard, name, etcd).start() for name in ("one", "two")]
        self._await_health()
        hosts = ",".join(member.address for member in self._members)
        self.url = f"postgresql://podium@{hosts}/postgres?target_session_attrs=primary"

    def a_round(self, thorough):
        return [self.kill_the_primary, self.kill_the_standby][: 2 if thorough else 1]

    def kill_the_primary(self):
        primary, standby = self._await_health()
        primary.kill()
        standby.wait_until(lambda: standby.is_the("primary"))
        primary.start()
        assert self._await_health() == (standby, primary)

    def kill_the_standby(self):
        _, standby = self._await_health()
        standby.kill()
        time.sleep(10)
        standby.start()
        self._await_health()

    def _await_health(self):
        """The primary and its synchronous standby."""

        def roles():
            for primary, standby in (self._members, self._members[::-1]):
                assert primary.process.poll() is None, primary.log.read_text()
                query = "select true from pg_stat_replication where sync_state = 'sync'"
                if answer(primary.url, query) and standby.is_the("synchronous"):
                    return primary, standby
            return None

        return eventually(roles, 120)
