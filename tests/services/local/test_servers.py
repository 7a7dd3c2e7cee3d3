import os
import shutil
import stat
import subprocess
from pathlib import Path

import psutil
import pytest
from redis import Redis

from podium.services.local.account import Account
from podium.services.local.errors import LaunchError
from podium.services.local.servers import (
    LocalServers,
    default_data_dir,
    running_urls,
)
from tests.support.launching import family, living, postgres_program, query
from tests.support.servers import real_servers

pytestmark = pytest.mark.slow

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root switches user")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_servers_are_durable_private_and_gone_afterwards(used_folder):
    before = family(os.getpid())
    with LocalServers(used_folder) as servers:
        started = family(os.getpid()).keys() - before.keys()
        assert query(servers.database_url, "SHOW fsync") == "on"
        assert query(servers.database_url, "SHOW listen_addresses") == ""
        assert int(query(servers.database_url, "SHOW max_connections")) > 16 * 12
        with Redis.from_url(servers.redis_url, decode_responses=True) as redis:
            settings = redis.config_get("*")
        assert (settings["port"], settings["save"], settings["appendonly"]) == ("0", "", "no")
        assert mode(used_folder / "sockets") == 0o700
        for server in (servers.postgres, servers.redis):
            assert os.getsid(server.pid) == server.pid
            assert psutil.Process(server.pid).uids().real != 0
        urls = running_urls(used_folder)
        assert (urls.database_url, urls.redis_url) == (servers.database_url, servers.redis_url)
    assert started
    assert not living(started)
    assert running_urls(used_folder) is None
    assert not (used_folder / "sockets").exists()


def test_an_awkward_folder_and_environment_work(tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "xx_XX.ISO-8859-1")
    monkeypatch.setenv("PGPORT", "1")
    folder = Path("it's my, é & $data", "long" * 40)
    umask = os.umask(0o077)
    try:
        with LocalServers(folder) as servers:
            assert query(servers.database_url, "SHOW server_encoding") == "UTF8"
            query(servers.database_url, "CREATE TABLE kept AS SELECT 'Niccolò' AS name")
            command = [postgres_program("pg_dump", folder), servers.database_url]
            assert "Niccolò" in subprocess.check_output(command, encoding="utf-8")
            with Redis.from_url(servers.redis_url) as redis:
                assert redis.ping()
            sockets = Path(servers.redis_url.removeprefix("unix://")).parent
            assert mode(sockets) == 0o700
    finally:
        os.umask(umask)
    assert mode(tmp_path) == 0o700
    assert not sockets.exists()


def test_a_dead_server_is_revived_and_a_stopped_one_is_not(used_folder):
    reports = []
    with LocalServers(used_folder, report=reports.append) as servers:
        query(servers.database_url, "CREATE TABLE kept AS SELECT 7 AS number")
        with Redis.from_url(servers.redis_url) as redis:
            redis.set("forgotten", 1)
            redis.save()
        backends = family(servers.postgres.pid)
        servers.postgres.kill()
        assert not living(backends)
        servers.redis.kill()
        servers.revive()
        assert query(servers.database_url, "SELECT number FROM kept") == 7
        with Redis.from_url(servers.redis_url) as redis:
            assert redis.dbsize() == 0
        servers.redis.stop()
        servers.revive()
        assert servers.redis.pid is None
        servers.redis.start()
        assert servers.redis.pid is not None
    assert [report.split()[0] for report in reports] == ["Postgres", "Redis"]


def test_a_failing_server_is_reported_once_with_its_log_and_tried_again(used_folder):
    settings = used_folder / "postgres/cluster/postgresql.auto.conf"
    reports = []
    with LocalServers(used_folder, redis=False, report=reports.append) as servers:
        assert servers.redis_url is None
        servers.postgres.kill()
        settings.write_text("no_such_setting = 1\n")
        servers.revive()
        servers.revive()
        (report,) = reports
        assert "no_such_setting" in report
        assert str(used_folder / "postgres.log") in report
        settings.write_text("")
        servers.revive()
        assert query(servers.database_url, "SELECT 1") == 1


def test_a_failed_start_frees_the_folder(used_folder):
    (used_folder / "postgres/cluster/postgresql.auto.conf").write_text("no_such_setting = 1\n")
    for _ in range(2):
        with pytest.raises(LaunchError, match="no_such_setting"), LocalServers(used_folder):
            pass


def test_a_folder_in_use_is_refused_but_nodes_without_servers_may_share_it(empty_folder):
    with LocalServers(empty_folder, postgres=False) as first:
        with (
            pytest.raises(LaunchError, match=rf"in use .*\(process {os.getpid()}\)"),
            LocalServers(empty_folder),
        ):
            pass
        with LocalServers(empty_folder, postgres=False, redis=False) as second:
            assert (second.database_url, second.redis_url) == (None, None)
        assert running_urls(empty_folder).redis_url == first.redis_url
        assert first.redis.pid is not None


def test_a_copy_of_a_running_folder_leaves_the_original_alone(used_folder, tmp_path):
    with LocalServers(used_folder, redis=False) as original:
        pid = original.postgres.pid
        shutil.copytree(used_folder / "postgres", tmp_path / "postgres")
        with LocalServers(tmp_path, redis=False) as copy:
            assert query(copy.database_url, "SELECT 1") == 1
        assert original.postgres.pid == pid


@pytest.mark.parametrize("below", ["", "data"])
def test_a_file_is_no_data_folder(tmp_path, below):
    (tmp_path / "file").write_text("kept")
    with (
        pytest.raises(LaunchError, match="file is a file"),
        LocalServers(tmp_path / "file" / below),
    ):
        pass
    assert running_urls(tmp_path / "file" / below) is None
    assert (tmp_path / "file").read_text() == "kept"


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    with pytest.raises(LaunchError, match="not writable"), LocalServers(tmp_path / ("x" * 300)):
        pass


@pytest.mark.parametrize(
    ("version", "message"), [("99\n", "written by Postgres 99"), ("", "is damaged")]
)
def test_a_cluster_of_another_version_is_refused_and_kept(tmp_path, monkeypatch, version, message):
    monkeypatch.setenv("PODIUM_LOCAL_SERVERS", "installed")
    version_file = tmp_path / "postgres/cluster/PG_VERSION"
    version_file.parent.mkdir(parents=True)
    version_file.write_text(version)
    with pytest.raises(LaunchError, match=message), LocalServers(tmp_path):
        pass
    assert version_file.read_text() == version


@as_root
def test_the_closed_parent_is_named(empty_folder):
    closed = empty_folder / "closed"
    (closed / "open").mkdir(parents=True)
    closed.chmod(0o700)
    with pytest.raises(LaunchError, match=f"because {closed} is closed"):
        Account.for_servers(empty_folder).require_way_to(closed / "open", "")


def test_only_root_defaults_to_a_folder_outside_its_home(monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    for uid, at_home in [(0, False), (1000, True)]:
        monkeypatch.setattr(os, "geteuid", lambda uid=uid: uid)
        assert default_data_dir().is_relative_to(Path.home()) == at_home


def test_tests_can_make_databases_of_their_own():
    with real_servers() as servers:
        query(servers.database_url, "CREATE DATABASE other")
        assert query(servers.url_of("other"), "SELECT current_database()") == "other"
