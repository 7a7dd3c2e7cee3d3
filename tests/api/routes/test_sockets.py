import pytest

from tests.support.clients import ok, play, refused
from tests.support.lobby import ROLL, socket_to, started


@pytest.fixture
def match(ada, bea):
    return started(ada, bea)


def ticket_of(player):
    return player.post("/v1/tickets").json()["ticket"]


def test_a_socket_sends_what_the_event_stream_sends(ada, bea, match, other_node):
    with (
        ada.listen(f"/v1/matches/{match['id']}/stream") as messages,
        socket_to(ada.via(other_node), match) as socket,
    ):
        expected, opening = [next(messages)], socket.next()
        play(match, [ada, bea], actions=5)
        bea.do("resign", match)
        expected += messages
        rest, code = socket.rest()
    assert [opening, *rest] == [{"event": "update", **each.data} for each in expected]
    assert (len(expected), code) == (7, 1000)


def test_a_socket_resumes_and_the_header_wins(ada, match):
    last = ada.do("resign", match)["seq"]
    for query, headers, first in [
        ("after=0", {}, 1),
        ("after=0", {"Last-Event-ID": "2"}, 3),
        (f"after={last}", {}, last + 1),
    ]:
        with socket_to(ada, match, query, **headers) as socket:
            messages, code = socket.rest()
        assert ([each["seq"] for each in messages], code) == (list(range(first, last + 1)), 1000)


def test_an_action_gets_its_reply_and_then_its_update(ada, match):
    with socket_to(ada, match) as socket:
        decision = socket.next()["match"]["decision"]
        socket.send(id="first", action=ROLL, decision=decision)
        socket.send(id=2, action=ROLL, decision=decision)
        reply, *others = socket.next(), socket.next(), socket.next()
    problem, update = sorted(others, key=lambda message: message["event"])
    assert reply == {"event": "reply", "id": "first", "match": ada.match(match, at=update["seq"])}
    assert update["match"] == reply["match"]
    assert (problem["id"], problem["status"], problem["code"]) == (2, 409, "stale_decision")


def test_a_match_played_out_over_sockets_ends_with_its_last_update(ada, bea):
    match = started(ada, bea, game="florence")
    with socket_to(ada, match) as first, socket_to(bea, match) as second:
        while match["status"] == "playing":
            [seat] = match["to_act"]
            socket = (first, second)[seat]
            action = (ada, bea)[seat].match(match)["legal_actions"][0]
            match = socket.answer(action=action)["match"]
        for socket in (first, second):
            messages, code = socket.rest()
            last = messages[-1]
            assert (last["event"], last["match"]["status"], code) == ("update", "finished", 1000)


def test_a_ticket_shows_the_seat_but_acting_takes_a_token(ada, bea, stranger, match):
    reader = ok(ada.post("/v1/me/tokens", json={"scopes": ["read"]}), 201)["token"]
    ticket = ticket_of(ada)
    with socket_to(stranger, match, f"ticket={ticket}") as socket:
        assert socket.next()["match"]["you"] == 0
        for credentials, status in [
            ({}, 401),
            ({"token": ticket}, 401),
            ({"token": "two\nlines"}, 401),
            ({"token": reader}, 403),
            ({"token": bea.token}, 409),
        ]:
            assert socket.answer(action=ROLL, **credentials)["status"] == status
        assert ada.match(match)["seq"] == match["seq"]
        assert socket.answer(action=ROLL, token=ada.token)["match"]["seq"] == match["seq"] + 1
        assert socket.answer(action=ROLL)["status"] == 401


def test_revoking_the_token_closes_its_socket_on_another_node(ada, match, other_node):
    issued = ok(ada.post("/v1/me/tokens", json={"scopes": ["read", "play"]}), 201)
    with socket_to(other_node.client(issued["token"]), match) as socket:
        socket.next()
        assert ada.delete(f"/v1/me/tokens/{issued['id']}").is_success
        assert socket.rest() == ([], 1012)


def test_an_action_repeated_over_http_with_its_key_acts_once(ada, match):
    with socket_to(ada, match) as socket:
        reply = socket.answer(action=ROLL, idempotency_key="roll")
        assert socket.answer(action=ROLL, idempotency_key="roll") == reply
    assert ok(ada.ask("actions", match, key="roll", action=ROLL)) == reply["match"]
    assert ada.match(match)["seq"] == match["seq"] + 1


def test_a_bad_message_gets_a_problem_and_the_socket_stays_open(ada, match):
    with socket_to(ada, match) as socket:
        for raw in ["", "roll", "[]", "[" * 5000, b"\xff", '{"id": 1.5}', '{"id": "\\u0000"}']:
            socket.connection.send(raw)
            problem = socket.next("problem")
            assert (problem["id"], problem["status"]) == (None, 400)
        for fields in [{}, {"action": {}}, {"action": ROLL, "x": 1}]:
            problem = socket.answer(id=7, **fields)
            assert (problem["id"], problem["status"]) == (7, 400)
        assert socket.answer(action={"type": "pig.bank"})["code"] == "illegal_action"
        assert socket.answer(action=ROLL)["event"] == "reply"


def test_a_flood_is_answered_in_order(stranger, match):
    with socket_to(stranger, match) as socket:
        for number in range(200):
            socket.send(id=number, action=ROLL)
        assert [socket.next("problem")["id"] for _ in range(200)] == list(range(200))


def test_a_message_over_the_limit_closes_the_socket(ada, match):
    with socket_to(ada, match) as socket:
        socket.next()
        socket.send(action=ROLL, entropy="x" * 70_000)
        assert socket.rest() == ([], 1009)


@pytest.mark.parametrize(
    ("match_id", "query", "status"),
    [
        ("nothing", "", 404),
        ("%00", "", 404),
        (None, "ticket=forged", 401),
        (None, "token=secret", 400),
        (None, "after=999", 400),
        (None, "seat=1", 409),
    ],
)
def test_a_refused_socket_says_why_and_closes(stranger, match, match_id, query, status):
    with socket_to(stranger, {"id": match_id or match["id"]}, query) as socket:
        [problem], code = socket.rest()
    assert (problem["event"], problem["status"], code) == ("problem", status, 4000 + status)


def test_a_plain_request_for_the_socket_is_refused(stranger, match):
    assert refused(stranger.get(f"/v1/matches/{match['id']}/socket"))[0] == 405
