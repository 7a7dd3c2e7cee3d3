"""The signing key and the last head, on nodes that run inside the test."""

import asyncio
import shutil
import stat
from contextlib import asynccontextmanager

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.domain.log.notes import Checkpoint, VerifierKey
from podium.services.proofs import public_log
from podium.services.proofs.log_keys import KeyFolder, KeyTrouble, files_to_back_up
from podium.services.proofs.public_log import PublicLog
from podium.services.refusals import Unavailable
from podium.services.runtime.database import migrate, open_database
from podium.services.settings import Settings
from tests.support.clients import ok, refused
from tests.support.public_log import backup_of, finished, head_of, key_of
from tests.support.service import Service, sql

pytestmark = pytest.mark.slow

GRANT = '{"at":"2026-01-01T00:00:00.000Z","events":[{"type":"cards.granted"}]}'


@asynccontextmanager
async def log_on(url, folder, **settings):
    await migrate(url)
    settings = Settings(
        database_url=url, redis_url="redis://unused", data_dir=str(folder), **settings
    )
    async with open_database(url) as database:
        log = PublicLog(database, settings)
        await log.prepare()
        yield log


async def head_now(url, folder, **settings):
    async with log_on(url, folder, **settings) as log:
        return Checkpoint.open(await log.checkpoint(False), VerifierKey.parse(await log.key()))


def head(url, folder, **settings):
    return asyncio.run(head_now(url, folder, **settings))


def store_grants(url, player, count):
    """Entries that the log has not been told of."""
    sql(
        url,
        "insert into entries select (select count(*) from entries) + n, $1, n,"
        " sha256(n::text::bytea), $2, null, true from generate_series(1, $3) n",
        f"player:{player}",
        GRANT,
        count,
    )


@pytest.fixture
def url(service):
    asyncio.run(migrate(service.database_url))
    return service.database_url


def test_entries_from_before_the_log_get_their_leaves_in_order(url, tmp_path, monkeypatch):
    monkeypatch.setattr(public_log, "_PATIENCE_SECONDS", 60)
    store_grants(url, "ada", 1200)

    async def leaves():
        async with log_on(url, tmp_path) as log:
            return await log.leaves(0, 1000) + await log.leaves(1000, 1000)

    assert [int(leaf.split()[2]) for leaf in asyncio.run(leaves())] == list(range(1, 1201))


def test_nodes_that_start_at_once_agree_on_one_private_key(service, tmp_path):
    async def start():
        async with log_on(service.database_url, tmp_path / "new" / "data") as log:
            return await log.key(), await log.checkpoint(True)

    async def together():
        return await asyncio.gather(*(start() for _ in range(4)))

    assert len(set(asyncio.run(together()))) == 1
    kept = files_to_back_up(tmp_path / "new" / "data")
    assert [path.name for path in kept] == ["last-head", "signing.key"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o600}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("signing.key", None, "is missing"),
        ("signing.key", b"other " + b"00" * 32, "holds another key"),
        ("signing.key", b"\xff\x00", "is damaged"),
        ("last-head", b"", "is not a checkpoint of this log"),
    ],
)
def test_a_missing_or_changed_key_stops_the_start(url, tmp_path, name, content, said):
    first = head(url, tmp_path)
    [path] = tmp_path.glob(f"log/*/{name}")
    kept = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    for _ in range(2):
        with pytest.raises(KeyTrouble, match=f"{said}.*Share the data folder.* or copy"):
            head(url, tmp_path)
    path.write_bytes(b"\xef\xbb\xbf" + kept.replace(b"\n", b"\r\n"))
    assert head(url, tmp_path) == first


def test_a_node_without_the_key_serves_what_others_sign(url, tmp_path, monkeypatch):
    monkeypatch.setattr(public_log, "_PATIENCE_SECONDS", 0.2)
    keyless = tmp_path / "keyless"
    with pytest.raises(Unavailable, match="No node has signed"):
        head(url, keyless, log_signing="off")
    head(url, tmp_path)
    store_grants(url, "ada", 3)

    async def look():
        async with log_on(url, keyless, log_signing="off") as log:
            assert await log.leaves(0, 9) == []
            with pytest.raises(Unavailable, match="not been signed up to now"):
                await log.checkpoint(True)
            monkeypatch.undo()
            async with log_on(url, tmp_path) as signing:
                assert await signing.checkpoint(True) == await log.checkpoint(True)
            assert len(await log.leaves(0, 9)) == 3

    asyncio.run(look())
    assert not keyless.exists()


def test_one_folder_serves_two_databases(servers, url, tmp_path):
    store_grants(url, "ada", 2)
    first = head(url, tmp_path)
    other = Service(servers, tmp_path)
    try:
        assert head(other.database_url, tmp_path).size == 0
    finally:
        other.close()
    assert head(url, tmp_path) == first


def test_a_copy_of_the_database_cannot_sign_another_head_of_one_size(servers, service, url):
    folder, stale = service.folder / "data", service.folder / "stale"
    head(url, folder)
    shutil.copytree(folder, stale)
    with backup_of(servers, service) as copy:
        store_grants(url, "ada", 2)
        store_grants(copy, "bea", 2)

        async def grow_without_signing():
            async with log_on(copy, folder, log_signing="off") as log:
                await log._caught_up()

        asyncio.run(grow_without_signing())
        assert head(url, folder).size == 2
        for used in (folder, stale):
            with pytest.raises(Unavailable, match="first 2 leaves are not those that were signed"):
                head(copy, used)
    assert head(url, folder).size == 2


def test_a_head_is_not_signed_after_one_that_was_not_seen(tmp_path):
    folder = KeyFolder(tmp_path, "installation")
    signer, one, other = folder.first_signer(), Checkpoint(1, b"a" * 32), Checkpoint(1, b"b" * 32)
    assert folder.sign(signer, "matches", one, after=None)
    assert folder.sign(signer, "matches", other, after=None) is None
    assert folder.last_head(signer.key, "matches") == one


def podium(url, folder, *arguments, answer=None):
    env = {"PODIUM_DATABASE_URL": url, "PODIUM_DATA_DIR": str(folder)}
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, input=answer)


def test_a_lost_key_is_replaced_only_on_purpose(url, tmp_path):
    store_grants(url, "ada", 2)
    first = head(url, tmp_path)
    shutil.rmtree(tmp_path / "log")
    assert podium(url, tmp_path, "log", "start-new", answer="n\n").exit_code == 1
    with pytest.raises(KeyTrouble):
        head(url, tmp_path)
    assert podium(url, tmp_path, "log", "start-new", answer="y\n").exit_code == 0
    assert head(url, tmp_path) == first


def test_after_a_restore_play_goes_on_and_the_log_waits_for_the_operator(servers, service, url):
    folder, audits = service.folder / "data", service.folder / "audits"
    head(url, folder)
    with backup_of(servers, service) as older:
        node = service.start_node()
        ada, bea = node.register(), node.register()
        finished(ada, bea, "florence")
        old_key = key_of(ada)

        def audit(*options):
            done = podium(url, folder, "verify", "--all", node.url, "--state-dir", audits, *options)
            return done.exit_code, done.output

        assert audit()[0] == 0
        node.stop()
        assert podium(url, folder, "log", "status").exit_code == 0
        for database, data, why in [(older, folder, "older backup"), (url, audits, "is missing")]:
            status = podium(database, data, "log", "status")
            assert (status.exit_code, why in status.output) == (1, True)
        node._env["PODIUM_DATABASE_URL"] = older
        node.start()
        ada, bea = node.register(), node.register()
        for _ in range(2):
            match = finished(ada, bea, "florence")
        assert ok(ada.get(f"/v1/matches/{match['id']}/export"))["proof"] is None
        for route in ("checkpoint", "leaves", "inclusion?index=0&size=1"):
            assert refused(ada.get(f"/v1/log/{route}")) == (503, "log_stopped")
        assert "podium log start-new" in node.output()
        assert podium(older, folder, "log", "status").exit_code == 1
        code, said = audit()
        assert (code, "older backup" in said) == (1, True)

        assert podium(older, folder, "log", "start-new", "--yes").exit_code == 0
        finished(ada, bea, "florence")
        assert (head_of(ada).size, key_of(ada) != old_key) == (6, True)
        code, said = audit()
        assert (code, "has been replaced" in said) == (1, True)
        assert audit("--key", key_of(ada).text)[0] == audit()[0] == 0
        node.stop()
    with pytest.raises(Unavailable, match="retired"):
        head(url, folder)
