"""One node, on a Postgres of its own that the tests kill and freeze."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from podium.services.local.servers import LocalServers
from tests.support.clients import BOT, ME, OPEN, ok, refused
from tests.support.faults.harms import frozen
from tests.support.operating import connect, log_lines, read_until, scrape
from tests.support.servers import RealServers, reachable_folder
from tests.support.service import Service
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

IN_FLIGHT = 20


@pytest.fixture(scope="module")
def postgres():
    with reachable_folder() as folder, LocalServers(folder, redis=False) as own:
        yield own.postgres


@pytest.fixture(scope="module")
def lone_node(postgres, servers, tmp_path_factory):
    own = RealServers(postgres.url, servers.redis_url)
    with closing(Service(own, tmp_path_factory.mktemp("outages"))) as service:
        yield service.start_node(max_requests_in_flight=IN_FLIGHT)


@contextmanager
def killed(postgres):
    postgres.kill()
    try:
        yield
    finally:
        postgres.start()


@pytest.mark.parametrize(
    "away", [killed, lambda postgres: frozen(postgres.pid)], ids=["killed", "frozen"]
)
def test_without_postgres_requests_get_503_and_afterwards_all_goes_on(postgres, lone_node, away):
    ada, logged = lone_node.register(), len(log_lines(lone_node))
    match = ada.create("pig", [ME, BOT])
    path = f"/v1/matches/{match['id']}"
    with ada.listen(f"{path}/stream") as stream:
        next(stream)
        with away(postgres), ThreadPoolExecutor(8) as pool:
            replies = [
                pool.submit(ada.ask, "resign", match, key="once"),
                pool.submit(ada.post, "/v1/players", json={"name": "Too late"}),
                *(pool.submit(ada.get, each) for each in (path, "/v1/matches", "/v1/log/key")),
                pool.submit(ada.get, "/readyz"),
            ]
            for reply in (each.result() for each in replies):
                assert refused(reply) == (503, "database_away")
                assert reply.headers["retry-after"] == "1"
            assert ok(ada.get("/healthz")) == {"status": "ok"}
            eventually(lambda: scrape(lone_node)["podium_database_up",] == 0)
            samples = scrape(lone_node)
            assert samples["podium_open_streams",] == 1
            assert ("podium_projection_lag",) not in samples

        eventually(lambda: ada.get("/readyz").status_code == 200)
        ended = ok(ada.ask("resign", match, key="once"))
        assert [message.id for message in stream] == [ended["seq"]] == [match["seq"] + 1]
    assert ada.await_end(ada.create("pig", [BOT, BOT]))["status"] == "finished"
    eventually(lambda: scrape(lone_node)["podium_database_up",] == 1)
    lines = log_lines(lone_node)[logged:]
    events = [line["event"] for line in lines if line["event"].startswith("database.")]
    assert events == ["database.away", "database.back"]
    assert [line for line in lines if line["level"] == "error"] == []


def test_under_overload_the_excess_gets_503_and_the_probes_still_answer(lone_node):
    ada = lone_node.register()
    head = b"POST /v1/players HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: 15\r\n\r\n"
    lines = [connect(lone_node.port, head) for _ in range(IN_FLIGHT)]
    for line in lines:
        read_until(line, b"100 Continue\r\n\r\n")

    reply = ada.post("/v1/matches", json={"game": "pig", "seats": [ME, OPEN]})
    assert (refused(reply), reply.headers["retry-after"]) == ((503, "overloaded"), "1")
    for probe in ("/healthz", "/readyz", "/metrics"):
        assert ada.get(probe).status_code == 200

    for number, line in enumerate(lines):
        with line:
            line.sendall(b'{"name":"p%03d"}' % number)
            assert read_until(line, b"}").startswith(b"HTTP/1.1 201")
    assert ok(ada.get("/v1/matches", params={"player": ada.id}))["items"] == []
