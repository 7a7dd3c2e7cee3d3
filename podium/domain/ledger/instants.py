"""Times as the ledger writes them: RFC 3339 in UTC to the millisecond, which sorts as text."""

import re
from datetime import UTC, datetime, timedelta

_FORM = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)


def instant(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def later(at: str, seconds: float) -> str:
    return instant(datetime.fromisoformat(at) + timedelta(seconds=seconds))


def is_instant(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return _FORM.fullmatch(text) is not None
