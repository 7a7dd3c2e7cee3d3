"""The Python client signs, and answers fair deals, without being asked."""

import pytest

from podium.client import BotSeat, Client, MySeat, Refused
from tests.support import pig


def assert_fair_and_signed(client, match):
    report = client.matches.verify(match)
    assert report.ok, report.failure
    assert report.match.fair_deal
    assert all(seat.signed == seat.commands > 0 for seat in report.match.signed)


def test_in_the_queue_in_a_rematch_and_against_a_bot(player):
    ada, bea = player(), player()
    entries = [each.lobby.enter_queue("florence", seconds_per_decision=978) for each in (ada, bea)]
    [match] = {
        each.lobby.wait(entry).match for each, entry in zip((ada, bea), entries, strict=True)
    }
    assert_fair_and_signed(ada, bea.matches.resign(match))

    ada.matches.rematch(match)
    again = bea.matches.rematch(match)
    assert ada.matches.get(again).status == "playing"
    assert_fair_and_signed(bea, ada.matches.resign(again))

    alone = ada.matches.create("pig", [MySeat(), BotSeat()])
    assert alone.status == "playing"
    assert_fair_and_signed(ada, ada.play(alone, pig.casual_bot))


@pytest.mark.slow
def test_in_a_championship(player):
    ada = player()
    ada.championships.create("pig", [MySeat(), BotSeat()], rounds=[{}])
    assert_fair_and_signed(ada, next(ada.play_all(pig.casual_bot)))


def test_a_machine_keeps_one_key_until_it_is_retired(node, ada, tmp_path, monkeypatch):
    monkeypatch.setattr("podium.client.signing.user_data_path", lambda *_, **__: tmp_path)
    for _ in range(2):
        with Client(node.url, ada.token) as client:
            client.matches.create("florence", [MySeat(), BotSeat()])
    with Client(node.url, ada.token) as client:
        match = client.matches.create("florence", [MySeat(), BotSeat()])
        [key] = client.players.keys(ada.id)
        client.account.retire_key(key.public_key)
        with pytest.raises(Refused, match="bad_signature"):
            client.matches.resign(match)
        assert_fair_and_signed(client, client.matches.resign(match))


def test_unsigned_play_keeps_the_released_format(node, ada):
    with Client(node.url, ada.token, sign=False) as client:
        match = client.matches.resign(client.matches.create("florence", [MySeat(), BotSeat()]))
        assert client.matches.export(match)["format"] == "podium-match/1"


def test_a_server_that_takes_a_command_and_drops_its_signature_is_caught(node, ada, monkeypatch):
    with Client(node.url, ada.token, signing_secret=bytes(32), ready_seconds=None) as client:
        match = client.matches.create("florence", [MySeat(), BotSeat()])
        post = client._http.post
        monkeypatch.setattr(
            client._http, "post", lambda *a, **k: post(*a, **k | {"signature": None})
        )
        failure = client.matches.verify(client.matches.resign(match)).failure
    assert (failure.check, "signature" in failure.reason) == ("receipts", True)
