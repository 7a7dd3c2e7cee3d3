"""Small budgets, behind a proxy that the node trusts: the test itself."""

from functools import partial

import pytest

from podium.services.accounts.budgets import shares_of
from tests.support.accounts import new_key, unique
from tests.support.bursts import at_once
from tests.support.clients import BOT, ME, ok, refused
from tests.support.service import Service

RATE_LIMITED = (429, "rate_limited")
BUDGETS = {"registrations_per_address_hour": 3, "bot_seats_per_address_hour": 12}


@pytest.fixture(scope="module")
def frugal(servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frugal")
    service = Service(servers, folder, rate_limits="on", trusted_proxies="127.0.0.1", **BUDGETS)
    yield service.start_node()
    service.close()


def register(node, address, name=None, key=None):
    headers = {"X-Forwarded-For": address} | (key or {})
    return node.client().post("/v1/players", json={"name": name or unique()}, headers=headers)


def player_at(node, address):
    player = node.client(ok(register(node, address), 201)["token"])
    player.headers["X-Forwarded-For"] = address
    return player


def test_an_address_pays_for_the_accounts_that_it_gets(frugal):
    name, key = unique(), new_key()
    first = ok(register(frugal, "192.0.2.1", name, key), 201)
    assert refused(register(frugal, "192.0.2.1", name)) == (409, "name_taken")
    replies = at_once([partial(register, frugal, "192.0.2.1")] * 6)
    assert sorted(reply.status_code for reply in replies) == [201] * 2 + [429] * 4
    assert 1100 < int(register(frugal, "192.0.2.1").headers["retry-after"]) <= 1200
    assert ok(register(frugal, "192.0.2.1", name, key), 201)["id"] == first["id"]
    ok(register(frugal, "192.0.2.2"), 201)


def test_ipv6_pays_by_subnet_and_by_site(frugal):
    assert shares_of("::ffff:192.0.2.1") == {"192.0.2.1": 1}
    in_a_subnet = [register(frugal, f"2001:db8:1::{n}").status_code for n in range(5)]
    assert in_a_subnet.count(201) == 3
    in_a_site = [register(frugal, f"2001:db8:2:{n}::1").status_code for n in range(14)]
    assert in_a_site.count(201) == 12


def test_fixtures_matches_and_rematches_share_one_budget_of_bots(frugal):
    ada, bea = player_at(frugal, "192.0.2.3"), player_at(frugal, "192.0.2.3")

    def cup(player, rounds, headers=None):
        body = {"game": "formula-elf", "entrants": [ME, BOT, BOT], "rounds": [{}] * rounds}
        return player.post("/v1/championships", json=body, headers=headers)

    assert "this needs 14" in cup(ada, rounds=7).json()["detail"]
    key = new_key()
    assert len({ok(cup(ada, 3, key), 201)["id"] for _ in range(3)}) == 1
    assert refused(cup(bea, rounds=4)) == RATE_LIMITED
    race = bea.create("formula-elf", [ME, BOT, BOT])
    bea.do("resign", race)
    bea.await_end(race)
    assert bea.ask("rematch", race).is_success
    bea.create("pig", [BOT, BOT])
    assert (
        refused(bea.post("/v1/matches", json={"game": "pig", "seats": [BOT, BOT]})) == RATE_LIMITED
    )
    bea.create("pig", [ME, BOT])
    ok(cup(ada, 3, key), 201)
    player_at(frugal, "192.0.2.4").create("pig", [BOT, BOT])
