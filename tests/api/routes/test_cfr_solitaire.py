import msgspec
import pytest

from podium.domain.audit import verify_export
from podium.domain.games.cfr.actions import CfrOptions
from podium.domain.games.cfr.bots.casual import casual_bot
from podium.domain.games.cfr.view import CfrView
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.game import NoFacts, Setup, Turn
from podium.domain.registry import Registry
from tests.support.cfr import box
from tests.support.clients import ME, ok

pytestmark = pytest.mark.slow


def sensible_action(match):
    """What the casual bot would do, given only the reply from the API."""
    setup = Setup(CfrOptions("monaco", 1), box("monaco", 1).content, (), NoFacts())
    view = msgspec.convert(match["state"], CfrView)
    turn = Turn(setup, match["you"], view, list, SeededChance(b"ada"))
    return msgspec.to_builtins(casual_bot(turn))


def test_one_person_races_eleven_historical_drivers_from_set_up_to_podium(ada):
    field = [ME, {"type": "historical", "driver": "jim-clark"}, *[{"type": "historical"}] * 10]
    match = ada.create("cfr", field, options={"track": "monaco", "laps": 1})
    phases = set()
    while match["status"] == "playing":
        if match["legal_actions"]:
            phases.add(match["state"]["phase"])
            match = ada.act(match, sensible_action(match))
        else:
            match = ada.await_match(match, lambda now: now["legal_actions"] or now["result"])

    assert phases >= {"setup", "bid", "plot", "move"}
    assert match["seats"][1]["name"] == "Jim Clark"
    assert len({seat["name"] for seat in match["seats"]}) == 12
    assert match["result"]["reason"] == "completed"
    assert [placing["place"] for placing in match["result"]["podium"]] == list(range(1, 13))
    [listed] = ok(ada.get("/v1/matches", params={"player": ada.id}))["items"]
    assert listed["seats"] == match["seats"]
    since = {"game": "cfr", "after": match["position"] - 1}
    with ada.listen("/v1/results/stream", params=since) as results:
        assert next(results).data["match"] == listed
    report = verify_export(ok(ada.get(f"/v1/matches/{match['id']}/export")), Registry())
    assert report.ok, report.failure
