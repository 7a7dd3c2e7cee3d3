from contextlib import asynccontextmanager

import pytest

from podium.domain.refusals import NotNow, Refusal
from podium.services.refusals import Unavailable
from podium.services.storage.idempotency import EntryAddress, IdempotencyKey, claim_key
from podium.services.storage.ledger import Conflict
from podium.services.storage.writing import MAX_RACES_LOST, write_once


async def reply_at(name, seq):
    return name, seq


def raising(error):
    async def attempt():
        raise error

    return attempt


async def test_lost_races_are_tried_again_under_one_guard():
    happened = []

    @asynccontextmanager
    async def guard():
        happened.append("enter")
        yield
        happened.append("leave")

    async def attempt():
        happened.append("attempt")
        if happened.count("attempt") < MAX_RACES_LOST:
            raise Conflict
        return "stored"

    reply = await write_once(None, attempt, idempotency_key=None, reply_at=reply_at, guard=guard())
    assert reply == "stored"
    assert happened == ["enter", *["attempt"] * MAX_RACES_LOST, "leave"]


async def test_a_write_that_always_loses_gives_up():
    with pytest.raises(Unavailable, match="at its limit"):
        await write_once(None, raising(Conflict), idempotency_key=None, reply_at=reply_at)


async def test_a_repeat_gets_the_first_reply_whatever_stops_it(core):
    key, refusal = IdempotencyKey("ada", "k", b"request"), NotNow("match_full", "It is full.")

    @asynccontextmanager
    async def refusing():
        raise refusal
        yield

    def write(error, key=key, guard=None):
        return write_once(
            core.database, raising(error), idempotency_key=key, reply_at=reply_at, guard=guard
        )

    with pytest.raises(NotNow):
        await write(refusal)
    assert await claim_key(core.database, key, EntryAddress("match:m", 3))
    assert not await claim_key(core.database, key, EntryAddress("match:m", 4))
    assert await write(Conflict) == ("m", 3)
    assert await write(refusal) == ("m", 3)
    assert await write(AssertionError, guard=refusing()) == ("m", 3)
    with pytest.raises(Refusal, match="different request"):
        await write(Conflict, key=IdempotencyKey("ada", "k", b"another"))
