"""How each seat took part in a match, read from its entries without knowing its game."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from podium.domain.records import Record

DECISIONS_TO_TAKE_PART = 3


class Conduct(Record, frozen=True, omit_defaults=True):
    """`decisions` are the seat's own, not the clock's.

    It `left` if it resigned or ever timed out, and is `absent` if the clock made its last decision.
    """

    decisions: int = 0
    left: bool = False
    absent: bool = False

    @property
    def idle(self) -> bool:
        return self.decisions < DECISIONS_TO_TAKE_PART


class _Command(msgspec.Struct):
    type: str
    seat: int = 0


class _Event(msgspec.Struct):
    type: str


class Deed(msgspec.Struct):
    """The little that `conduct_of` reads of an entry."""

    command: _Command
    events: list[_Event]


def conduct_of(seats: int, entries: Iterable[Deed]) -> tuple[Conduct, ...]:
    conduct = [Conduct()] * seats
    for entry in entries:
        seat = entry.command.seat
        so_far = conduct[seat]
        if entry.command.type == "act":
            conduct[seat] = replace(so_far, decisions=so_far.decisions + 1, absent=False)
        elif entry.command.type == "timeout":
            conduct[seat] = replace(so_far, left=True, absent=True)
        elif any(event.type == "match.seat_resigned" for event in entry.events):
            conduct[seat] = replace(so_far, left=True)
    return tuple(conduct)
