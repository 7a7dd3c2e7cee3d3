"""The Python client against the service."""

from datetime import UTC, date, datetime, timedelta

import pytest

from podium.audit import verify
from podium.client import BotSeat, Client, ClientError, InviteSeat, MySeat, OpenSeat, Refused
from podium.games import random_bot
from podium.installed import editions
from tests.support import pig
from tests.support.waiting import eventually


def test_a_bot_plays_with_fresh_entropy_and_the_match_is_replayed_and_verified(player):
    ada = player(bot=True)
    match = ada.matches.create("florence", [MySeat(), BotSeat("random")])
    final = ada.play(match, editions()["florence"].bots["casual"])
    assert (final.result.reason, final.seats[0].bot) == ("completed", True)

    entries = list(ada.matches.events(match.id, text=True))
    sent = [entry.entropy for entry in entries if entry.actor == ada.id]
    assert len(set(sent)) == len(sent) > 2
    assert "The match starts." in entries[2].text
    replayed = list(ada.matches.follow(match, after=0))
    assert [update.match.hash for update in replayed] == [entry.hash for entry in entries]
    assert replayed[-1].match.state == final.state == ada.matches.get(match).state
    assert list(ada.matches.follow(match, after=final.seq)) == []
    assert ada.matches.receipts(match) == [(entry.seq, entry.hash) for entry in entries]
    assert "receipts" in [check.name for check in ada.matches.verify(match).checks if check.ok]
    assert [place.match for place in ada.players.podiums(ada.id)] == [match.id]


def test_a_move_answers_only_the_decision_that_was_seen(player):
    ada = player()
    waiting = ada.matches.create("cfr", [MySeat(), OpenSeat()], private=True)
    bea = player()
    with pytest.raises(Refused, match="403 wrong_join_code"):
        bea.matches.join(waiting.id)
    with pytest.raises(ClientError, match="no seat"):
        bea.play(waiting.id, random_bot)
    bea.matches.join(waiting.id, waiting.join_code)
    match = ada.matches.get(waiting)
    choices = ada.matches.choices(match)
    assert [choice.action for choice in choices] == match.legal_actions
    assert ada.turn(match).setup.content.keys() == match.content.keys()

    ada.matches.act(match, choices[0].action)
    for old in (match, waiting):
        with pytest.raises(Refused) as refusal:
            ada.matches.act(old, choices[0].action)
        assert (refusal.value.status, refusal.value.code) == (409, "stale_decision")
    ada.matches.resign(match)


def test_accounts_blocks_and_tokens(player, node):
    ada, bea = player(password="a long enough password"), player()
    me = ada.account.update(birth_date=date(1990, 5, 1))
    assert (me.birth_date, ada.players.named(me.name).id) == (date(1990, 5, 1), ada.id)
    assert [each.id for each in ada.players.starting_with(me.name[:-1])] == [ada.id]
    assert ada.account.update(birth_date=None).birth_date is None
    with Client(f"{node.url}/v1/", "pod_lapsed") as phone:
        assert phone.sign_in(me.name, "a long enough password", scopes=["read"]).id == ada.id
        with pytest.raises(Refused, match="wrong_credentials"):
            phone.sign_in(me.name, "a slip of the finger")
        assert phone.account.get().id == ada.id
        phone.account.revoke_token()
    issued = ada.account.create_token(["play"], "bot")
    assert issued.id in [token.id for token in ada.account.tokens()]

    ada.lobby.block(bea.id)
    assert [blocked.player for blocked in ada.lobby.blocks()] == [bea.id]
    ada.lobby.unblock(bea.id)
    invitation = bea.matches.create("pig", [MySeat(), InviteSeat(ada.id)])
    assert next(ada.streams.mine())[0] == "challenge"
    assert ada.matches.decline(invitation.id).status == "aborted"
    bea.account.set_password("another long password")
    bea.account.erase()
    with pytest.raises(Refused, match="401"):
        bea.account.get()


def test_the_queue_a_chart_and_a_rematch(player):
    ada, bea = player(), player()
    assert ada.lobby.leave_queue(ada.lobby.enter_queue("cfr")).status == "left"
    entries = [each.lobby.enter_queue("pig", seconds_per_decision=977) for each in (ada, bea)]
    match = ada.lobby.wait(entries[0]).match
    bea.lobby.wait(entries[1])
    final = bea.matches.resign(match)
    position, notice = next(ada.streams.results(final.position - 1, game="pig"))
    assert (position, notice.match.result) == (final.position, final.result)
    assert ada.id in [row.player for row in ada.games.chart("pig", sort="rating")]
    assert [(each.match, each.place) for each in ada.players.ratings(ada.id)] == [(match, 1)]
    assert ada.players.versus(ada.id, bea.id).wins == 1
    ends = {"player": ada.id, "types": ["match.ended"]}
    [item] = [item for page in ada.feed.pages(entries[0].position, **ends) for item in page.items]
    assert item == next(ada.feed.follow(entries[0].position, **ends))
    assert item.hash == final.hash
    again = ada.matches.rematch(match)
    assert [each.id for each in ada.matches.list(player=ada.id)] == [again.id, match]
    assert ada.matches.abort(ada.matches.stir(again)).status == "aborted"
    assert "pig" in [game.id for game in ada.games.list()]
    assert all(ruling.stream == "rulings" for ruling in ada.games.rulings())


def test_a_discreet_check_in(player):
    ada = player()
    site = ada.cards.sites().features[0]
    lon, lat = site.geometry.coordinates
    with pytest.raises(Refused) as refusal:
        ada.cards.check_in(site.id, lat=lat + 0.01, lon=lon, accuracy_m=5)
    assert 1000 < refusal.value.problem["distance_m"] < 1200
    granted = ada.cards.check_in(site.id, lat=lat, lon=lon, accuracy_m=5, discreet=True).granted
    assert {card.card for card in ada.cards.pending()} == set(granted) == set(site.properties.cards)
    ada.cards.publish_pending()
    assert {card.card for card in ada.cards.collection(ada.id) if card.site} == set(granted)
    assert ada.cards.statistics(granted[0]).holders >= 1
    assert {card.card for card in ada.cards.verify(ada.id).cards} == set(granted)


@pytest.mark.slow
def test_a_bot_plays_every_match_of_a_championship(player):
    ada = player()
    cup = ada.championships.create("pig", [MySeat(), BotSeat()], rounds=[{}, {}])
    assert next(ada.streams.championships()).id == cup.id
    finished = ada.play_all(pig.casual_bot)
    assert len({next(finished).id, next(finished).id}) == 2
    eventually(lambda: ada.championships.get(cup).status == "finished")
    assert [each.id for each in ada.championships.list(player=ada.id)] == [cup.id]
    assert ada.championships.verify(cup).ok


def test_an_organiser_runs_a_tournament(player):
    ada, bea = player(), player()
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    places = [BotSeat(), BotSeat(), BotSeat(), OpenSeat()]
    cup = ada.championships.create(
        "pig", places, format="swiss", rounds=1, name="Cup", private=True, starts_at=tomorrow
    )
    assert bea.championships.join(cup, code=cup.join_code).status == "waiting"
    assert bea.championships.leave(cup).you is None
    assert ada.championships.rename(cup, "Plate").name == "Plate"
    ada.championships.remove(cup, entrant=0)
    ada.championships.start(cup)
    eventually(lambda: ada.championships.get(cup).status == "finished")
    assert [row.entrant for row in bea.championships.get(cup).standings] in ([1, 2], [2, 1])
    with Client(ada.url, log_key=ada.log.key(), games=[pig.EDITION]) as auditor:
        report, servers = auditor.championships.verify(cup), auditor.championships.audit(cup)
    assert (report.ok, servers.ok, servers.hash) == (True, True, report.hash)
    logged = eventually(lambda: (now := ada.log.leaves_of(report.stream, "records"))[1:] and now)
    assert logged[-1].endswith(report.hash)
    assert set(logged) <= set(ada.log.leaves("records"))


def test_the_bulk_export_gives_whole_exports_from_a_position(player):
    ada = player()
    made = [ada.matches.create("florence", [MySeat(), BotSeat()]) for _ in range(2)]
    ends = [ada.matches.resign(match) for match in made]
    found = list(ada.matches.exports(player=ada.id))
    assert [(at, each["match"]["id"]) for at, each in found] == [(e.position, e.id) for e in ends]
    assert all(verify(export).ok for _, export in found)
    assert list(ada.matches.exports(ends[0].position, player=ada.id)) == found[1:]
