"""`podium serve` as a newcomer runs it: with no URLs, so with servers of its own."""

import signal
import socket
import subprocess

import psutil
import pytest

from tests.support.clients import BOT, ME, ok
from tests.support.servers import reachable_folder
from tests.support.service import PODIUM, NodeProcess, environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def failure(*arguments, **settings):
    command = [*PODIUM, *map(str, arguments)]
    done = subprocess.run(command, env=environment(**settings), capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def alive(processes):
    found = []
    for process in processes:
        try:
            found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
        except psutil.NoSuchProcess:
            continue
    return found


def test_a_first_start_a_crash_and_a_clean_stop(tmp_path):
    with reachable_folder() as folder:
        node = NodeProcess(
            environment(), tmp_path / "log", ["--data-dir", folder, "--workers", "2"]
        )
        try:
            ada = node.register()
            demos = [ada.await_end(demo) for demo in ok(ada.get("/v1/matches"))["items"]]
            assert {demo["status"] for demo in demos} == {"finished"}
            assert {demo["game"] for demo in demos} == {
                g["id"] for g in ok(ada.get("/v1/games"))["items"]
            }
            assert "in use" in failure("serve", "--port", 0, "--data-dir", folder)
            match = ada.create("formula-elf", [ME, BOT])

            family = psutil.Process(node.process.pid).children(recursive=True)
            node.kill()
            eventually(lambda: not alive(family))
            node.start()
            assert ada.match(match) == match
            assert len(ok(ada.get("/v1/matches"))["items"]) == len(demos) + 1

            family = psutil.Process(node.process.pid).children(recursive=True)
            with ada.listen(f"/v1/matches/{match['id']}/stream") as stream:
                next(stream)
                assert node.stop(signal.SIGINT) == 0
                assert list(stream) == []
            eventually(lambda: not alive(family))
            assert "Traceback" not in node.output()
            assert ada.token not in node.output()
        finally:
            node.stop()


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in failure("serve", "--port", port, data_dir=tmp_path)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"cached_matches": "many"}, "PODIUM_CACHED_MATCHES"),
        ({"database_url": "not a url"}, "PODIUM_DATABASE_URL"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, servers, settings, named):
    given = {"data_dir": tmp_path, "redis_url": servers.redis_url, **settings}
    assert named in failure("serve", "--port", 0, **given)


def test_rebuild_says_so_when_no_service_is_running(tmp_path):
    assert "No service is running" in failure("rebuild", "--data-dir", tmp_path)


def test_a_bad_redis_url_is_named_without_its_password(service):
    message = service.podium("serve", "--port", 0, redis_url="redis://:hunter2/x@localhost").stderr
    assert "PODIUM_REDIS_URL" in message
    assert "hunter2" not in message
