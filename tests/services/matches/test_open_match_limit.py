import pytest

from tests.support.clients import ME, OPEN, ok, refused
from tests.support.lobby import enter, look, outcome, started


@pytest.mark.slow
def test_the_queue_and_rematches_keep_to_the_limit_on_open_matches(service):
    node = service.start_node(rate_limits="on", max_open_matches=1)
    ada, bea, busy = node.register(), node.register(), node.register()
    played = ada.do("resign", started(ada, busy))
    overtaken = enter(busy, game="pig")
    busy.create("pig", [ME, OPEN])
    assert refused(busy.post("/v1/queue", json={"game": "cfr"})) == (429, "too_many_matches")
    assert refused(busy.ask("rematch", played)) == (429, "too_many_matches")

    def enter_once():
        return ok(
            ada.post("/v1/queue", json={"game": "pig"}, headers={"Idempotency-Key": "a"}), 201
        )

    entry = enter_once()
    assert outcome(busy, overtaken)["failure"] == "too_many_matches"
    assert outcome(bea, enter(bea, game="pig"))["match"] == look(ada, entry)["match"] is not None
    assert enter_once() == entry
