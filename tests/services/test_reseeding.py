from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services.championships.championship_terms import NewChampionship, settle_terms
from podium.services.collecting.check_ins import NewCheckIn
from podium.system.installed import installed_games
from tests.support.collecting import at
from tests.support.florence import FLORENCE, florence_document


async def test_a_restart_leaves_a_built_in_id_retired_and_adding_it_brings_it_back(core):
    store = core.content
    row = next(row for row in await store.catalogue() if row.id == "spa")
    await store.set_retired(row, True)
    await store.install_seeds(installed_games())
    assert row._replace(retired=True) in await store.catalogue()
    await store.add(row.game, row.kind, await store.document(row.digest))
    assert row._replace(seeded=False) in await store.catalogue()


async def test_a_championships_own_tour_leaves_out_a_retired_track(core):
    row = next(row for row in await core.content.catalogue() if row.id == "snowflake")
    await core.content.set_retired(row, True)
    ada = (await core.accounts.sign_in.register("Ada", None, None, "")).id
    request = NewChampionship("formula-elf", (MySeat(), OpenSeat()), format="series")
    terms = await settle_terms(core.writer, ada, request)
    assert {each.options["track"] for each in terms.rounds} == {"candy-cane", "north-pole"}


async def test_cards_held_or_pending_outlast_a_new_seed_and_a_second_visit_adds_the_rest(core):
    earlier, site = florence_document(), FLORENCE.sites["casa-di-dante"]
    held, later = site.cards[:3], site.cards[3:]
    earlier["cards"] = [card for card in earlier["cards"] if card["id"] not in later]
    earlier["sites"][0]["cards"] = held
    await core.content.add("florence", "cards", earlier, seeded=True)
    ada, bea = [(await core.accounts.sign_in.register(name, None, None, "")).id for name in "AB"]
    await core.check_ins.check_in(ada, NewCheckIn(**at(site.id)), None)
    await core.check_ins.check_in(bea, NewCheckIn(**at(site.id, discreet=True)), None)

    await core.content.install_seeds(installed_games())
    await core.pending_cards.publish(bea, None)
    for player in (ada, bea):
        owned = (await core.card_sets.owned_cards(player, "florence"))[40:]
        assert [(card.card, card.playable) for card in owned] == [(card, True) for card in held]
        again = await core.check_ins.check_in(player, NewCheckIn(**at(site.id)), None)
        assert again.granted == later != ()
