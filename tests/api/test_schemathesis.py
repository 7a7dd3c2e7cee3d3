"""Generated requests, well formed and not, against every documented route."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from podium.api.app import ROUTERS
from podium.api.openapi.operations import operations_of
from tests.support.championships import enter
from tests.support.clients import BOT, ME, OPEN, ok, play

pytestmark = pytest.mark.slow

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
# A stream that never ends cannot be fetched; that of a finished match can.
ENDPOINTS = [
    endpoint
    for endpoint in operations_of(ROUTERS)
    if endpoint.documented
    and (endpoint.media_type != "text/event-stream" or "match_id" in endpoint.path_parameters)
]


@pytest.fixture(scope="module")
def schema(node):
    return schemathesis.openapi.from_dict(ok(node.client().get("/openapi.json")))


@pytest.fixture(scope="module")
def real(node):
    """Ids that exist, so that generated requests get past 404."""
    player = node.register()
    games = ok(player.get("/v1/games"))["items"]
    finished = [player.do("resign", player.create(game["id"], [ME, BOT])) for game in games]
    return {
        "match_id": [player.await_end(match)["id"] for match in finished],
        "player_id": [player.id],
        "championship_id": [
            enter(player, "formula-elf", [BOT, other])["id"] for other in (BOT, OPEN)
        ],
        "game": [game["id"] for game in games],
        "digest": [games[0]["content"][0]["digest"]],
    }


@pytest.mark.parametrize("endpoint", ENDPOINTS, ids=lambda each: f"{each.method} {each.path}")
def test_no_500_and_no_reply_outside_the_schema(node, schema, real, endpoint):
    player, ids = node.register(), dict(real)
    if endpoint.method == "POST":
        mine = [player.create("formula-elf", [ME, other])["id"] for other in (OPEN, BOT)]
        ids["match_id"] = [*mine, real["match_id"][0]]
    operation = schema[endpoint.path][endpoint.method]
    modes = schemathesis.GenerationMode
    cases = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in modes))

    @settings(
        derandomize=True,
        deadline=None,
        max_examples=12,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.data())
    def check(case, data):
        for name in ids.keys() & case.path_parameters.keys():
            case.path_parameters[name] = data.draw(
                st.sampled_from([*ids[name], case.path_parameters[name]])
            )
        headers = {"Authorization": f"Bearer {player.token}"}
        case.call_and_validate(base_url=node.url, headers=headers, checks=CHECKS)

    check()


def test_every_view_and_event_of_a_played_match_fits_the_schema(node, schema, real, ada):
    for game in real["game"]:
        match = ada.create(game, [ME, BOT])
        play(match, [ada], actions=25)
        for path in ("/v1/matches/{match_id}", "/v1/matches/{match_id}/events"):
            reply = ada.get(path.format(match_id=match["id"]))
            assert reply.status_code == 200
            schema[path]["GET"].validate_response(reply)
