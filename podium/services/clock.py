"""The clock and the randomness that the domain is not allowed to have.

The time is Postgres's, so that all nodes agree on deadlines and leases whatever their own clocks
say. It costs no query: a process counts on from its last reading.
"""

import os
import time
from datetime import UTC, datetime

from podium.domain.ledger.entry import Stamp
from podium.domain.ledger.instants import instant

# This turns the monotonic clock into Unix time. Until Postgres is asked, the machine is believed.
_offset = time.time() - time.monotonic()


def now() -> datetime:
    return datetime.fromtimestamp(time.monotonic() + _offset, UTC)


def set_clock(reading: float, *, asked: float, answered: float) -> None:
    """Takes in a Unix time that Postgres read between two moments of the monotonic clock.

    The clock moves only as far as the reading proves it wrong, so a slow answer does not shake it.
    """
    global _offset
    _offset = min(max(_offset, reading - answered), reading - asked)


def stamp(not_before: str = "") -> Stamp:
    return Stamp(max(instant(now()), not_before), os.urandom(16).hex())


def new_id() -> str:
    """The time comes first, so that new rows fall together at the end of an index."""
    return f"{int((time.monotonic() + _offset) * 1000):012x}{os.urandom(10).hex()}"
