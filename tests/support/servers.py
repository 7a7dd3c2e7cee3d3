"""A real Postgres and a real Redis for tests: containers if Docker answers, else local ones.

`PODIUM_TEST_CONTAINERS=required` makes it an error if Docker does not answer.
"""

import os
import tempfile
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import docker

from podium.services.local.servers import LocalServers


@dataclass(frozen=True)
class RealServers:
    database_url: str  # as a superuser
    redis_url: str

    def url_of(self, database_name):
        parts = urlsplit(self.database_url)
        return parts._replace(path=f"/{quote(database_name, safe='')}").geturl()


@contextmanager
def real_servers():
    in_containers = _docker_answers()
    if os.environ.get("PODIUM_TEST_CONTAINERS") == "required" and not in_containers:
        raise RuntimeError("PODIUM_TEST_CONTAINERS=required, and Docker does not answer.")
    with _containers() if in_containers else _launched() as servers:
        yield servers


@contextmanager
def reachable_folder():
    """A temporary folder that the servers' unprivileged user can enter when tests run as root."""
    with tempfile.TemporaryDirectory(prefix="podium-test-", dir="/tmp") as name:
        folder = Path(name).resolve()
        folder.chmod(0o711)
        yield folder


def _docker_answers():
    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _launched():
    with reachable_folder() as folder, LocalServers(folder) as servers:
        yield RealServers(servers.database_url, servers.redis_url)


@contextmanager
def _containers():
    from testcontainers.community.postgres import PostgresContainer
    from testcontainers.community.redis import RedisContainer

    with ExitStack() as stack:
        container = PostgresContainer("postgres:17", driver=None)
        postgres = stack.enter_context(container.with_command("postgres -c max_connections=250"))
        redis = stack.enter_context(RedisContainer("redis:8"))
        address = f"{redis.get_container_host_ip()}:{redis.get_exposed_port(redis.port)}"
        yield RealServers(postgres.get_connection_url(), f"redis://{address}")
