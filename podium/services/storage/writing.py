"""The one way in which a request becomes entries: guard, decide, append, and try again."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar

from podium.domain.ledger.entry import stream_id
from podium.domain.refusals import Refusal
from podium.services.refusals import overloaded
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey, first_entry
from podium.services.storage.ledger import Conflict

Reply = TypeVar("Reply")

# A guard refuses a request that may not go ahead, and is held until the request has written.
Guard = AbstractAsyncContextManager[None]

MAX_RACES_LOST = 100


async def write_once(
    database: Database,
    attempt: Callable[[], Awaitable[Reply]],
    *,
    idempotency_key: IdempotencyKey | None,
    reply_at: Callable[[str, int], Awaitable[Reply]],
    guard: Guard | None = None,
) -> Reply:
    """Calls `attempt` until it is stored or refused. A repeated request gets its first reply.

    `attempt` reads what it needs, decides, and appends with the key. It raises `Conflict` if
    another write got there first. `reply_at` is given a stream's id and a seq, and makes the
    reply as it was just after that entry.
    """

    async def first_reply() -> Reply | None:
        if idempotency_key and (entry := await first_entry(database, idempotency_key)):
            return await reply_at(stream_id(entry.stream), entry.seq)
        return None

    # The key is looked up only after a failure, which saves every other request a query.
    try:
        async with guard or nullcontext():
            for _ in range(MAX_RACES_LOST):
                try:
                    return await attempt()
                except Conflict:
                    if (first := await first_reply()) is not None:
                        return first
            raise overloaded()
    except Refusal:
        # A repeat is often refused because of what its first request did, such as taking a seat.
        if (first := await first_reply()) is not None:
            return first
        raise
