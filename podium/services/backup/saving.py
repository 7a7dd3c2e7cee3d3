"""Makes a backup, while the service runs or while it does not."""

import asyncio
from contextlib import closing
from pathlib import Path

from podium.domain.ledger.instants import instant
from podium.domain.log.notes import VerifierKey
from podium.projections.projection import Connection
from podium.services.backup import programs
from podium.services.backup.archive import KEY_FILE_NAME, BackupTrouble, Contents, write_archive
from podium.services.clock import now
from podium.services.proofs.log_keys import KeyFolder, files_to_back_up
from podium.services.proofs.log_tree import FIRST, RECORDS
from podium.services.runtime.database import patient_connection, patient_connector
from podium.services.settings import Settings
from podium.services.storage.installation import installation_id
from podium.services.storage.ledger import last_position


async def back_up(settings: Settings, path: Path) -> Contents:
    connector = patient_connector(settings.database_url, writing=False)
    async with patient_connection(connector) as connection:
        if not await FIRST.is_installed(connection):
            raise BackupTrouble("This database holds nothing of Podium's.")
        installation = await installation_id(connection)
        folder = KeyFolder(settings.folder, installation)
        # The files come first. A head signed after the snapshot would stop the restored log.
        files = {} if settings.log_signing == "off" else _key_files(settings.folder, folder)
        async with connection.transaction(isolation="repeatable_read", readonly=True):
            snapshot = await connection.fetchval("select pg_export_snapshot()")
            contents = await _contents(connection, installation)
            if contents.log_key and settings.log_signing == "on":
                _check_key(folder, files, VerifierKey.parse(contents.log_key))
            program = await asyncio.to_thread(programs.program_for, "pg_dump", contents.postgres)
            with closing(programs.dump(program, connector.host.libpq_url, snapshot)) as dump:
                write_archive(path, contents, files, dump)
    return contents


def _key_files(data_folder: Path, folder: KeyFolder) -> dict[str, bytes]:
    paths = (path for path in files_to_back_up(data_folder) if path.parent == folder.path)
    return {path.name: path.read_bytes() for path in paths if KEY_FILE_NAME.match(path.name)}


def _check_key(folder: KeyFolder, files: dict[str, bytes], key: VerifierKey) -> None:
    if not folder.is_retired(key):
        folder.signer_for(key)
    if files.get(folder.key_file.name) != folder.key_file.read_bytes():
        raise BackupTrouble("A new public log began during the backup: run it again.")


async def _contents(connection: Connection, installation: str) -> Contents:
    log = await FIRST.read_state(connection)
    # A backup is also made before an upgrade, of a database that has only the first log.
    has_records = await RECORDS.is_installed(connection)
    return Contents(
        made_at=instant(now()),
        installation=installation,
        postgres=connection.get_server_version().major,
        position=await last_position(connection),
        log_key=log.key,
        log_size=log.size,
        records_size=(await RECORDS.read_state(connection)).size if has_records else 0,
    )
