"""Choices and sentences, as a client gets them."""

from tests.support.clients import ME, OPEN, ok, refused
from tests.support.lobby import socket_to, started


def choices_of(player, match, **query):
    return player.get(f"/v1/matches/{match['id']}/choices", params=query)


def test_only_the_seat_to_act_has_choices_until_the_match_is_over(ada, bea, stranger):
    match = started(ada, bea, game="florence")
    [seat] = match["to_act"]
    mover, rival = ((ada, bea), (bea, ada))[seat]
    view, mine = mover.match(match), ok(choices_of(mover, match))
    assert [item["action"] for item in mine["items"]] == view["legal_actions"]
    assert (mine["game"], mine["seq"], mine["decision"]) == (
        "florence",
        view["seq"],
        view["decision"],
    )
    assert [item["label"] for item in mine["items"][-2:]] == ["Draw", "Pass"]
    for other in (rival, stranger):
        assert ok(choices_of(other, match))["items"] == []
        assert refused(choices_of(other, match, seat=seat)) == (409, "match_not_over")

    mover.act(match, mine["items"][-1]["action"])
    passing = ok(choices_of(rival, match))["items"][-1]
    assert passing["note"] == "This ends the match: you tie, 0 to 0."
    assert rival.act(match, passing["action"])["status"] == "finished"
    assert ok(choices_of(mover, match))["items"] == []
    assert ok(choices_of(stranger, match, at=view["seq"], seat=seat)) == mine
    assert ok(choices_of(ada, ada.create("cfr", [ME, OPEN])))["items"] == []


def test_text_tells_each_reader_only_their_own_events_and_only_if_asked(ada, bea):
    match = started(ada, bea, game="florence")
    path = f"/v1/matches/{match['id']}"
    entries = ok(ada.get(f"{path}/events?text=true"))["items"]
    assert all(len(entry["text"]) == len(entry["events"]) for entry in entries)
    told = [sentence for entry in entries for sentence in entry["text"]]
    assert f"{bea.name} takes a seat." in told
    assert told.count(f"{bea.name} draws a card.") == 10
    assert f"{ada.name} draws a card." not in told
    assert not any("text" in entry for entry in ada.events(match))

    with (
        ada.listen(f"{path}/stream?text=true") as wordy,
        ada.listen(f"{path}/stream") as quiet,
        socket_to(ada, match, "text=true") as socket,
    ):
        assert next(wordy).data["text"] == socket.next()["text"] == entries[-1]["text"]
        next(quiet)
        bea.do("resign", match)
        last, plain = next(wordy).data, next(quiet).data
        assert socket.next() == {"event": "update", **last}
    assert last.pop("text")[0] == f"{bea.name} resigns."
    assert last == plain


def test_text_isolates_a_name_that_reads_right_to_left(node, ada):
    rival = node.register(f"\N{HEBREW LETTER ALEF} {ada.id[-8:]}")
    entries = ada.events(started(ada, rival, game="florence"), text=True)
    told = [sentence for entry in entries for sentence in entry["text"]]
    assert f"\u2068{rival.name}\u2069 takes a seat." in told
