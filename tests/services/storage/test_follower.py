"""What must not hold the projections, or their readers, up."""

import pytest

from tests.support.clients import ME, OPEN, ok, refused
from tests.support.lobby import ROLL, started

SLOPPY = "tests.support.sloppy_pig:EDITION"


def test_an_entry_that_could_not_be_read_back_is_never_stored(service):
    node = service.start_node(games=SLOPPY)
    ada, bea = node.register(), node.register()
    match = started(ada, bea)
    cup = {"game": "pig", "entrants": [ME, {"type": "historical"}]}
    for reply in (ada.ask("resign", match), ada.via(node).post("/v1/championships", json=cup)):
        assert refused(reply) == (500, "internal_error")
    later = ada.create("florence", [ME, OPEN])
    listed = ok(ada.get("/v1/matches", params={"min_position": later["position"]}))["items"]
    assert [each["status"] for each in listed] == ["waiting", "playing"]

    warned = service.podium("simulate", "pig", games=SLOPPY)
    assert warned.returncode != 0
    assert "does not fit the game's own types: Expected `int`, got `bool`" in warned.stderr


@pytest.mark.slow
def test_a_lagging_follower_refuses_only_a_position_that_it_really_lacks(service):
    node = service.start_node()
    ada = node.register()
    match = started(ada, node.register())
    ok(ada.get("/v1/matches"))
    rolled = ada.act(match, ROLL)
    with service.stalled_projections():
        created = ada.create("florence", [ME, OPEN])
        ok(ada.get("/v1/matches", params={"min_position": rolled["position"]}))
        lacking = ada.get("/v1/matches", params={"min_position": created["position"]})
    assert refused(lacking) == (503, "catching_up")
