import asyncio
from functools import partial

import pytest

from podium.services.refusals import Unavailable
from podium.services.runtime import pace as pacing
from podium.services.runtime.pace import Pace


def test_a_crowd_of_one_readers_requests_neither_delays_another_nor_fills_the_node():
    pace, order = Pace(max_unanswered=6), []

    async def read(reader):
        await asyncio.sleep(0)
        order.append(reader)

    async def crowd():
        readers = ["greedy"] * 5 + ["modest", "late"]
        turns = [pace.first_turn(reader, partial(read, reader)) for reader in readers]
        return await asyncio.gather(*turns, return_exceptions=True)

    assert isinstance(asyncio.run(crowd())[-1], Unavailable)
    assert order == ["greedy", "modest", *["greedy"] * 4]


def test_readers_rest_only_while_there_is_play(monkeypatch):
    monkeypatch.setattr(pacing, "SHARE", 1e-9)
    pace = Pace(max_unanswered=1)

    async def read_twice(seconds):
        async with asyncio.timeout(seconds):
            return [await pace.turn("ada", partial(asyncio.sleep, 0, n)) for n in range(2)]

    assert asyncio.run(read_twice(10)) == [0, 1]
    pace.on_commit()
    with pytest.raises(TimeoutError):
        asyncio.run(read_twice(0.05))
