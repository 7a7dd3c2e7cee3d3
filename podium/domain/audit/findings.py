"""Gathers an audit's findings, and puts a file's faults into words."""

import json
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import msgspec

from podium.domain.audit.report import AuditCaveat, AuditCheck, CheckName
from podium.domain.ledger.canonical import canonical_json

_SHOWN_CHARACTERS = 80
_ABSENT = object()


class Fault(Exception):
    """A check fails. Without `stream`, the entry is one of the file's own stream."""

    def __init__(
        self, check: CheckName, seq: int | None, reason: str, stream: str | None = None
    ) -> None:
        super().__init__(reason)
        self.check = check
        self.seq = seq
        self.reason = reason
        self.stream = stream


@dataclass
class Findings:
    checks: list[AuditCheck] = field(default_factory=list)
    caveats: list[AuditCaveat] = field(default_factory=list)

    def passed(self, name: CheckName, detail: str) -> None:
        self.checks.append(AuditCheck(name, True, detail))

    def not_proved(self, code: str, detail: str) -> None:
        self.caveats.append(AuditCaveat(code, detail))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def shown(value: object) -> str:
    """A value from the file as short, printable JSON."""
    if value is _ABSENT:
        return "absent"
    text = json.dumps(value[:_SHOWN_CHARACTERS] if isinstance(value, str) else value)
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 3] + "..."


def difference(written: Any, due: Any, path: str = "") -> str | None:
    """Where the file's JSON first departs from a value that the audit worked out."""
    text = canonical_json(due)
    wanted = msgspec.json.decode(text)
    # Python takes True for 1, so we compare the JSON too. Equal values then need no walk.
    if written == wanted and msgspec.json.encode(written, order="sorted") == text:
        return None
    return _difference(written, wanted, path)


def _difference(written: Any, due: Any, path: str) -> str | None:
    if isinstance(written, dict) and isinstance(due, dict):
        # A different `type` explains every other difference, so it goes first.
        keys = dict.fromkeys(chain(["type"], due, written))
        pairs = (
            (written.get(key, _ABSENT), due.get(key, _ABSENT), f"{path}.{shown(key)[1:-1]}")
            for key in keys
        )
    elif isinstance(written, list) and isinstance(due, list):
        pairs = (
            (_item(written, n), _item(due, n), f"{path}[{n}]")
            for n in range(max(len(written), len(due)))
        )
    elif type(written) is type(due) and written == due:
        return None
    else:
        return f"`{path.lstrip('.')}` is {shown(written)}, and should be {shown(due)}"
    return next(filter(None, (_difference(*pair) for pair in pairs)), None)


def _item(items: list[Any], index: int) -> Any:
    return items[index] if index < len(items) else _ABSENT
