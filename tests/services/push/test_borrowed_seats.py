"""A stream shows a seat's secrets only to whoever sits there now."""

from tests.support.clients import OPEN


def test_a_stream_opened_for_a_seat_that_is_then_left_never_shows_its_next_hand(node, ada, bea):
    spy = node.register()
    match = ada.create("florence", [OPEN, OPEN])
    seat = spy.do("join", match)["you"]
    with spy.listen(f"/v1/matches/{match['id']}/stream", params={"seat": seat}) as messages:
        assert next(messages).data["match"]["you"] == seat
        spy.do("leave", match)
        ada.do("join", match)
        bea.do("join", match)
        start = next(each.data for each in messages if each.data["match"]["status"] == "playing")
    assert start["match"] == node.client().match(match, at=start["seq"])
    assert start["events"] == node.client().events(match)[-1]["events"]
