"""Postgres as others run it for us: behind a pooler, with few rights, or short of room."""

import asyncio
import shutil
import subprocess
from contextlib import closing

import pytest

from podium.services.refusals import Unavailable
from podium.services.runtime.database import migrate, open_database
from tests.support.clients import BOT, ME, OPEN, ok, refused
from tests.support.clusters import open_yard
from tests.support.operating import log_lines
from tests.support.servers import RealServers
from tests.support.service import Service, sql
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

LIBPQ = "connect_timeout=5&channel_binding=require&keepalives=1&target_session_attrs=read-write"


@pytest.fixture(scope="module")
def yard():
    with open_yard() as opened:
        yield opened


@pytest.fixture(scope="module")
def cluster(yard):
    cluster = yard.postgres()
    cluster.configure(synchronous_commit="off", default_transaction_isolation="serializable")
    return cluster


@pytest.fixture
def service(cluster, servers, tmp_path):
    with closing(Service(RealServers(cluster.url, servers.redis_url), tmp_path)) as service:
        yield service


def value(url, query):
    async def ask():
        async with open_database(url) as database:
            return await database.value(query)

    return asyncio.run(ask())


def refusal_of(url):
    with pytest.raises(Unavailable) as refusal:
        asyncio.run(migrate(url))
    assert "\n" not in refusal.value.detail
    return refusal.value.detail


def test_behind_pgbouncer_in_session_mode_all_works_and_commits_are_durable(yard, cluster, service):
    pooler = yard.pgbouncer(cluster, "session")
    url = f"{service.database_url.replace(cluster.address, pooler)}?{LIBPQ}"
    node = service.start_node(database_url=url)
    ada = node.register()
    assert ada.await_end(ada.create("pig", [BOT, BOT]))["status"] == "finished"
    assert value(url, "show synchronous_commit") == "on"
    assert value(url, "show transaction_isolation") == "read committed"
    assert value(url, "show idle_in_transaction_session_timeout") == "10s"
    warnings = [line for line in log_lines(node) if line["level"] != "info"]
    assert [line.get("option") for line in warnings] == ["channel_binding"]

    sql(cluster.url, "create database copy")
    copy, file = f"postgresql://podium@{pooler}/copy", service.folder / "file"
    for command, database in (("backup", url.replace("=require", "=prefer")), ("restore", copy)):
        done = service.podium(command, file, database_url=database)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("mode", "in_turn"), [("transaction", 0), ("transaction", 1)])
def test_a_pooler_that_shares_backends_is_refused(yard, cluster, mode, in_turn):
    pooler = yard.pgbouncer(cluster, mode, server_round_robin=in_turn, min_pool_size=2 * in_turn)
    for _ in range(5):
        assert "pool_mode=session" in refusal_of(f"postgresql://podium@{pooler}/postgres")


def test_a_role_that_may_not_create_tables_is_told_the_cure(cluster, service):
    sql(cluster.url, "create role guest login")
    service.sql("revoke create on schema public from public")
    url = service.database_url.replace("podium@", "guest@")
    [grant] = refusal_of(url).rstrip(".").split("run: ")[1:]
    service.sql(grant.replace("ROLE", "guest"))
    asyncio.run(migrate(url))
    # With nothing to migrate it needs no such right. Nor need it see the WAL.
    service.sql("revoke create on schema public from guest")
    service.sql("revoke execute on function pg_walfile_name from public")
    asyncio.run(migrate(url))
    assert value(url, "select count(*) from entries") == 0


def test_a_read_only_database_is_named_as_such(service):
    assert "read-only" in refusal_of(f"{service.database_url}?default_transaction_read_only=on")


def test_a_full_disk_is_named_and_the_node_is_ready_again_when_there_is_room(
    yard, cluster, service
):
    (disk := yard.folder / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size=24m,uid={yard.account.uid}", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    yard.exits.callback(subprocess.run, ["umount", "--lazy", disk])
    sql(cluster.url, f"create tablespace small location '{disk}'")
    name = service.database_url.rpartition("/")[2]
    sql(cluster.url, f"alter database {name} set tablespace small")
    node = service.start_node()
    ada = node.register()
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(24 << 20))

    request = {"game": "pig", "seats": [ME, OPEN]}
    assert refused(ada.post("/v1/matches", json=request)) == (503, "database_full")
    for _ in range(3):
        assert refused(ada.get("/readyz")) == (503, "database_full")
    assert ok(ada.get("/v1/matches"))["items"] == []
    assert "No space left on device" in node.output()
    (disk / "filler").unlink()
    eventually(lambda: ada.get("/readyz").status_code == 200)
    ada.create("pig", [ME, OPEN])
