"""What a reader says of stored entries that someone has changed or deleted."""

from collections.abc import Iterator
from contextlib import contextmanager

from podium.domain import error_codes
from podium.domain.refusals import Refusal
from podium.services.runtime.logs import log


class DamagedRecord(Refusal):
    """It is no `NotNow`, which background work takes for a race that it has harmlessly lost."""

    codes = error_codes.NOT_NOW


def damaged(stream: str, seq: int | None, cause: Exception) -> DamagedRecord:
    """The cause goes to the operator alone, since it could quote a secret of a running match."""
    log.error("record.damaged", stream=stream, seq=seq, exc_info=cause)
    where = "" if seq is None else f" at entry {seq}"
    detail = f"The stored record cannot be replayed{where}. Audit it, and tell the operator."
    return DamagedRecord("damaged_record", detail)


@contextmanager
def noticing_damage(stream: str) -> Iterator[None]:
    """For work that only computes on stored entries, and so can fail for no other reason."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise damaged(stream, None, error) from error
