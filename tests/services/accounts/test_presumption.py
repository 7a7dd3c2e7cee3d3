"""An action's token is checked by its commit, and a bad one is refused as if it had come first."""

import uuid

import pytest

from podium.domain.matches import commands as c
from podium.domain.matches.seats import MySeat, OpenSeat
from podium.services.matches.match_writer import NewMatch
from podium.services.refusals import Unavailable
from tests.support.clients import ME, OPEN, ok, refused

SPOILERS = {
    "revoked": ("delete from tokens where player = $1", (401, "unauthorized")),
    "expired": ("update tokens set expires_at = now() where player = $1", (401, "unauthorized")),
    "banned": ("insert into bans values ($1)", (403, "banned")),
    "narrowed": (
        "update tokens set scopes = '{read}' where player = $1",
        (403, "insufficient_scope"),
    ),
}
GEAR = {"type": "elf.gear", "gear": 1}


def race(*players):
    """Everyone chooses a gear at once, so each player has a legal action."""
    seats = [ME, *[OPEN] * (len(players) - 1)]
    match = players[0].create("formula-elf", seats, options={"level": "advanced"})
    return [player.do("join", match) for player in players[1:]][-1]


def test_an_action_looks_no_token_up(common_service, ada, bea):
    match = race(ada, bea)
    ok(bea.get("/v1/me/tokens"))
    common_service.sql("update tokens set last_used_at = null where player = $1", ada.id)
    ada.act(match, GEAR)
    # A lookup would have noted a use, and any list of tokens stores those that were noted.
    ok(bea.get("/v1/me/tokens"))
    [[used]] = common_service.sql("select last_used_at from tokens where player = $1", ada.id)
    assert used is None


@pytest.mark.parametrize("how", SPOILERS)
def test_a_spoilt_token_gets_one_refusal_whatever_it_asks(common_service, node, other_node, how):
    query, refusal = SPOILERS[how]
    players = [node.register() for _ in range(6)]
    malformed, lost, legal, illegal, repeater, honest = players
    race(malformed, lost)
    match = race(legal, illegal, repeater, honest)
    before = repeater.act(match, GEAR, key="first")
    # Nothing tells the node of this, as if it had been done elsewhere while Redis was away.
    for player in players[:-1]:
        common_service.sql(query, player.id)
    replies = [
        legal.ask("actions", match, action=GEAR, key="unused"),
        illegal.ask("actions", match, action={"type": "elf.gear", "gear": 99}),
        malformed.ask("actions", match, nonsense=1),
        lost.ask("actions", {"id": "nothing"}, action=GEAR),
        repeater.ask("actions", match, action=GEAR, key="first"),
    ]
    looked_up = legal.via(other_node).ask("actions", match, action=GEAR)
    assert refused(looked_up) == refusal
    for reply in replies:
        assert (reply.content, set(reply.headers)) == (looked_up.content, set(looked_up.headers))
    assert not common_service.sql("select from idempotency where player = $1", legal.id)
    assert honest.act(match, GEAR)["seq"] == before["seq"] + 1


def test_a_spoilt_token_past_its_rate_limit_is_still_unknown(service):
    node = service.start_node(rate_limits="on", requests_per_token_minute=1)
    ada = node.register()
    match = ada.create("pig", [ME, OPEN])
    assert refused(ada.ask("actions", match, action=GEAR)) == (429, "rate_limited")
    service.sql("delete from tokens")
    assert refused(ada.ask("actions", match, action=GEAR)) == (401, "unauthorized")


def test_a_reply_shows_a_name_that_was_changed_just_before(ada, bea, other_node):
    match, name = race(ada, bea), f"n{uuid.uuid4().hex[:20]}"
    ok(bea.via(other_node).patch("/v1/me", json={"name": name}))
    assert ada.act(match, GEAR)["seats"][1]["name"] == name


async def test_a_command_whose_commit_went_unanswered_is_not_played_again(core, monkeypatch):
    new = NewMatch("florence", (MySeat(), OpenSeat()))
    match_id = (await core.writer.create("host", new, limited=False)).match.id
    append = core.ledger.append

    async def unanswered(write):
        monkeypatch.undo()
        await append(write)
        raise Unavailable("database_away", "The line was cut.")

    monkeypatch.setattr(core.ledger, "append", unanswered)
    with pytest.raises(Unavailable):
        await core.writer.submit(match_id, "host", lambda match: c.Stir(entropy="x"))
    assert (await core.store.current(match_id)).seq == 2
