"""Two nodes with small limits, behind a proxy that they trust: the test itself."""

import itertools
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest
import redis

from podium.services.accounts.rates import network_of
from podium.services.local.servers import LocalServers
from tests.support.accounts import (
    new_key,
    set_password,
    sign_in,
    stream_of,
    ticket_of,
    unique,
    with_scopes,
)
from tests.support.bursts import at_once
from tests.support.clients import ME, OPEN, invite, ok, refused
from tests.support.servers import reachable_folder
from tests.support.service import Service
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

FOR_A_TOKEN, FOR_AN_ADDRESS, PASSWORDS, STREAMS, MATCHES = 30, 50, 12, 2, 3
LIMITS = {
    "rate_limits": "on",
    "requests_per_token_minute": FOR_A_TOKEN,
    "requests_per_address_minute": FOR_AN_ADDRESS,
    "sign_ins_per_minute": PASSWORDS,
    "max_open_streams": STREAMS,
    "max_open_matches": MATCHES,
    "trusted_proxies": "127.0.0.1",
}
RATE_LIMITED = (429, "rate_limited")
_networks = itertools.count(1)


@pytest.fixture(scope="module")
def limited(servers, tmp_path_factory):
    with reachable_folder() as folder, LocalServers(folder, postgres=False) as own:
        home = tmp_path_factory.mktemp("limited")
        service = Service(servers, home, redis_url=own.redis_url, **LIMITS)
        service.redis = redis.Redis.from_url(own.redis_url)
        service.start_node()
        service.start_node()
        yield service
        service.close()


@pytest.fixture
def nodes(limited):
    for node in limited.nodes[:2]:
        eventually(lambda node=node: ok(node.client().get("/readyz"))["redis"])
    return limited.nodes[:2]


def new_address():
    return f"2001:db8:{next(_networks):x}::1"


def at(client, address=None):
    client.headers["X-Forwarded-For"] = address or new_address()
    return client


def newcomer(node):
    return at(at(node.client()).register(unique()))


def statuses(clients, times, path="/v1/games"):
    return [
        client.get(path).status_code for client in itertools.islice(itertools.cycle(clients), times)
    ]


def opens(client, path, **params):
    with at(client).stream("GET", path, params=params) as reply:
        return reply.status_code == 200


def counted(service, player):
    hashes = service.redis.keys("*:streams:*")
    return sum(int(service.redis.hget(key, player.id) or 0) for key in hashes)


@contextmanager
def holding(clients, path):
    with ExitStack() as stack:
        yield [stack.enter_context(client.listen(path)) for client in clients]


@pytest.mark.parametrize(
    ("address", "network"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:DB8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("not an address", "unknown"),
        ("", "unknown"),
    ],
)
def test_an_address_counts_as_its_subscriber(address, network):
    assert network_of(address) == network


def test_a_tokens_requests_are_counted_across_nodes_and_addresses(nodes):
    ada = newcomer(nodes[0])
    spare = at(with_scopes(ada, "read"))
    devices = [at(ada.via(node)) for node in nodes]
    assert statuses(devices, FOR_A_TOKEN + 1) == [200] * (FOR_A_TOKEN - 1) + [429] * 2
    reply = ada.get("/v1/me")
    assert refused(reply) == RATE_LIMITED
    assert 1 <= int(reply.headers["retry-after"]) == reply.json()["retry_after_s"] <= 60
    assert spare.get("/v1/me").status_code == 200


def test_a_network_is_limited_with_its_bad_tokens_and_probes_are_not(nodes):
    address = new_address()
    guessers = [at(node.client("pod_guess"), f"{address}{n}") for n, node in enumerate(nodes)]
    assert statuses(guessers, FOR_AN_ADDRESS + 2) == [401] * FOR_AN_ADDRESS + [429] * 2
    disguised = at(nodes[0].client(), f"{new_address()}, {address}")
    assert refused(disguised.get("/v1/games")) == RATE_LIMITED
    for probe in ("/healthz", "/readyz", "/metrics"):
        assert guessers[0].get(probe).status_code == 200
    assert at(nodes[0].client()).get("/v1/games").status_code == 200


def test_a_limit_lifts_when_its_minute_ends(limited, nodes):
    client = at(nodes[0].client(), "192.0.2.1")
    client.get("/v1/games")
    [key] = limited.redis.keys("*:rate:address:192.0.2.1")
    assert 0 < limited.redis.ttl(key) <= 60
    limited.redis.set(key, FOR_AN_ADDRESS, ex=3)
    reply = client.get("/v1/games")
    assert (refused(reply), int(reply.headers["retry-after"]) <= 3) == (RATE_LIMITED, True)
    eventually(lambda: client.get("/v1/games").status_code == 200, seconds=30)


def test_guessing_is_throttled_for_a_name_whether_or_not_it_exists(nodes):
    ada = newcomer(nodes[0])
    set_password(ada)
    for name in (ada.name, unique()):
        tries = zip([*nodes, nodes[0]], (name, name.upper(), f" {name}"), strict=True)
        replies = [sign_in(at(node.client()), spelled, "a guess") for node, spelled in tries]
        assert [reply.status_code for reply in replies] == [401, 401, 429]
    changes = [set_password(ada, old_password="a guess").status_code for _ in range(3)]
    assert changes == [403, 403, 429]


def test_guessing_is_throttled_for_an_address(nodes):
    address = new_address()
    guessers = [at(node.client(), address) for node in nodes] * (PASSWORDS // 2)
    assert {sign_in(guesser, unique()).status_code for guesser in guessers} == {401}
    assert refused(sign_in(guessers[0], unique())) == RATE_LIMITED
    assert guessers[0].get("/v1/games").status_code == 200


def test_open_matches_are_limited_and_invitations_take_no_room(nodes):
    ada, bea = newcomer(nodes[0]), newcomer(nodes[1])
    invitations = [bea.create("pig", [ME, invite(ada)]) for _ in range(MATCHES)]
    ada.do("join", invitations[0])
    hosted, key = ada.create("pig", [OPEN, OPEN]), new_key()
    create = partial(ada.post, "/v1/matches", json={"game": "pig", "seats": [ME, OPEN]})
    last = ok(create(headers=key), 201)
    assert refused(create()) == (429, "too_many_matches")
    assert refused(ada.ask("join", invitations[1])) == (429, "too_many_matches")
    assert ok(create(headers=key), 201) == last
    ada.do("abort", hosted)
    assert ada.do("join", invitations[1])["status"] == "playing"


def test_a_burst_of_creates_passes_the_limit_by_at_most_one_for_each_other_node(nodes):
    ada, body = newcomer(nodes[0]), {"game": "pig", "seats": [ME, OPEN]}
    calls = [partial(at(ada.via(node)).post, "/v1/matches", json=body) for node in nodes * 10]
    made = [reply.status_code for reply in at_once(calls)]
    assert set(made) == {201, 429}
    assert MATCHES <= made.count(201) <= MATCHES + 1


def test_an_address_without_a_token_has_the_streams_of_20_players(nodes):
    ada, address = newcomer(nodes[0]), new_address()
    path = stream_of(ada.create("pig", [ME, OPEN]))
    crowd = [at(node.client(), address) for node in nodes]
    with holding(crowd * (10 * STREAMS), path):
        assert refused(crowd[0].get(path)) == (429, "too_many_streams")
        with at(ada, address).listen(path) as stream:
            assert next(stream).id == 1


def test_a_players_streams_count_across_nodes_until_they_close_or_their_node_dies(limited, nodes):
    here, there = nodes
    ada = newcomer(here)
    path = stream_of(ada.create("pig", [ME, OPEN]))

    with holding([ada, at(with_scopes(ada, "read").via(there))], path):
        assert refused(ada.get(path)) == (429, "too_many_streams")
        assert not opens(there.client(), path, ticket=ticket_of(ada))
    eventually(lambda: not counted(limited, ada))

    with holding([at(ada.via(there))] * STREAMS, path):
        limited.redis.flushall()
        eventually(lambda: counted(limited, ada) == STREAMS)
        assert not opens(ada, path)
        there.kill()
        eventually(lambda: not counted(limited, ada))
    with holding([ada] * STREAMS, path) as streams:
        assert [next(stream).id for stream in streams] == [1] * STREAMS
    there.start()


def test_a_frozen_redis_holds_up_no_request_and_counts_again_once_it_thaws(limited, nodes):
    client = at(nodes[0].client())
    limited.redis.client_pause(600_000, all=False)
    try:
        assert statuses([client], FOR_AN_ADDRESS + 1) == [200] * FOR_AN_ADDRESS + [429]
    finally:
        limited.redis.client_unpause()
    limited.redis.flushall()
    eventually(lambda: at(client).get("/v1/games") and limited.redis.keys("*:rate:*"))


def test_with_no_redis_a_node_limits_and_revokes_alone_and_trusts_no_other_proxy(limited):
    away = f"unix://{limited.folder}/no-redis.sock"
    node = limited.start_node(redis_url=away, trusted_proxies="192.0.2.99")
    ada = node.register()
    path = stream_of(ada.create("pig", [ME, OPEN]))
    with holding([ada] * STREAMS, path) as streams:
        assert refused(ada.get(path)) == (429, "too_many_streams")
        assert ada.delete("/v1/me/tokens/current").status_code == 204
        assert [[message.id for message in stream] for stream in streams] == [[1]] * STREAMS
    spent = 4 + STREAMS
    disguises = [at(node.client()) for _ in range(5)]
    assert statuses(disguises, FOR_AN_ADDRESS) == [200] * (FOR_AN_ADDRESS - spent) + [429] * spent


def test_limits_can_be_turned_off(limited):
    node = limited.start_node(rate_limits="off")
    ada = node.register()
    matches = [ada.create("pig", [ME, OPEN]) for _ in range(MATCHES + 1)]
    with holding([ada] * (STREAMS + 1), stream_of(matches[0])):
        assert set(statuses([ada], FOR_AN_ADDRESS + 1)) == {200}
    assert {sign_in(ada, ada.name).status_code for _ in range(3)} == {401}
