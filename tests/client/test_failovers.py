"""The Python client, when a failover ends its streams."""

import pytest
from httpx_sse import ServerSentEvent

from podium.client import BotSeat, MySeat, OpenSeat, Rewound, connection
from podium.client.areas.matches import Matches
from tests.support import pig

pytestmark = pytest.mark.slow

FAILOVER = ServerSentEvent("failover", "{}")


@pytest.fixture
def first_stream(monkeypatch):
    """This sets what the next stream says, given what the server really says on it."""
    monkeypatch.setattr(connection, "_FIRST_PAUSE_SECONDS", 0.001)
    real = connection._messages

    def script(messages_from):
        def once(response):
            monkeypatch.setattr(connection, "_messages", real)
            return messages_from(message for message in real(response) if message.data)

        monkeypatch.setattr(connection, "_messages", once)

    return script


def as_lost(message, entry_hash, number=None):
    """The message that another entry, since lost, would have made in its place."""
    return ServerSentEvent(
        message.event, message.data.replace(entry_hash, "0" * 64), number or message.id
    )


@pytest.mark.parametrize("ending", [[FAILOVER], []], ids=["told", "cut off"])
def test_a_match_is_followed_again_from_the_last_entry_that_stands(player, first_stream, ending):
    ada = player()
    match = ada.matches.create("pig", [MySeat(), OpenSeat()])
    second, last = ada.matches.stir(match), ada.matches.abort(match)
    first_stream(lambda real: [next(real), as_lost(next(real), second.hash, "9"), *ending])
    heard = [update.match.hash for update in ada.matches.follow(match, after=0)]
    assert heard == [match.hash, "0" * 64, second.hash, last.hash]
    assert ada.matches.verify(match).failure.check == "receipts"


@pytest.mark.parametrize("alone", [True, False], ids=["play", "play_all"])
def test_a_bot_makes_a_lost_move_again(player, first_stream, monkeypatch, alone):
    ada, act, lost = player(), Matches.act, []

    def lose_the_first(self, match, action):
        return act(self, match, action) if lost else lost.append(action)

    def until_the_move(real):
        while not lost:
            yield next(real)
        yield FAILOVER

    monkeypatch.setattr(Matches, "act", lose_the_first)
    match = ada.matches.create("pig", [MySeat(), BotSeat()])
    first_stream(until_the_move)
    final = ada.play(match, pig.casual_bot) if alone else next(ada.play_all(pig.casual_bot))
    assert (final.result.reason, len(lost)) == ("completed", 1)


@pytest.mark.parametrize("stream", ["feed", "results"])
def test_the_ledger_is_followed_on_unless_the_last_item_is_lost(player, first_stream, stream):
    ada = player()
    ends = [ada.matches.resign(ada.matches.create("pig", [MySeat(), BotSeat()])) for _ in "12"]

    def hashes():
        after = ends[0].position - 1
        if stream == "results":
            notices = (notice for _, notice in ada.streams.results(after))
            return (each.hash for each in notices if each.match.creator == ada.id)
        return (item.hash for item in ada.feed.follow(after, player=ada.id, types=["match.ended"]))

    first_stream(lambda real: [next(real), FAILOVER])
    heard = hashes()
    assert [next(heard), next(heard)] == [end.hash for end in ends]
    for position in (None, str(2**40)):
        first_stream(lambda real, at=position: [as_lost(next(real), ends[0].hash, at), FAILOVER])
        heard = hashes()
        next(heard)
        with pytest.raises(Rewound):
            next(heard)
