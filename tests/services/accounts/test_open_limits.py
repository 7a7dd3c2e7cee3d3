import asyncio

import pytest

from podium.services.accounts import open_limits
from podium.services.refusals import TooMany


async def test_a_players_turn_lasts_exactly_as_long_as_the_block(core, monkeypatch):
    monkeypatch.setattr(open_limits, "_LONGEST_WAIT_SECONDS", 0.05)
    limits = open_limits.OpenLimits(
        core.settings, core.database, core.follower, core.players, core.budgets
    )
    ada, bea = [(await core.sign_in.register(name, None, None, "")).id for name in "AB"]

    async def has_room(player):
        try:
            async with limits.room_for_match(player):
                return True
        except TooMany:
            return False

    async with limits.room_for_match(ada):
        assert await asyncio.gather(has_room(ada), has_room(bea)) == [False, True]
    assert await has_room(ada)

    with pytest.raises(ZeroDivisionError):
        async with limits.room_for_championship(ada):
            raise ZeroDivisionError
    assert await has_room(ada)
