"""Reads figures that a ruling can change, from a server whose operator may rule meanwhile."""

from collections.abc import Awaitable, Callable, Container
from typing import TypeVar

from podium.client.server_audit.audit import ServerAudit
from podium.client.server_audit.remote import BadReply, NoVerdict

T = TypeVar("T")

_ATTEMPTS = 3


async def read_between_rulings(
    audit: ServerAudit, streams: str, read: Callable[[], Awaitable[T]], *, but: Container[str] = ()
) -> tuple[T, int] | None:
    """What `read` found while no ruling came, and the log's size before it began.

    It is None if a stream whose name starts with `streams` is unproved, as no figure is due then.
    The caller answers for the streams in `but`.
    """
    history = audit.history

    def unproved() -> bool:
        return any(each.startswith(streams) and each not in but for each in audit.unproved)

    for _ in range(_ATTEMPTS):
        if unproved():
            return None
        size, rulings = history.size, len(history.rulings)
        try:
            shown = await read()
        except BadReply:
            # A new ruling can take away a row between two requests.
            await audit.catch_up()
            if len(history.rulings) == rulings:
                raise
        else:
            await audit.catch_up()
            if len(history.rulings) == rulings:
                return None if unproved() else (shown, size)
    raise NoVerdict("The operator kept making rulings while the audit read their effects.")
