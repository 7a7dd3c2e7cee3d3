from datetime import UTC, datetime, timedelta

import pytest

from tests.support.accounts import stream_of, ticket_of
from tests.support.clients import ME, OPEN, ok, refused

UNAUTHORIZED = (401, "unauthorized")
OF_PLAYER = "token in (select id from tokens where player = $1)"


def test_a_ticket_opens_a_stream_as_its_player_on_any_node(other_node, ada):
    issued = ok(ada.post("/v1/tickets"), 201)
    life = datetime.fromisoformat(issued["expires_at"]) - datetime.now(UTC)
    assert timedelta(minutes=55) < life <= timedelta(hours=1)
    path = stream_of(ada.create("pig", [ME, OPEN]))
    with other_node.client().listen(path, params={"ticket": issued["ticket"]}) as stream:
        assert next(stream).data["match"]["you"] == 0
    assert issued["ticket"] not in other_node.output()


def test_a_ticket_is_good_for_nothing_but_streams(node, stranger, ada):
    ticket, match = ticket_of(ada), ada.create("pig", [ME, OPEN])
    for path in ("/v1/me", f"/v1/matches/{match['id']}"):
        assert refused(stranger.get(path, params={"ticket": ticket})) == (400, "malformed")
    for path in ("/v1/me", stream_of(match)):
        assert refused(node.client(ticket).get(path)) == UNAUTHORIZED
    assert refused(stranger.get(stream_of(match), params={"ticket": ada.token})) == UNAUTHORIZED


@pytest.mark.parametrize("ticket", ["", "tkt_unknown", "é"])
def test_an_unknown_ticket_gets_no_spectators_view(stranger, ada, ticket):
    path = stream_of(ada.create("pig", [ME, OPEN]))
    assert refused(stranger.get(path, params={"ticket": ticket})) == UNAUTHORIZED


@pytest.mark.slow
def test_a_ticket_expires_and_takes_its_stream_with_it(common_service, stranger, ada):
    path, ticket = stream_of(ada.create("pig", [ME, OPEN])), {"ticket": ticket_of(ada)}
    soon = f"update tickets set expires_at = now() + interval '3 s' where {OF_PLAYER}"
    common_service.sql(soon, ada.id)
    with stranger.listen(path, params=ticket) as stream:
        assert [message.id for message in stream] == [1]
    assert refused(stranger.get(path, params=ticket)) == UNAUTHORIZED


def test_a_token_keeps_its_newest_1000_tickets(common_service, stranger, ada):
    path, oldest = stream_of(ada.create("pig", [ME, OPEN])), ticket_of(ada)
    common_service.sql(
        "insert into tickets select sha256(hash || int4send(n)), token, expires_at + '1 us'"
        f" from tickets, generate_series(1, 999) n where {OF_PLAYER}",
        ada.id,
    )
    ticket_of(ada)
    assert common_service.sql(f"select count(*) from tickets where {OF_PLAYER}", ada.id) == [
        (1000,)
    ]
    assert refused(stranger.get(path, params={"ticket": oldest})) == UNAUTHORIZED
