"""What the audit of a whole server says."""

from podium.client.server_audit.history import ProvedRuling
from podium.domain.log.evidence import Fork
from podium.domain.records import Record

MAX_LISTED_FAULTS = 100


class ServerFault(Record, frozen=True):
    """`stream` and `seq` say where it lies, if it lies in one place."""

    check: str
    stream: str | None
    seq: int | None
    reason: str


class ServerCheck(Record, frozen=True):
    name: str
    ok: bool
    detail: str


class ServerVerdict(Record, frozen=True):
    """`failures` holds the first of `failure_count`. `unfinished` says why the audit broke off."""

    ok: bool
    url: str
    key: str | None
    pinned: bool
    checkpoint: str | None
    size: int
    previous_size: int
    replayed: int
    checks: tuple[ServerCheck, ...]
    failures: tuple[ServerFault, ...]
    failure_count: int
    unfinished: str | None
    records_checkpoint: str | None = None
    rulings: tuple[ProvedRuling, ...] = ()
    fork: Fork | None = None
