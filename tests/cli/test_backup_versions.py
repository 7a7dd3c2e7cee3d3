"""Backups between Postgres's versions, with only some version's programs to hand."""

import asyncio

import pytest
from msgspec.structs import replace

from podium.services.backup import programs
from podium.services.backup.archive import BackupTrouble, open_archive
from podium.services.backup.restoring import restore
from podium.services.backup.saving import back_up
from podium.services.local import programs as finding
from podium.services.runtime.database import migrate
from podium.services.settings import Settings
from tests.support.clusters import open_yard, postgres_of
from tests.support.service import sql

pytestmark = pytest.mark.slow


class Source:
    """A plain owner's database, to which the server's superuser has added an extension."""

    def __init__(self, cluster, folder):
        self.cluster, self.file = cluster, folder / "podium.backup"
        sql(cluster.url, "create role owner login")
        self.settings = Settings(
            database_url=self.new_database("source"), data_dir=str(folder), log_signing="off"
        )
        asyncio.run(migrate(self.settings.database_url))
        sql(self.settings.database_url, "insert into content values ('a', 'kept')")
        as_superuser = f"postgresql://podium@{cluster.address}/source"
        sql(as_superuser, "create extension pg_stat_statements")
        sql(as_superuser, "create view slowest as select query from pg_stat_statements")

    def new_database(self, name):
        sql(self.cluster.url, f"create database {name} owner owner")
        return f"postgresql://owner@{self.cluster.address}/{name}"

    def back_up(self):
        self.file.unlink(missing_ok=True)
        asyncio.run(back_up(self.settings, self.file))

    def restore(self, name):
        settings = replace(self.settings, database_url=self.new_database(name))
        with open_archive(self.file) as archive:
            left_out = asyncio.run(restore(settings, archive)).left_out
        assert sql(settings.database_url, "table content") == [("a", "kept")]
        assert left_out == ["EXTENSION - pg_stat_statements", "VIEW public slowest podium"]


@pytest.mark.parametrize(("server", "serving", "wrong"), [(14, (14, 16), 17), (17, (18,), 16)])
def test_a_backup_that_is_saved_restores_on_its_server_as_a_plain_owner(
    server, serving, wrong, tmp_path, monkeypatch
):
    def have_only(major):
        monkeypatch.setenv("PATH", str(postgres_of(major)))

    monkeypatch.setenv("PODIUM_LOCAL_SERVERS", "installed")
    monkeypatch.setattr(finding, "_USUAL_PLACES", ())
    with open_yard() as yard:
        source = Source(yard.postgres(postgres_of(server)), tmp_path)
        for major in serving:
            have_only(major)
            source.back_up()
            source.restore(f"with_{major}")

        have_only(wrong)
        with pytest.raises(BackupTrouble, match=f"postgresql-client-{server}"):
            source.back_up()
        assert not source.file.exists()

        if server < wrong:
            # The release made such backups.
            with monkeypatch.context() as patch:
                patch.setattr(programs, "program_for", lambda name, _: postgres_of(wrong) / name)
                source.back_up()
            with pytest.raises(BackupTrouble, match="into Postgres 17 or newer"):
                source.restore("too_old")
            source.cluster = yard.postgres(postgres_of(18))
            sql(source.cluster.url, "create role owner login")
            have_only(18)
            source.restore("newer")
            source.settings = replace(
                source.settings, database_url=f"postgresql://owner@{source.cluster.address}/newer"
            )
            source.back_up()
