"""A witness of others' logs: it cosigns a checkpoint only if that extends the last one it did."""

import secrets
import time
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple, get_args

import msgspec

from podium.domain.log.cosignatures import Cosigner
from podium.domain.log.evidence import Evidence, Fork
from podium.domain.log.notes import BadNote, Checkpoint, VerifierKey
from podium.domain.log.records import LogName, key_of
from podium.domain.log.submissions import Submission
from podium.domain.log.tree import EMPTY_ROOT, is_consistent
from podium.domain.records import Record
from podium.domain.refusals import Malformed
from podium.system.durable_files import write_durably


class Answer(NamedTuple):
    status: HTTPStatus
    text: str


class _Head(Record, frozen=True):
    size: int
    root: bytes
    note: str


class _Memory(Record, frozen=True):
    """The secret shares a file with the heads, so the key cannot outlive what it has cosigned."""

    name: str
    secret: bytes
    heads: dict[str, _Head]


class Witness:
    """The caller must have the folder to itself, and make one call at a time."""

    def __init__(self, folder: Path, logs: Iterable[VerifierKey], name: str | None = None) -> None:
        keys = {key_of(log, first) for first in logs for log in get_args(LogName)}
        self._logs = {key.name: key for key in keys}
        if len(self._logs) < len(keys):
            raise Malformed("Two of the logs have the same name and different keys.")
        self._file = folder / "witness.json"
        self._memory = self._recall() if self._file.exists() else self._begin(name)
        self._cosigner = Cosigner(self._memory.name, self._memory.secret)
        self.key = self._cosigner.key
        if name not in (None, self.key.name):
            raise Malformed(f"The witness in {folder} is {self.key.name}, and cannot be renamed.")

    def add_checkpoint(self, body: bytes) -> Answer:
        try:
            submission = Submission.parse(body)
        except BadNote as refusal:
            return Answer(HTTPStatus.BAD_REQUEST, f"{refusal.detail}\n")
        if (key := self._logs.get(submission.origin)) is None:
            return Answer(HTTPStatus.NOT_FOUND, "This witness does not follow that log.\n")
        try:
            head = Checkpoint.open(submission.note, key)
        except BadNote as refusal:
            return Answer(HTTPStatus.FORBIDDEN, f"{refusal.detail}\n")
        last = self._memory.heads.get(key.name)
        if refused := self._objection(submission, key, head, last or _Head(0, EMPTY_ROOT, "")):
            return refused
        if last is None or last.size < head.size:
            heads = self._memory.heads | {key.name: _Head(head.size, head.root, submission.note)}
            self._memory = self._keep(msgspec.structs.replace(self._memory, heads=heads))
        line = self._cosigner.cosign(key.open(submission.note), int(time.time()))
        return Answer(HTTPStatus.OK, line)

    def _objection(
        self, submission: Submission, key: VerifierKey, head: Checkpoint, last: _Head
    ) -> Answer | None:
        if submission.old_size > head.size:
            return Answer(HTTPStatus.BAD_REQUEST, "The old size is above the checkpoint's.\n")
        forked = bool(last.note) and head.size == last.size and head.root != last.root
        evidence = self._file.with_name(f"fork-{key.id.hex()}.json")
        if forked and not evidence.exists():
            fork = Fork(key.text, (last.note, submission.note))
            write_durably(evidence, msgspec.json.encode(Evidence("podium-evidence/1", fork)))
        if forked or submission.old_size != last.size:
            return Answer(HTTPStatus.CONFLICT, f"{last.size}\n")
        if not is_consistent(last.size, last.root, head.size, head.root, submission.proof):
            detail = "The proof does not lead from the last cosigned checkpoint to this one.\n"
            return Answer(HTTPStatus.UNPROCESSABLE_ENTITY, detail)
        return None

    def _begin(self, name: str | None) -> _Memory:
        name, secret = name or f"podium-witness/{secrets.token_hex(8)}", secrets.token_bytes(32)
        return self._keep(_Memory(Cosigner(name, secret).key.name, secret, {}))

    def _recall(self) -> _Memory:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_Memory)
        except ValueError as error:
            raise Malformed(
                f"{self._file} is damaged. An older copy could cosign a fork, so delete it, and"
                " publish the new key."
            ) from error

    def _keep(self, memory: _Memory) -> _Memory:
        write_durably(self._file, msgspec.json.encode(memory))
        return memory
