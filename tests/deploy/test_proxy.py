"""deploy/nginx.conf, with only its addresses and paths changed, in front of two real nodes."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.support.clients import ME, OPEN, Client, ok, play
from tests.support.servers import reachable_folder
from tests.support.service import ROOT, Service
from tests.support.waiting import eventually

NGINX = shutil.which("nginx", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
LIMIT = 400

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not NGINX, reason="needs nginx")]


@dataclass
class Proxy:
    url: str
    nodes: list
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(url):
    with suppress(httpx.TransportError):
        return Client(url).get("/readyz").status_code == 200
    return False


@pytest.fixture(scope="module")
def proxy(servers):
    settings = {
        "trusted_proxies": "127.0.0.1",
        "rate_limits": "on",
        "requests_per_address_minute": LIMIT,
    }
    with reachable_folder() as folder, closing(Service(servers, folder, **settings)) as service:
        nodes, port = [service.start_node(), service.start_node()], free_port()
        text = (ROOT / "deploy/nginx.conf").read_text()
        for real, ours in {
            "/tmp/": f"{folder}/",
            "listen 8080": f"listen 127.0.0.1:{port}",
            "node1:8000": f"127.0.0.1:{nodes[0].port}",
            "node2:8000": f"127.0.0.1:{nodes[1].port}",
        }.items():
            assert real in text
            text = text.replace(real, ours)
        (folder / "nginx.conf").write_text(text)
        command = [NGINX, "-e", "stderr", "-c", folder / "nginx.conf", "-g", "daemon off;"]
        url, log = f"http://127.0.0.1:{port}", folder / "nginx.log"
        with log.open("ab") as output, subprocess.Popen(command, stdout=output, stderr=output) as n:
            try:
                eventually(lambda: n.poll() is not None or answers(url))
                assert n.poll() is None, log.read_text()
                yield Proxy(url, nodes, log)
            finally:
                n.terminate()


def test_a_match_is_played_and_pushed_live_through_the_proxy(proxy):
    ada, bea = (Client(proxy.url).register(name) for name in ("Ada", "Bea"))
    match = ada.create("pig", [ME, OPEN])
    path, ticket = f"/v1/matches/{match['id']}", ok(ada.post("/v1/tickets"), 201)["ticket"]
    address = f"{proxy.url.replace('http', 'ws')}{path}/socket?ticket={ticket}"
    with (
        Client(proxy.url).listen(f"{path}/stream", params={"ticket": ticket}) as stream,
        connect(address, proxy=None) as websocket,
    ):
        # Each message must arrive before the next is caused, which a buffer would prevent.
        def both_reach(seq):
            assert next(message.id for message in stream if message.id >= seq) == seq
            while (message := json.loads(websocket.recv(60)))["seq"] < seq:
                pass
            assert (message["seq"], message["match"]["you"]) == (seq, 0)

        both_reach(match["seq"])
        both_reach(bea.do("join", match)["seq"])
        for seed in range(3):
            [(_, reply)] = play(match, [ada, bea], seed, actions=1)
            both_reach(reply["seq"])
        both_reach(ada.do("resign", match)["seq"])
        assert list(stream) == []

    eventually(lambda: f"{path}/socket" in proxy.log.read_text())
    lines = [json.loads(line) for line in proxy.log.read_text().splitlines()]
    assert {line["node"] for line in lines} >= {f"127.0.0.1:{node.port}" for node in proxy.nodes}
    assert ticket not in proxy.log.read_text()


def test_metrics_stay_private_and_a_large_body_gets_podiums_own_answer(proxy):
    client = Client(proxy.url)
    assert {client.get(path).status_code for path in ("/metrics", "/metrics/")} == {404}
    assert client.post("/v1/players", content=bytes(70_000)).json()["code"] == "too_large"


def test_each_client_is_limited_by_its_own_address_and_cannot_claim_another(proxy):
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("needs a second loopback address")
    transport = httpx.HTTPTransport(local_address="127.0.0.2")
    with httpx.Client(base_url=proxy.url, transport=transport, trust_env=False) as greedy:
        claims = ({"X-Forwarded-For": f"192.0.2.{n % 250}"} for n in range(4 * LIMIT))
        assert any(greedy.get("/v1/log/key", headers=c).status_code == 429 for c in claims)
    assert Client(proxy.url).get("/v1/log/key").status_code == 200


def test_a_dead_node_is_passed_over_and_no_ticket_is_logged_for_it(proxy):
    cal = Client(proxy.url).register("Cal")
    match, ticket = cal.create("pig", [ME, OPEN]), ok(cal.post("/v1/tickets"), 201)["ticket"]
    proxy.nodes[0].kill()
    for _ in range(4):
        with cal.listen(f"/v1/matches/{match['id']}/stream", params={"ticket": ticket}) as stream:
            assert next(stream).id == match["seq"]
    eventually(lambda: '"node_status":"502, 200"' in proxy.log.read_text())
    assert ticket not in proxy.log.read_text()
