"""Puts a backup into an empty database, and its key into the data folder."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from podium.domain.log.notes import VerifierKey
from podium.projections.projection import Connection
from podium.services.backup import programs
from podium.services.backup.archive import Archive, BackupTrouble, Contents
from podium.services.backup.selection import select_items
from podium.services.proofs.log_keys import NEW_LOG_COMMAND, KeyFolder, KeyTrouble
from podium.services.runtime.database import MIGRATION_LOCK, patient_connection, patient_connector
from podium.services.settings import Settings
from podium.system.durable_files import taking_turns, write_durably

_ELSEWHERE = "Restore into a new database, or with a new --data-dir."


class Restored(NamedTuple):
    left_out: list[str]
    # If the public log will not go on from here, this says why and what to do.
    log_stopped: str | None


async def restore(settings: Settings, archive: Archive) -> Restored:
    connector, contents = patient_connector(settings.database_url), archive.contents
    folder = KeyFolder(settings.folder, contents.installation)
    key = VerifierKey.parse(contents.log_key) if contents.log_key else None
    async with patient_connection(connector) as connection:
        await _claim(connection)
        major = connection.get_server_version().major
        if major < contents.postgres:
            raise BackupTrouble(
                f"The backup is from Postgres {contents.postgres}, and this is the older {major}."
            )
        program = await asyncio.to_thread(
            programs.program_for, "pg_restore", major, next(archive.dump())
        )
        items = await select_items(connection, programs.listing(program, archive.dump()))
        # The key goes first: without the data it does no harm, and the restore can be repeated.
        if archive.key_files:
            with taking_turns(folder.path):
                _put_back(folder, archive.key_files, key)
        programs.load(program, connector.host.libpq_url, archive.dump(), items.wanted)
        await connection.execute("analyze")
    return Restored(items.left_out, _why_stopped(folder, key, contents) if key else None)


async def _claim(connection: Connection) -> None:
    """A node that starts meanwhile waits for the lock, and then finds the restored tables."""
    locked = await connection.fetchval("select pg_try_advisory_lock($1)", MIGRATION_LOCK)
    others = await connection.fetchval(
        "select count(*) from pg_stat_activity where datname = current_database()"
        " and pid <> pg_backend_pid() and usesysid is not null"
        # PgBouncer keeps backends that nobody is using, and this is its last word to them.
        " and query <> 'DISCARD ALL'"
    )
    if others or not locked:
        raise BackupTrouble(f"The database is in use by others, and was left alone. {_ELSEWHERE}")
    if await connection.fetchval(
        "select exists (select from pg_class c join pg_namespace n on n.oid = c.relnamespace"
        " where nspname !~ '^pg_' and nspname <> 'information_schema' and not exists ("
        "  select from pg_depend where objid = c.oid and deptype = 'e'))"
    ):
        raise BackupTrouble(f"The database is not empty, and was left alone. {_ELSEWHERE}")
    if (encoding := await connection.fetchval("show server_encoding")) != "UTF8":
        raise BackupTrouble(f"The database's encoding is {encoding}; it must be UTF8.")


def _put_back(folder: KeyFolder, files: dict[str, bytes], key: VerifierKey | None) -> None:
    """Adds what is missing. A head of this key stays, and so does the key of a later log."""
    if key and folder.is_retired(key):
        return
    if key:
        try:
            folder.signer_for(key)
        except KeyTrouble:
            _set_aside(folder.key_file)
        for log, head_file in folder.head_files.items():
            try:
                folder.last_head(key, log)
            except KeyTrouble:
                _set_aside(head_file)
    for name, data in files.items():
        if not (folder.path / name).exists():
            write_durably(folder.path / name, data)


def _set_aside(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.rename(path.with_name(f"{path.name}.before-restore-{secrets.token_hex(4)}"))


def _why_stopped(folder: KeyFolder, key: VerifierKey, contents: Contents) -> str | None:
    advice = f"Restore a newer one, or run `{NEW_LOG_COMMAND}`."
    if folder.is_retired(key):
        return f"its key has since been retired. {advice}"
    if not folder.key_file.exists():
        return (
            f"it has no signing key. Copy that of a node that signs to {folder.path}."
            f" Only if the key is lost for good, run `{NEW_LOG_COMMAND}`."
        )
    for log in folder.head_files:
        size, unit = (
            (contents.records_size, "records")
            if log == "records"
            else (contents.log_size, "leaves")
        )
        if (head := folder.last_head(key, log)) and head.size > size:
            return f"a head of {head.size} {unit} has been signed, and it has only {size}. {advice}"
    return None
