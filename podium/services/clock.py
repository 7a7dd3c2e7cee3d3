"""The clock and the randomness that the domain is not allowed to have."""

import os
import time
from datetime import UTC, datetime

from podium.domain.ledger.entry import Stamp
from podium.domain.ledger.instants import instant


def now() -> datetime:
    return datetime.now(UTC)


def stamp(not_before: str = "") -> Stamp:
    return Stamp(max(instant(now()), not_before), os.urandom(16).hex())


def new_id() -> str:
    """The time comes first, so that new rows fall together at the end of an index."""
    return f"{time.time_ns() // 1_000_000:012x}{os.urandom(10).hex()}"
