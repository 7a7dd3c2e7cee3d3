import os
import signal
import time
from contextlib import suppress

import psutil
import pytest

from podium.services.local.account import Account
from podium.services.local.errors import LaunchError
from podium.services.local.process import is_alive
from podium.services.local.servers import LocalServers, running_urls
from tests.support.launching import family, holder, living, postgres_program, query, wait_for

pytestmark = pytest.mark.slow


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_ctrl_c_leaves_no_process(used_folder):
    with holder(used_folder) as service:
        assert service.stdout.readline() == b"ready\n"
        started = family(service.pid)
        os.killpg(service.pid, signal.SIGINT)
        service.wait()
        assert not living(started)


def test_servers_stop_by_themselves_after_kill_9(used_folder):
    with holder(used_folder) as service:
        assert service.stdout.readline() == b"ready\n"
        started = family(service.pid)
    assert "postgres" in started.values()
    assert running_urls(used_folder) is None
    wait_for(lambda: not living(started))


@pytest.mark.parametrize("servers_too", [False, True])
def test_a_start_after_kill_9_recovers(used_folder, servers_too):
    with holder(used_folder) as service:
        assert service.stdout.readline() == b"ready\n"
        query(running_urls(used_folder).database_url, "CREATE TABLE kept AS SELECT 7 AS number")
        started = family(service.pid)
        watchdogs = [process for process, name in started.items() if name.endswith("sh")]
        assert len(watchdogs) == 2
        kill(started if servers_too else watchdogs)
    with LocalServers(used_folder) as servers:
        assert not living(started)
        assert query(servers.database_url, "SELECT number FROM kept") == 7


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_first_start_leaves_nothing_in_the_way(empty_folder, ending):
    with holder(empty_folder) as service:
        wait_for(lambda: any(empty_folder.glob("postgres/*/PG_VERSION")))
        started = family(service.pid)
        service.send_signal(ending)
        service.wait()
    assert "initdb" in started.values()
    if ending == signal.SIGINT:
        assert not living(started)
        assert not (empty_folder / "postgres/cluster").exists()
        return
    kill(started)
    with LocalServers(empty_folder, redis=False) as servers:
        assert query(servers.database_url, "SELECT current_database()") == "podium"
    assert [path.name for path in (empty_folder / "postgres").iterdir()] == ["cluster"]


@pytest.mark.parametrize("zombie", [False, True])
def test_a_stale_pid_file_neither_blocks_a_start_nor_gets_a_stranger_killed(used_folder, zombie):
    cluster = used_folder / "postgres/cluster"
    with Account.for_servers(cluster).spawn(["sleep", "300"]) as stranger:
        try:
            process = psutil.Process(stranger.pid)
            if zombie:
                process.kill()
            (cluster / "postmaster.pid").write_text(
                f"{process.pid}\n{cluster}\n{time.time():.0f}\n"
            )
            with LocalServers(used_folder, redis=False) as servers:
                assert query(servers.database_url, "SELECT 1") == 1
            assert is_alive(process) != zombie
        finally:
            stranger.kill()


def test_a_postgres_that_someone_else_started_on_the_cluster_is_left_alone(used_folder):
    home = used_folder / "postgres"
    account = Account.for_servers(home)
    account.take(home)
    program = postgres_program("postgres", used_folder)
    command = [program, "-D", home / "cluster", "-k", home, "--listen_addresses="]
    with account.spawn(command) as other:
        try:
            wait_for((home / ".s.PGSQL.5432").exists)
            with (
                pytest.raises(LaunchError, match=rf"did not start \(process {other.pid}\)"),
                LocalServers(used_folder),
            ):
                pass
            assert other.poll() is None
        finally:
            other.send_signal(signal.SIGINT)
