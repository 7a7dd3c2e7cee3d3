import asyncio

from podium.domain.matches import commands as c
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services.lobby.rematches import NewRematch
from podium.services.matches.match_writer import NewMatch


async def test_whoever_loses_the_race_to_offer_a_rematch_joins_the_winners(core, monkeypatch):
    assert core.settings.rate_limits == "on"
    ada, bea = [(await core.accounts.sign_in.register(name, None, None, "")).id for name in "AB"]
    played = (await core.writer.create(ada, NewMatch("florence", (MySeat(), OpenSeat())))).match
    await core.writer.join(played.id, bea, None)
    await core.writer.submit(played.id, bea, lambda _: c.Resign(1))
    draft, both_saw_no_offer = core.writer.draft, asyncio.Barrier(2)

    async def draft_together(player, request):
        await both_saw_no_offer.wait()
        return await draft(player, request)

    monkeypatch.setattr(core.writer, "draft", draft_together)
    asks = (core.rematches.ask(played.id, player, NewRematch(), None) for player in (ada, bea))
    first, second = await asyncio.gather(*asks)
    assert first.match.id == second.match.id
    assert {first.match.status, second.match.status} == {"waiting", "playing"}
