"""Every route, tried by those who should be kept out. A new route needs a row in `TABLE`.

Paths name things of the owner's. The answers are written here, not read from the routes.
"""

import itertools
import json
from dataclasses import dataclass, field
from functools import cached_property

import pytest
from websockets.sync.client import connect

from podium.api.app import ROUTERS
from podium.api.openapi.operations import operations_of
from tests.support.accounts import PASSWORD, SCOPES, set_password, ticket_of, unique, with_scopes
from tests.support.apps import BACK, asking, register_app
from tests.support.clients import BOT, ME, OPEN, invite, ok
from tests.support.signing import Key, register_key

NO_TOKEN = (401, "unauthorized")
TOO_SMALL = (403, "insufficient_scope")
NOT_SEATED = (403, "not_your_seat")
NOT_FOUND = (404, "not_found")
PROBES = ("GET /healthz", "GET /readyz", "GET /metrics")
SOCKET = "/v1/matches/{match_id}/socket"
CUP = "/v1/championships/{championship_id}"
_odd_clocks = itertools.count(777_001)


@dataclass
class Row:
    """`scope` is what a token needs. `stranger` and `other` are a status, or a status and code.

    `body` and `query` may be functions of the `Scene`. `about` names the match or
    championship of the scene's that the path is to lead to; `path` gives the whole path instead.
    """

    scope: str | None
    stranger: int | tuple
    other: int | tuple
    body: object = None
    query: object = field(default_factory=dict)
    about: str = "running"
    path: str | None = None
    # These scopes are needed as well, to pass them on or to reach what another token has made.
    also: list = field(default_factory=list)
    ignores_tokens: bool = False


def public(status=200, **request):
    return Row(None, status, status, **request)


def anonymous(answer, **request):
    return Row(None, answer, answer, ignores_tokens=True, **request)


def watched(**request):
    """Open to all, and shows the owner more."""
    return Row("read", 200, 200, **request)


def needs(scope, other, body=None, **request):
    return Row(scope, NO_TOKEN, other, body, **request)


NOT_THE_ORGANISER = (403, "not_your_championship")
NOWHERE = {"url": "https://receiver.invalid/"}
ROLL = {"action": {"type": "pig.roll"}}
TABLE = {
    "GET /healthz": public(),
    "GET /readyz": public(),
    "GET /metrics": public(),
    "GET /openapi.json": anonymous(200),
    "GET /docs": anonymous(200),
    "GET /docs/{name}": anonymous(200, path="/docs/start.js"),
    "GET /v1/games": public(),
    "GET /v1/games/{game}": public(),
    "GET /v1/content/{digest}": public(),
    "POST /v1/players": public(201, body=lambda scene: {"name": unique()}),
    "POST /v1/sign-ins": public(201, body=lambda scene: scene.credentials),
    "GET /v1/players": public(query={"name": "Ada"}),
    "GET /v1/players/{player_id}": public(),
    "GET /v1/players/{player_id}/podiums": public(),
    "GET /v1/players/{player_id}/ratings": public(),
    "GET /v1/players/{player_id}/versus/{other_id}": public(),
    "GET /v1/cards/{card}": public(),
    "GET /v1/players/{player_id}/collection/export": public(),
    "GET /v1/players/{player_id}/collection/audit": public(),
    "GET /v1/me": needs("read", 200),
    "PATCH /v1/me": needs("account", 200, {"birth_date": "2000-01-01"}),
    "DELETE /v1/me": needs("account", 204),
    "PUT /v1/me/password": needs("account", 204, lambda scene: scene.password_change),
    "GET /v1/me/tokens": needs("account", 200),
    "POST /v1/me/tokens": needs("account", 201, {"scopes": ["account"]}),
    "DELETE /v1/me/tokens/{token_id}": needs("account", NOT_FOUND),
    "GET /v1/me/apps": needs("account", 200),
    "POST /v1/me/apps": needs("account", 201, {"name": "Club", "redirect_uris": [BACK]}),
    "DELETE /v1/me/apps/{app_id}": needs("account", NOT_FOUND),
    "GET /v1/consent": public(query=lambda scene: asking(scene.app_id)),
    "POST /v1/consent": needs("account", 201, lambda scene: asking(scene.app_id), also=["notify"]),
    "GET /.well-known/oauth-authorization-server": anonymous(200),
    "GET /oauth/authorize": anonymous(303),
    "POST /oauth/token": anonymous((400, "invalid_request")),
    "POST /oauth/revoke": anonymous((400, "invalid_request")),
    "GET /v1/me/stream": needs("read", 200),
    "GET /v1/me/turns": needs("notify", 200),
    "GET /v1/me/webhooks": needs("notify", 200),
    "POST /v1/me/webhooks": needs("notify", 201, NOWHERE),
    "DELETE /v1/me/webhooks/{webhook_id}": needs("notify", NOT_FOUND, also=["account"]),
    "POST /v1/me/webhooks/{webhook_id}/test": needs("notify", NOT_FOUND, also=["account"]),
    "GET /v1/me/webhooks/{webhook_id}/attempts": needs("notify", NOT_FOUND, also=["account"]),
    "POST /v1/tickets": needs("read", 201),
    "POST /v1/matches": needs("play", 201, {"game": "pig", "seats": [ME, OPEN]}),
    "GET /v1/matches": public(),
    "GET /v1/matches/{match_id}": watched(),
    "GET /v1/matches/{match_id}/choices": watched(),
    "GET /v1/matches/{match_id}/events": watched(),
    "GET /v1/matches/{match_id}/stream": watched(),
    "POST /v1/matches/{match_id}/actions": needs("play", NOT_SEATED, ROLL),
    "POST /v1/matches/{match_id}/resign": needs("play", NOT_SEATED),
    "POST /v1/matches/{match_id}/stir": needs(
        "play", NOT_SEATED, {"entropy": "x"}, about="waiting"
    ),
    "POST /v1/matches/{match_id}/leave": needs("play", NOT_SEATED, about="waiting"),
    "POST /v1/matches/{match_id}/abort": needs("play", (403, "not_your_match"), about="waiting"),
    "POST /v1/matches/{match_id}/join": needs("play", (403, "not_invited"), about="challenge"),
    "POST /v1/matches/{match_id}/decline": needs("play", (403, "not_invited"), about="challenge"),
    "GET /v1/matches/{match_id}/export": public(about="finished"),
    "GET /v1/matches/{match_id}/audit": public(about="finished"),
    "GET /v1/export/matches": public(query=lambda scene: {"player": scene.owner.id}),
    "POST /v1/matches/{match_id}/rematch": needs("play", NOT_SEATED, about="finished"),
    "GET /v1/matches/{match_id}/rematch": watched(about="offered_again"),
    "POST /v1/me/keys": needs("play", (422, "bad_signature"), lambda scene: scene.new_key),
    "DELETE /v1/me/keys/{public_key}": needs("account", NOT_FOUND),
    "GET /v1/players/{player_id}/keys": watched(),
    "GET /v1/me/blocks": needs("read", 200),
    "PUT /v1/me/blocks/{player_id}": needs("play", 204, path="/v1/me/blocks/{rival_id}"),
    "DELETE /v1/me/blocks/{player_id}": needs("play", 204),
    "POST /v1/queue": needs("play", 201, lambda scene: scene.terms_of_nobody_else()),
    "GET /v1/queue": needs("read", 200),
    "GET /v1/queue/{entry_id}": needs("read", NOT_FOUND),
    "DELETE /v1/queue/{entry_id}": needs("play", NOT_FOUND),
    "POST /v1/championships": needs("play", 201, {"game": "pig", "entrants": [ME, OPEN]}),
    "GET /v1/championships": public(),
    f"GET {CUP}": watched(about="cup"),
    f"GET {CUP}/export": public(about="cup"),
    f"GET {CUP}/audit": public(about="cup"),
    f"POST {CUP}/join": needs("play", (403, "not_invited"), about="cup_invitation"),
    f"POST {CUP}/decline": needs("play", (403, "not_invited"), about="cup_invitation"),
    f"POST {CUP}/withdraw": needs("play", (403, "not_an_entrant"), about="cup"),
    f"POST {CUP}/abort": needs("play", (403, "not_your_championship"), about="cup"),
    f"POST {CUP}/leave": needs("play", (403, "not_an_entrant"), about="cup"),
    f"POST {CUP}/start": needs("play", NOT_THE_ORGANISER, about="swiss"),
    f"POST {CUP}/remove": needs("play", NOT_THE_ORGANISER, {"entrant": 1}, about="swiss"),
    f"PATCH {CUP}": needs("play", NOT_THE_ORGANISER, {"name": "Cup"}, about="cup"),
    "GET /v1/sites": public(),
    "POST /v1/check-ins": needs("collect", 200, lambda scene: scene.at_a_site),
    "GET /v1/me/pending-cards": needs("read", 200),
    "POST /v1/me/pending-cards/publish": needs("collect", 200),
    "GET /v1/players/{player_id}/collection": public(),
    "GET /": anonymous(200),
    "GET /web/{name}": anonymous(200, path="/web/main.js"),
    "GET /web/{name}/{inner}": anonymous(200, path="/web/core/api.js"),
    "GET /worker.js": anonymous(200),
    "GET /v1/charts/{game}": public(),
    "GET /v1/results/stream": watched(),
    "GET /v1/events": public(),
    "GET /v1/events/stream": watched(),
    "GET /v1/rulings": public(),
    "GET /v1/log/key": public(),
    "GET /v1/log/checkpoint": public(),
    "GET /v1/log/leaves": public(),
    "GET /v1/log/inclusion": public(query=lambda scene: {"index": 0, "size": scene.log_size}),
    "GET /v1/log/consistency": public(query=lambda scene: {"from": 1, "to": scene.log_size}),
}


class Scene:
    """An owner and their things, each made when a row asks. Path parameters are looked up here."""

    game = "pig"
    card = "david"

    def __init__(self, node):
        self.node, self.owner = node, node.register()
        self.player_id = self.owner.id

    @cached_property
    def running(self):
        return self.owner.create("pig", [ME, BOT])

    @cached_property
    def waiting(self):
        return self.owner.create("pig", [ME, OPEN])

    @cached_property
    def challenge(self):
        return self.node.register().create("pig", [ME, invite(self.owner)])

    @cached_property
    def finished(self):
        return self.owner.do("resign", self.running)

    @cached_property
    def offered_again(self):
        self.owner.do("rematch", self.finished)
        return self.finished

    @cached_property
    def new_key(self):
        return Key().registration(self.owner.id)

    @cached_property
    def public_key(self):
        return register_key(self.owner).hex

    @cached_property
    def rival_id(self):
        return self.node.register().id

    @cached_property
    def token_id(self):
        return with_scopes(self.owner, "read").token_id

    @cached_property
    def app_id(self):
        return register_app(self.owner)

    @cached_property
    def other_id(self):
        return self.owner.register(unique()).id

    @cached_property
    def webhook_id(self):
        return ok(self.owner.post("/v1/me/webhooks", json=NOWHERE), 201)["id"]

    @cached_property
    def digest(self):
        return ok(self.owner.get("/v1/games/florence"))["content"][0]["digest"]

    @cached_property
    def credentials(self):
        set_password(self.owner)
        return {"name": self.owner.name, "password": PASSWORD}

    @cached_property
    def password_change(self):
        return {"old_password": self.credentials["password"], "password": "a new password"}

    @cached_property
    def log_size(self):
        ok(self.owner.get(f"/v1/matches/{self.finished['id']}/export"))
        return int(self.owner.get("/v1/log/checkpoint").text.splitlines()[1])

    @cached_property
    def entry_id(self):
        return ok(self.owner.post("/v1/queue", json=self.terms_of_nobody_else()), 201)["id"]

    @cached_property
    def cup(self):
        return _championship(self.owner, [ME, OPEN])

    @cached_property
    def swiss(self):
        return _championship(self.owner, [ME, {"type": "bot"}, OPEN], format="swiss")

    @cached_property
    def cup_invitation(self):
        return _championship(self.node.register(), [ME, invite(self.owner)])

    @cached_property
    def at_a_site(self):
        site = ok(self.owner.get("/v1/sites"))["features"][0]
        lon, lat = site["geometry"]["coordinates"]
        return {"site": site["id"], "lat": lat, "lon": lon, "accuracy_m": 5}

    def terms_of_nobody_else(self):
        return {"game": "pig", "clock": {"seconds_per_decision": next(_odd_clocks)}}

    def answer(self, client, route, row):
        method, template = route.split()
        parts = [self._filled(part, row) for part in (row.path or template).split("/")]
        body, query = (each(self) if callable(each) else each for each in (row.body, row.query))
        with client.stream(method, "/".join(parts), json=body, params=query) as reply:
            if reply.status_code < 400:
                return reply.status_code
            problem = json.loads(reply.read())
            return reply.status_code, problem.get("code") or problem["error"]

    def _filled(self, part, row):
        if part in ("{match_id}", "{championship_id}"):
            return getattr(self, row.about)["id"]
        return getattr(self, part.strip("{}")) if part.startswith("{") else part


def _championship(creator, entrants, **terms):
    body = {"game": "pig", "entrants": entrants, **terms}
    return ok(creator.post("/v1/championships", json=body), 201)


def test_the_table_has_every_route():
    assert {f"{each.method} {each.path}" for each in operations_of(ROUTERS)} == TABLE.keys()
    routes = [route for router in ROUTERS for route in router.routes]
    sockets = [each.path for each in routes if each.scope_type == "websocket"]
    assert sockets == [SOCKET.replace("}", ":str}")]


@pytest.mark.parametrize(("route", "row"), TABLE.items(), ids=TABLE)
def test_who_gets_in(node, route, row):
    scene = Scene(node)
    owner = scene.owner
    assert scene.answer(node.client(), route, row) == row.stranger
    unchecked = route in PROBES or row.ignores_tokens
    assert scene.answer(node.client("pod_x"), route, row) == (
        row.stranger if unchecked else NO_TOKEN
    )
    assert scene.answer(node.register(), route, row) == row.other
    assert ok(owner.get("/v1/me"))["birth_date"] is None
    if row.scope is None:
        assert scene.answer(with_scopes(owner, "collect"), route, row) == row.stranger
    else:
        enough = {row.scope, "read"} if row.scope == "notify" else {row.scope}
        every_other_scope = with_scopes(owner, *set(SCOPES) - enough)
        assert scene.answer(every_other_scope, route, row) == TOO_SMALL
        assert scene.answer(with_scopes(owner, row.scope, *row.also), route, row) in (200, 201, 204)


def test_who_gets_in_through_a_socket(node, ada, bea):
    url = f"ws://127.0.0.1:{node.port}" + SOCKET.format(match_id=ada.create("pig", [ME, BOT])["id"])

    def answer_to_a_roll(token=None, query=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with connect(url + query, additional_headers=headers, proxy=None) as socket:
            if (message := json.loads(socket.recv(60)))["event"] == "update":
                socket.send(json.dumps(ROLL))
            while message["event"] == "update":
                message = json.loads(socket.recv(60))
        return (message["status"], message["code"]) if message["event"] == "problem" else 200

    assert answer_to_a_roll() == NO_TOKEN
    assert answer_to_a_roll("pod_x") == NO_TOKEN
    assert answer_to_a_roll(query=f"?ticket={ticket_of(ada)}") == NO_TOKEN
    assert answer_to_a_roll(bea.token) == NOT_SEATED
    assert answer_to_a_roll(with_scopes(ada, "read").token) == TOO_SMALL
    assert answer_to_a_roll(with_scopes(ada, "play").token) == TOO_SMALL
    assert answer_to_a_roll(with_scopes(ada, "read", "play").token) == 200
