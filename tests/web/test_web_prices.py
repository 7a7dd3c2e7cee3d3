"""The CFR board prices a route before it is chosen. It must agree with the server's rules."""

import json
import random
import shutil
import subprocess
from importlib.resources import files

import pytest

from tests.support.clients import ME, ok

_PRICE_EACH = """
import { readFileSync } from "node:fs";
const { routePrice } = await import(process.argv[1]);
const { track, rules, moves } = JSON.parse(readFileSync(0, "utf8"));
const layout = { at: (id) => track.spaces.find((space) => space.id === id) };
const price = ({ state, path, speed }) =>
  routePrice({ match: { state }, car: state.cars[0], track, rules, layout }, path, speed).risk;
console.log(JSON.stringify(moves.map(price)));
"""


def drive(player, match, luck):
    """Each move of a lone car that pays in wear where it can, with what came of it."""
    while match["status"] == "playing":
        actions, car = match["legal_actions"], match["state"]["cars"][0]
        plots = [a for a in actions if a["type"] == "cfr.plot" and 60 <= a["speed"] <= 100]
        moves = [a for a in actions if a["type"] == "cfr.move" and a["speed"] == car["speed"]]
        builds = [a for a in actions if a["type"] == "cfr.setup" and 0 in a.values()]
        action = luck.choice(plots or moves or builds or actions[:1])
        before, match = match, player.act(match, action)
        if moves:
            after = match["state"]["cars"][0]
            free = not match["state"]["due"] and after["wear"] == car["wear"]
            free = free and after["status"] in ("running", "finished")
            yield {"state": before["state"], **action}, free


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on PATH.")
def test_a_route_is_shown_as_clear_exactly_when_it_costs_nothing(ada):
    luck, moves = random.Random(1), []
    while len(moves) < 70:
        match = ada.create("cfr", [ME], options={"track": "monaco", "laps": 2})
        moves += drive(ada, match, luck)
    track, rules = (ok(ada.get(f"/v1/content/{match['content'][k]}")) for k in ("track", "ruleset"))
    given = json.dumps({"track": track, "rules": rules, "moves": [move for move, _ in moves]})
    module = (files("podium") / "web/games/cfr-prices.js").as_uri()
    command = ["node", "--input-type=module", "--eval", _PRICE_EACH, module]
    risks = json.loads(subprocess.check_output(command, input=given, text=True))
    assert [risk == "" for risk in risks] == [free for _, free in moves]
    assert {free for _, free in moves} == {True, False}
