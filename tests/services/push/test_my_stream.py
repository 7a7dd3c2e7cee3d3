from tests.support import championships as cups
from tests.support.clients import ME, OPEN, invite, refused
from tests.support.lobby import ROLL, enter, own_pool, started, told

MINE = "/v1/me/stream"


def test_it_opens_with_open_challenges_and_turns_only(ada, bea):
    ada.do("resign", started(ada, bea))
    started(bea, ada)
    turn, challenge = started(ada, bea), bea.create("pig", [ME, invite(ada)])
    with ada.listen(MINE) as messages:
        opening = next(messages)
        assert (opening.event, opening.data) == ("turn", {"match": ada.match(turn)})
        assert told(messages) == ("challenge", challenge["id"])
        bea.do("abort", challenge)
        assert told(messages) == ("closed", challenge["id"])


def test_it_follows_a_match_from_the_challenge_to_the_rematch(ada, bea, other_node):
    with bea.via(other_node).listen(MINE) as messages:
        match = ada.create("florence", [ME, invite(bea)])
        assert told(messages) == ("challenge", match["id"])
        joined = bea.do("join", match)
        assert told(messages) == ("closed", match["id"])
        if joined["to_act"] == [0]:
            assert told(messages) == ("started", match["id"])
            ada.act(match, ada.match(match)["legal_actions"][0])
        turn = next(messages)
        assert (turn.event, turn.data["match"]) == ("turn", bea.match(match))
        bea.act(match, turn.data["match"]["legal_actions"][0])
        assert told(messages) == ("closed", match["id"])
        ada.do("resign", match)
        last = next(messages)
        assert (last.event, last.data["match"]["status"]) == ("closed", "finished")
        rematch = ada.do("rematch", match)
        assert told(messages) == ("challenge", rematch["id"])


def test_both_players_hear_of_a_match_that_the_queue_made(ada, bea, other_node):
    terms = own_pool()
    with ada.listen(MINE) as hers, bea.via(other_node).listen(MINE) as theirs:
        enter(ada, **terms)
        enter(bea, **terms)
        (first, match_id), (second, same_id) = sorted([told(hers), told(theirs)])
    assert (first, second, match_id) == ("started", "turn", same_id)


def test_a_client_that_was_away_learns_what_came_meanwhile(ada, bea, other_node):
    withdrawn = bea.create("pig", [ME, invite(ada)])
    waiting = ada.create("pig", [OPEN, ME])
    ada.do("resign", started(ada, bea))
    with ada.listen(MINE) as messages:
        seen = next(messages)
    bea.do("abort", withdrawn)
    bea.do("join", waiting)
    challenge = bea.create("pig", [ME, invite(ada)])
    with ada.listen(MINE) as messages:
        assert told(messages) == ("challenge", challenge["id"])
    with ada.via(other_node).listen(MINE, headers={"Last-Event-ID": str(seen.id)}) as messages:
        missed = [next(messages) for _ in range(3)]
    assert [(each.event, each.data["match"]["id"]) for each in missed] == [
        ("closed", withdrawn["id"]),
        ("started", waiting["id"]),
        ("challenge", challenge["id"]),
    ]
    # Cut off before the last of them, it would hear them all again.
    assert missed[0].id == missed[1].id == seen.id < missed[2].id


def test_each_new_decision_is_a_turn_and_other_seats_choices_are_not(node, ada, bea):
    match = started(ada, bea, game="formula-elf", options={"level": "advanced"})
    pig = started(ada, bea)
    with ada.listen(MINE) as messages:
        assert [told(messages), told(messages)] == [("turn", match["id"]), ("turn", pig["id"])]
        bea.act(match, bea.match(match)["legal_actions"][0])
        rolled = ada.act(pig, ROLL)
        assert told(messages) == ("turn" if rolled["decision"] else "closed", pig["id"])


def test_it_takes_a_ticket_and_refuses_a_stranger(ada, bea, stranger):
    match = bea.create("pig", [ME, invite(ada)])
    ticket = ada.post("/v1/tickets").json()["ticket"]
    with stranger.listen(MINE, params={"ticket": ticket}) as messages:
        assert told(messages) == ("challenge", match["id"])
    assert refused(stranger.get(MINE)) == (401, "unauthorized")
    for last_id in ("soon", "9" * 15):
        assert refused(ada.get(MINE, headers={"Last-Event-ID": last_id})) == (400, "malformed")


def championship_when(messages, holds):
    shown = (message.data.get("championship") for message in messages)
    return next(cup for cup in shown if cup and holds(cup))


def test_on_request_it_follows_a_championship_from_the_invitation_to_the_table(
    ada, bea, other_node
):
    wanted = {"championships": "true"}
    with bea.via(other_node).listen(MINE, params=wanted) as messages, bea.listen(MINE) as plain:
        cups.enter(ada, "pig", [ME, OPEN])
        cup = cups.enter(ada, "pig", [ME, invite(bea)], rounds=[{}])
        invited = next(messages)
        assert invited.event == "championship"
        assert invited.data == {"championship": cups.read(bea, cup)}
        cups.ask(bea, "join", cup)
        match = {"id": championship_when(messages, lambda now: now["you"] == 1)["current_match"]}
        assert told(plain)[1] == match["id"]
        ada.do("resign", match)
        final = championship_when(messages, lambda now: now["reason"])
    assert final == cups.read(bea, cup)
    assert [(row["player"], row["points"]) for row in final["standings"]] == [
        (bea.id, 2),
        (ada.id, 0),
    ]


def test_it_opens_with_live_championships_and_those_that_ended_meanwhile(ada, bea):
    old, missed, live = (cups.enter(ada, "pig", [ME, invite(bea), OPEN]) for _ in range(3))
    seen = cups.ask(ada, "abort", old).json()["position"]
    cups.ask(ada, "abort", missed)
    with bea.listen(MINE, params={"championships": "true", "after": seen}) as messages:
        opening = [next(messages).data["championship"] for _ in range(2)]
    assert [(cup["id"], cup["status"]) for cup in opening] == [
        (missed["id"], "aborted"),
        (live["id"], "waiting"),
    ]


def test_who_leaves_a_championship_hears_of_it_too(ada, bea):
    cup = cups.enter(ada, "pig", [ME, OPEN, OPEN])
    cups.ask(bea, "join", cup)
    with bea.listen(MINE, params={"championships": "true"}) as messages:
        assert next(messages).data["championship"]["you"] == 1
        cups.ask(bea, "withdraw", cup)
        assert championship_when(messages, lambda now: now["you"] is None)["seq"] == 3
