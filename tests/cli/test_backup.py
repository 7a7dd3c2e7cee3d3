import json
import shutil
import stat
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import quote

import psutil
import pytest

from podium.services.backup.archive import BackupTrouble, open_archive
from podium.services.local.servers import LocalServers
from tests.support.clients import BOT, ME, ok, play, refused
from tests.support.servers import reachable_folder
from tests.support.service import PODIUM, NodeProcess, Service, environment, sql

pytestmark = pytest.mark.slow

PIG = "tests.support.pig:EDITION"
TABLES = "select count(*) from pg_tables where schemaname = 'public'"


def podium(*arguments, **settings):
    env = environment(games=PIG, **settings)
    return subprocess.run([*PODIUM, *map(str, arguments)], env=env, capture_output=True, text=True)


def succeeded(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def complaint(done):
    assert done.returncode == 1, done.stdout
    assert "Traceback" not in done.stderr
    return done.stderr


def quick_match(player):
    return player.do("resign", player.create("pig", [ME, BOT]))


def audit(node, key):
    return json.loads(succeeded(podium("verify", "--all", "--json", "--key", key, node.url)))


@pytest.fixture(scope="module")
def saved(servers, tmp_path_factory):
    """A backup made in the midst of play. The service then played on, and signed more."""
    folder = tmp_path_factory.mktemp("saved")
    with closing(Service(servers, folder)) as service:
        node = service.start_node()
        service.ada = ada = node.register()
        service.file = folder / "podium.backup"
        service.before = [quick_match(ada), ada.create("pig", [ME, BOT])]
        with ThreadPoolExecutor(1) as pool:
            saving = pool.submit(service.podium, "backup", service.file)
            while not saving.done():
                quick_match(ada)
                ada.get("/v1/log/checkpoint")
        succeeded(saving.result())
        quick_match(ada)
        assert ada.get("/v1/log/checkpoint").status_code == 200
        service.key = ada.get("/v1/log/key").text.strip()
        yield service


def test_a_backup_made_during_play_restores_to_a_service_that_passes_an_audit(saved, service):
    assert stat.S_IMODE(saved.file.stat().st_mode) == 0o600
    assert "cannot go on" not in succeeded(service.podium("restore", saved.file))
    entries = service.sql("select * from entries order by position")
    assert entries == saved.sql("select * from entries order by position")[: len(entries)]
    [key_file] = (service.folder / "data").rglob("signing.key")
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600

    node = service.start_node()
    ada, (ended, unfinished) = saved.ada.via(node), saved.before
    assert ada.match(ended) == ended
    play(unfinished, [ada])
    assert ada.match(unfinished)["result"]["reason"] == "completed"
    [(finished,)] = service.sql("select count(*) from entries where body like '%\"match.ended\"%'")
    assert audit(node, saved.key)["replayed"] == finished >= 2


def test_a_restore_keeps_a_newer_signed_head_so_the_log_cannot_fork(saved, service):
    shutil.copytree(saved.folder / "data", service.folder / "data")
    [head] = (service.folder / "data").rglob("last-head")
    newer = head.read_bytes()
    assert "podium log start-new" in succeeded(service.podium("restore", saved.file))
    assert head.read_bytes() == newer
    stranger = service.start_node().client()
    assert refused(stranger.get("/v1/log/checkpoint")) == (503, "log_stopped")


def test_restore_leaves_a_database_alone_that_is_in_use_or_not_empty(saved, service):
    assert "in use" in complaint(saved.podium("restore", saved.file))
    service.sql("create table precious as select 42")
    assert "not empty" in complaint(service.podium("restore", saved.file))
    assert service.sql(TABLES) == [(1,)]
    assert not (service.folder / "data").exists()


def test_backup_overwrites_nothing_and_never_leaves_out_the_key_unasked(saved, tmp_path):
    before = saved.file.read_bytes()
    assert "already exists" in complaint(saved.podium("backup", saved.file))
    assert saved.file.read_bytes() == before
    assert "signing key" in complaint(saved.podium("backup", tmp_path / "b", data_dir=tmp_path))
    assert "holds no database" in complaint(podium("backup", tmp_path / "b", data_dir=tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_any_damage_is_refused_or_changes_nothing_that_is_restored(saved, service, tmp_path):
    def read(path):
        with open_archive(path) as archive:
            return archive.contents, archive.key_files, b"".join(archive.dump())

    whole, data, file = read(saved.file), saved.file.read_bytes(), tmp_path / "damaged"
    places = [*range(0, len(data), len(data) // 50), *range(len(data) - 1600, len(data), 3)]
    refusals = 0
    for place in places:
        file.write_bytes(data[:place] + bytes([data[place] ^ 0x11]) + data[place + 1 :])
        try:
            assert read(file) == whole
        except BackupTrouble:
            refusals += 1
    assert refusals > len(places) / 2

    with zipfile.ZipFile(saved.file) as original, zipfile.ZipFile(file, "w") as altered:
        for name in original.namelist():
            altered.writestr(name, original.read(name)[: -1 if "dump" in name else None])
    with pytest.raises(BackupTrouble, match="hash"):
        read(file)

    file.write_bytes(data[: len(data) // 2])
    assert "is damaged" in complaint(service.podium("restore", file))
    assert service.sql(TABLES) == [(0,)]


def test_with_its_own_postgres_whether_or_not_it_is_serving(servers, tmp_path):
    def serve(folder):
        env = environment(games=PIG, data_dir=folder, redis_url=servers.redis_url)
        return NodeProcess(env, tmp_path / "log", ["--no-demo"])

    with reachable_folder() as folder:
        old, new, hot, cold = folder / "old", folder / "new", tmp_path / "hot", tmp_path / "cold"
        node = serve(old)
        try:
            ada = node.register()
            quick_match(ada)
            assert "3 entries" in succeeded(podium("backup", hot, data_dir=old))
            assert "in use" in complaint(podium("restore", hot, data_dir=old))
            last, key = quick_match(ada), ada.get("/v1/log/key").text.strip()
            node.stop()
            succeeded(podium("backup", cold, data_dir=old))
            succeeded(podium("restore", cold, data_dir=new))
            node = serve(new)
            ada = ada.via(node)
            assert ada.match(last) == last
            quick_match(ada)
            assert len(ok(ada.get("/v1/matches"))["items"]) == audit(node, key)["replayed"] == 3
        finally:
            node.stop()


def test_a_password_is_used_and_is_on_no_command_line(saved, tmp_path):
    password = "hunter2 @/:+%"

    def watched(*arguments, url):
        """The command lines of the programs that a command ran."""
        env, seen = environment(database_url=url, data_dir=tmp_path), set()
        with psutil.Popen([*PODIUM, *arguments], env=env, stderr=subprocess.PIPE) as command:
            while command.poll() is None:
                with suppress(psutil.Error):
                    seen |= {" ".join(child.cmdline()) for child in command.children()}
                time.sleep(0.02)
            assert command.returncode == 0, command.stderr.read()
        return "\n".join(seen)

    with reachable_folder() as folder, LocalServers(folder, redis=False) as own:
        sql(own.database_url, f"create role ada login password '{password}'")
        sql(own.database_url, "create database locked owner ada")
        rules = "local all ada scram-sha-256\nlocal all podium trust\n"
        (folder / "postgres/cluster/pg_hba.conf").write_text(rules)
        own.postgres.stop()
        own.postgres.start()
        bare = own.database_url.replace("podium@/podium", "ada@/locked")
        assert "password" in complaint(
            podium("restore", saved.file, database_url=bare, data_dir=tmp_path)
        )
        secret = quote(password, safe="")
        restoring = watched("restore", saved.file, url=bare.replace("ada@", f"ada:{secret}@"))
        saving = watched("backup", tmp_path / "again", url=f"{bare}&password={secret}")
    assert "pg_restore --no-password" in restoring
    assert "pg_dump --no-password" in saving
    assert "hunter2" not in restoring + saving
