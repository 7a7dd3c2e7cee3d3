"""The names of the checks, and how their failures are gathered and told."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

CHECKS = {
    "edition": "Its id, names and tags are fit to host, and a match can be set up.",
    "determinism": "The same command in the same state gives the same events.",
    "legal actions": "Each can be posted as it is, and is accepted.",
    "default action": "It is accepted wherever a clock can run out.",
    "resigning": "Any seat can resign at any moment, and never acts again.",
    "standings": "They rank every seat, at any moment.",
    "replay": "Stored entries fit their types, and lead to the same states.",
    "views": "Views and redacted events fit their types.",
    "secrets": "What `redact` hides from a seat, nothing else shows it.",
    "words": "Events have their sentences, and legal actions their explanations.",
    "ending": "Every match ends by the rules.",
    "audit": "Every export verifies.",
    "bots": "Each bot plays a legal match to its end.",
}

_MACHINERY = Path(__file__).parent


class Broken(Exception):
    """A check found something wrong. Without `entry`, it lies at the entry in hand."""

    def __init__(self, reason: str, entry: int | None = None) -> None:
        super().__init__(reason)
        self.entry = entry


@dataclass(frozen=True)
class GameFault:
    check: str
    seed: int
    entry: int
    reason: str

    def __str__(self) -> str:
        return f"{self.check}: seed {self.seed}, entry {self.entry}: {self.reason}"


class FailedChecks(AssertionError):
    """`faults` has the first failure of each check that failed."""

    def __init__(self, faults: Sequence[GameFault]) -> None:
        super().__init__(faults)
        self.faults = tuple(faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


@dataclass
class Faults:
    seed: int = 0
    found: dict[str, GameFault] = field(default_factory=dict)
    first_error: Exception | None = None

    def holds(self, check: str, entry: int, attempt: Callable[[], object]) -> bool:
        """A check that has failed once is not tried again."""
        if check in self.found:
            return False
        try:
            attempt()
        except Broken as broken:
            self.found[check] = GameFault(check, self.seed, broken.entry or entry, str(broken))
        except Exception as error:
            self.first_error = self.first_error or error
            self.found[check] = GameFault(check, self.seed, entry, _told(error))
        return check not in self.found


def _told(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    last = [frame for frame in frames if Path(frame.filename).parent != _MACHINERY][-1:]
    where = "".join(f" (in {f.name}, {Path(f.filename).name} line {f.lineno})" for f in last)
    doing = "".join(f"{note} " for note in getattr(error, "__notes__", ()))
    return f"{doing}{type(error).__name__}: {error!s:.300}{where}"
