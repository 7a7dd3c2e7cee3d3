"""The logs' signing key and the last head that it signed for each, kept outside the database.

They are in `log/<installation id>/` of the data folder, so one folder can serve several databases.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from podium.domain.log.notes import BadNote, Checkpoint, Signer, VerifierKey
from podium.domain.log.records import LogName, key_of
from podium.services.refusals import Unavailable
from podium.system.durable_files import taking_turns, write_durably

NEW_LOG_COMMAND = "podium log start-new"

_FOLDER = "log"
_MAX_FILE_BYTES = 4096
_HEAD_FILES: dict[LogName, str] = {"matches": "last-head", "records": "last-head-records"}


class KeyTrouble(Unavailable):
    def __init__(self, detail: str) -> None:
        super().__init__("log_key", detail)


def files_to_back_up(data_folder: Path) -> list[Path]:
    """The files of the data folder that cannot be made again from the database."""
    return sorted((data_folder / _FOLDER).glob("*/[!.]*"))


class KeyFolder:
    """Its methods block, so a node calls them in a thread. They take the first log's key."""

    def __init__(self, data_folder: Path, installation: str) -> None:
        self.path = data_folder / _FOLDER / installation
        self.key_file = self.path / "signing.key"
        self.head_files = {log: self.path / name for log, name in _HEAD_FILES.items()}

    def first_signer(self) -> Signer:
        """Makes a database's first key, unless a crash or a restore has left one here."""
        with self._locked():
            return self._read_signer() or self._make_signer()

    def signer_for(self, key: VerifierKey) -> Signer:
        signer = self._read_signer()
        if signer is not None and signer.key == key:
            return signer
        wrong = "is missing" if signer is None else "holds another key"
        raise KeyTrouble(
            f"This database's public log is signed by {key.text}, and the signing key"
            f" {self.key_file} {wrong}. {self._advice()}"
        )

    def is_retired(self, key: VerifierKey) -> bool:
        return self._read(self._retired_file(key)) is not None

    def last_head(self, key: VerifierKey, log: LogName) -> Checkpoint | None:
        note = self._read(self.head_files[log])
        try:
            return None if note is None else Checkpoint.open(note, key_of(log, key))
        except BadNote as error:
            raise KeyTrouble(
                f"{self.head_files[log]} is not a checkpoint of this log. {error.detail}"
                f" {self._advice()}"
            ) from error

    def sign(
        self, signer: Signer, log: LogName, head: Checkpoint, after: Checkpoint | None
    ) -> str | None:
        """The note, once it is on disk; None if `after` is no longer the last head.

        The database's lock is not enough: a restored copy of it may be using this folder too.
        """
        with self._locked():
            if self.is_retired(signer.key) or self.last_head(signer.key, log) != after:
                return None
            note = head.signed_by(signer.named(key_of(log, signer.key).name))
            write_durably(self.head_files[log], note.encode())
            return note

    def replace_signer(self, known: VerifierKey | None) -> Signer:
        """Retires the database's key and this folder's, so that neither ever signs here again."""
        with self._locked():
            try:
                held = self._read_signer()
            except KeyTrouble:
                held = None
            for key in filter(None, (known, held.key if held else None)):
                if not self.is_retired(key):
                    files = self.head_files.values() if held and key == held.key else ()
                    heads = "".join(self._read(file) or "" for file in files)
                    write_durably(self._retired_file(key), f"{key.text}\n{heads}".encode())
            return self._make_signer()

    def _make_signer(self) -> Signer:
        name, secret = f"podium/{secrets.token_hex(8)}", secrets.token_bytes(32)
        for file in self.head_files.values():
            file.unlink(missing_ok=True)
        write_durably(self.key_file, f"{name} {secret.hex()}\n".encode())
        return Signer(name, secret)

    def _read_signer(self) -> Signer | None:
        text = self._read(self.key_file)
        if text is None:
            return None
        try:
            name, secret = text.split()
            return Signer(name, bytes.fromhex(secret))
        except (ValueError, BadNote):
            detail = f"The public log's signing key {self.key_file} is damaged. {self._advice()}"
            raise KeyTrouble(detail) from None

    def _retired_file(self, key: VerifierKey) -> Path:
        return self.path / f"retired-{key.id.hex()}"

    def _read(self, path: Path) -> str | None:
        try:
            with path.open("rb") as file:
                data = file.read(_MAX_FILE_BYTES)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise KeyTrouble(f"Cannot read {path}: {error.strerror}.") from error
        return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with taking_turns(self.path):
                yield
        except OSError as error:
            raise KeyTrouble(
                f"Cannot write the public log's files in {self.path}: {error.strerror}."
                " Make it writable, or choose another folder with --data-dir."
            ) from error

    def _advice(self) -> str:
        return (
            f"Share the data folder of a node that signs (--data-dir), or copy its"
            f" {_FOLDER}/{self.path.name} folder here, from that node or from a backup."
            " To run this node without the key, set PODIUM_LOG_SIGNING=off."
            f" If the key is lost for good, run `{NEW_LOG_COMMAND}`."
        )
