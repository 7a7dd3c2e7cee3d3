import json
import re
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

from podium.services.refusals import Unavailable
from podium.services.runtime.database import migrate
from tests.support.clients import BOT, ME, ok
from tests.support.operating import log_lines

PASSWORD, ENTROPY = "correct horse battery staple", "a private pinch of salt"


def with_password(url):
    """The URL and its password. A server that trusts us ignores the one that is added."""
    if password := urlsplit(url).password:
        return url, f":{password}@"
    return url.replace("@", ":database-secret@", 1), "database-secret"


def test_the_log_has_ids_and_no_secret_even_when_requests_fail(service):
    url, database_password = with_password(service.database_url)
    node = service.start_node(database_url=url, log_level="debug")
    ada = node.register("Ada Byron")
    assert ada.put("/v1/me/password", json={"password": PASSWORD}).status_code == 204
    signed_in = ok(ada.post("/v1/sign-ins", json={"name": ada.name, "password": PASSWORD}), 201)
    ticket = ok(ada.post("/v1/tickets"), 201)["ticket"]
    site = ok(ada.get("/v1/sites"))["features"][0]
    lon, lat = (round(each, 5) + 0.0000012 for each in site["geometry"]["coordinates"])
    place = {"site": site["properties"]["id"], "lat": lat, "lon": lon, "accuracy_m": 5}
    ok(ada.post("/v1/check-ins", json=place))
    match = ada.create("pig", [ME, BOT], entropy=ENTROPY)
    path = f"/v1/matches/{match['id']}"
    with node.client().listen(f"{path}/stream", params={"ticket": ticket}) as stream:
        next(stream)
    action = {"action": match["legal_actions"][0], "entropy": ENTROPY}
    with connect(f"ws://127.0.0.1:{node.port}{path}/socket?ticket={ticket}", proxy=None) as socket:
        socket.send(json.dumps({**action, "action": {}, "token": ada.token}))
        assert {json.loads(socket.recv())["event"] for _ in range(2)} == {"update", "problem"}
    acted = ada.ask("actions", match, **action)
    for mistake in (f"/v1/matches/{ada.token}", f"/v1/me?token={ada.token}", f"/{ticket}"):
        assert ada.get(mistake).is_client_error

    # Postgres quotes a row that it refuses, and this one holds a seed and entropy.
    service.sql("alter table entries add check (false) not valid")
    failed = ada.post("/v1/matches", json={"game": "pig", "seats": [ME, BOT], "entropy": ENTROPY})
    assert failed.status_code == 500
    node.stop()

    lines = log_lines(node)
    assert all({"event", "level"} <= set(line) for line in lines)
    assert all(re.fullmatch(r"[\d-]{10}T[\d:.]{8,15}Z", line["timestamp"]) for line in lines)
    [line] = [line for line in lines if line.get("request") == acted.headers["x-request-id"]]
    assert (line["match"], line["player"], line["status"]) == (match["id"], ada.id, 200)
    failure, _ = [line for line in lines if line.get("request") == failed.headers["x-request-id"]]
    assert "violates check constraint" in failure["exception"]

    [(seed,)] = service.sql("select encode(seed, 'hex') from entries where seed is not null")
    [key_file] = (service.folder / "data").rglob("signing.key")
    secrets = [ada.token, signed_in["token"], ticket, PASSWORD, ENTROPY, seed[:16], "Failing row"]
    secrets += [str(lat)[:9], str(lon)[:9], database_password, ada.name]
    secrets += [key_file.read_text().split()[1]]
    assert [secret for secret in secrets if secret in node.output()] == []


@pytest.mark.parametrize("password", ["hunter2", "hunter2/x", "hunter2?x", "hunter2#x"])
async def test_a_url_that_cannot_be_used_is_refused_without_its_password(tmp_path, password):
    with pytest.raises(Unavailable, match="PODIUM_DATABASE_URL") as refusal:
        await migrate(f"postgresql://podium:{password}@/podium?host={tmp_path}")
    assert "hunter2" not in refusal.value.detail
