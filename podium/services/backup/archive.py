"""A backup's file: a zip of pg_dump's output, the log's key files, and a manifest of hashes."""

import hashlib
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from podium.domain.refusals import Refusal

CHUNK_BYTES = 1024 * 1024
KEY_FILE_NAME = re.compile(r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}\Z")
_FORMAT = 1
_MANIFEST = "podium-backup.json"
_DUMP = "database.dump"
_MAX_SMALL_FILE_BYTES = 1024 * 1024
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    msgspec.DecodeError,
    EOFError,
    KeyError,
    NotImplementedError,
    OSError,
    RuntimeError,
    ValueError,
)

_FileName = Annotated[str, msgspec.Meta(pattern=KEY_FILE_NAME.pattern)]


class BackupTrouble(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("backup", detail)


class Contents(msgspec.Struct, frozen=True):
    """What the database held at the moment of the backup."""

    made_at: str
    installation: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}\Z")]
    postgres: int
    position: int
    log_key: str | None
    log_size: int
    records_size: int = 0


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class _Manifest(_Versioned, frozen=True):
    contents: Contents
    dump_sha256: str
    key_files_sha256: dict[_FileName, str]


class Archive:
    """A backup that has been read through once, and found whole."""

    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped = zipped
        text = self._small_file(_MANIFEST)
        if msgspec.json.decode(text, type=_Versioned).format != _FORMAT:
            raise BackupTrouble("This backup was made by a newer Podium: upgrade this one first.")
        manifest = msgspec.json.decode(text, type=_Manifest)
        self.contents = manifest.contents
        self.key_files = {
            name: self._small_file(_key_member(self.contents, name))
            for name in manifest.key_files_sha256
        }
        digest = hashlib.sha256()
        for chunk in self.dump():
            digest.update(chunk)
        found = (digest.hexdigest(), _digests(self.key_files))
        if found != (manifest.dump_sha256, manifest.key_files_sha256):
            raise ValueError("a hash is not the one in its manifest")

    def dump(self) -> Iterator[bytes]:
        with self._zipped.open(_DUMP) as dump:
            while chunk := dump.read(CHUNK_BYTES):
                yield chunk

    def _small_file(self, name: str) -> bytes:
        with self._zipped.open(name) as member:
            return member.read(_MAX_SMALL_FILE_BYTES)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if not path.is_file():
        raise BackupTrouble(f"There is no file {path}.")
    with path.open("rb") as file:
        try:
            archive = Archive(zipfile.ZipFile(file))
        except _UNREADABLE as error:
            raise BackupTrouble(
                f"{path} is damaged, or is not a backup of Podium ({error!s:.200})."
                " Nothing was changed."
            ) from error
        yield archive


def check_vacant(path: Path) -> None:
    if os.path.lexists(path):
        raise BackupTrouble(f"{path} already exists, and is never overwritten: use a new name.")
    if not path.parent.is_dir():
        raise BackupTrouble(f"There is no folder {path.parent}.")


def write_archive(
    path: Path, contents: Contents, key_files: Mapping[str, bytes], dump: Iterable[bytes]
) -> None:
    """The file appears only once it is whole and on disk, and only its owner can read it."""
    try:
        descriptor, draft = tempfile.mkstemp(prefix=".podium-backup-", dir=path.parent)
    except OSError as error:
        raise BackupTrouble(f"Cannot write in {path.parent}: {error.strerror}.") from error
    try:
        with os.fdopen(descriptor, "wb") as file:
            with zipfile.ZipFile(file, "w") as zipped:
                digest = hashlib.sha256()
                with zipped.open(_DUMP, "w", force_zip64=True) as member:
                    for chunk in dump:
                        digest.update(chunk)
                        member.write(chunk)
                for name, data in key_files.items():
                    zipped.writestr(_key_member(contents, name), data)
                manifest = _Manifest(_FORMAT, contents, digest.hexdigest(), _digests(key_files))
                zipped.writestr(_MANIFEST, msgspec.json.encode(manifest))
            file.flush()
            os.fsync(descriptor)
        check_vacant(path)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _key_member(contents: Contents, name: str) -> str:
    """The path is as in a data folder, so that unzipping there brings a lost key back."""
    return f"log/{contents.installation}/{name}"


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
