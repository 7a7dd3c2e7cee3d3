"""The folder in which audits keep what they proved: a history for each key, a key for each URL."""

import hashlib
from pathlib import Path

import msgspec

from podium.client.server_audit.history import History
from podium.client.server_audit.remote import NoVerdict
from podium.domain.log.notes import BadNote, Checkpoint, VerifierKey
from podium.domain.log.records import key_of
from podium.domain.log.tree import Frontier
from podium.system.durable_files import write_durably


class SavedAudits:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def key_at(self, url: str) -> VerifierKey | None:
        path = self._file(url, "key")
        try:
            return VerifierKey.parse(path.read_text("utf-8-sig")) if path.exists() else None
        except (BadNote, UnicodeError) as error:
            raise _damaged(path) from error

    def history_of(self, key: VerifierKey) -> History | None:
        path = self._file(key.text, "json")
        if not path.exists():
            return None
        try:
            history = msgspec.json.decode(path.read_text("utf-8-sig"), type=History)
            whole = _is_signed(history.frontier, history.checkpoint or "", key)
            if (records := history.records).checkpoint is not None:
                whole &= _is_signed(records.frontier, records.checkpoint, key_of("records", key))
        except (ValueError, RecursionError, BadNote) as error:
            raise _damaged(path) from error
        if not whole:
            raise _damaged(path)
        return history

    def save(self, url: str, history: History) -> None:
        write_durably(self._file(history.key, "json"), msgspec.json.encode(history))
        write_durably(self._file(url, "key"), f"{history.key}\n".encode())

    def _file(self, name: str, suffix: str) -> Path:
        return self._folder / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.{suffix}"


def _is_signed(frontier: Frontier, note: str, key: VerifierKey) -> bool:
    whole = len(frontier.hashes) == frontier.size.bit_count()
    return whole and Checkpoint.open(note, key) == Checkpoint(frontier.size, frontier.root)


def _damaged(path: Path) -> NoVerdict:
    return NoVerdict(f"{path} is damaged. Restore it, or delete it to audit from the start.")
