import asyncio
from collections import Counter

from podium.domain.matches import commands as c
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services.matches.match_writer import NewMatch


async def test_whoever_loses_the_race_to_offer_a_rematch_has_their_limit_checked_once(core):
    ada, bea = [(await core.accounts.sign_in.register(name, None, None, "")).id for name in "AB"]
    played = (await core.writer.create(ada, NewMatch("florence", (MySeat(), OpenSeat())))).match
    await core.writer.submit(played.id, bea, lambda _: c.Join(1))
    await core.writer.submit(played.id, bea, lambda _: c.Resign(1))
    checks, both_saw_no_offer = Counter(), asyncio.Event()

    async def ask(player):
        async def guard():
            checks[player] += 1
            if len(checks) == 2:
                both_saw_no_offer.set()
            await both_saw_no_offer.wait()

        return await core.rematches.ask(played.id, player, None, None, guard)

    first, second = await asyncio.gather(ask(ada), ask(bea))
    assert first.match.id == second.match.id
    assert checks == {ada: 1, bea: 1}
