from tests.support.clients import ME, OPEN
from tests.support.lobby import socket_to, started


def stream_of(match):
    return f"/v1/matches/{match['id']}/stream"


def connected(client, match, seats):
    client.await_match(match, lambda now: now.get("connected", []) == seats)


def test_a_seat_is_connected_while_it_has_any_stream_on_any_node(node, other_node, ada, bea):
    match, spectator = started(ada, bea), node.register()
    with socket_to(spectator, match) as watching, socket_to(bea.via(other_node), match) as socket:
        watching.next(), socket.next()
        assert ada.match(match)["connected"] == [1]
        assert "connected" not in ada.match(match, at=1)
        with bea.listen(stream_of(match)) as second, ada.listen(stream_of(match)) as hers:
            next(second), next(hers)
            assert ada.via(other_node).match(match)["connected"] == [0, 1]
        connected(spectator, match, [1])
    connected(ada, match, [])


def test_presence_follows_a_player_who_sits_down_and_leaves(ada, bea):
    match = ada.create("formula-elf", [ME, OPEN, OPEN])
    with socket_to(bea, match):
        bea.do("join", match)
        connected(ada, match, [1])
        bea.do("leave", match)
        connected(ada, match, [])


def test_only_clients_that_ask_get_presence_events(ada, bea, stranger, other_node):
    match = started(ada, bea)
    with (
        stranger.listen(stream_of(match)) as plain,
        stranger.listen(stream_of(match), params={"presence": "true"}) as asking,
        socket_to(ada, match, f"presence=true&after={match['seq']}") as socket,
    ):

        def both_hear(seats):
            assert socket.next() == {"event": "presence", "connected": seats}
            while (message := next(asking)).data != {"connected": seats}:
                assert message.data == {"connected": []}
            assert (message.event, message.id) == ("presence", None)

        assert next(asking).event == "update"
        both_hear([0])
        with socket_to(bea.via(other_node), match):
            both_hear([0, 1])
        both_hear([0])
        ada.do("resign", match)
        assert [message.event for message in plain] == ["update", "update"]
        assert list(asking)[-1].data["match"]["status"] == "finished"
        assert socket.rest()[0][-1]["match"]["status"] == "finished"


def test_a_node_that_was_taken_for_dead_brings_its_seats_back(ada, bea, common_service):
    match = started(ada, bea)
    with socket_to(ada, match) as socket:
        socket.next()
        common_service.sql(
            "with gone as (delete from presence_leases) delete from presence where match = $1",
            match["id"],
        )
        connected(bea, match, [0])
