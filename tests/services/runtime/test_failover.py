"""One node whose URL names two hosts, a primary and its standby."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from podium.services.backup.saving import back_up
from podium.services.refusals import Unavailable
from podium.services.runtime.database import migrate
from podium.services.settings import Settings
from tests.support.clients import ME, OPEN, ok, refused
from tests.support.clusters import answer, open_yard
from tests.support.faults.harms import frozen
from tests.support.lobby import socket_to
from tests.support.operating import log_lines
from tests.support.servers import RealServers
from tests.support.service import Service, sql
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

POOL = 6


@pytest.fixture(scope="module")
def pair(servers, tmp_path_factory):
    with open_yard() as yard:
        primary = yard.postgres()
        own = RealServers(primary.url, servers.redis_url)
        service = Service(own, tmp_path_factory.mktemp("failover"))
        standby = yard.standby_of(primary)
        url = service.database_url.replace(primary.address, f"{standby.address},{primary.address}")
        node = service.start_node(database_url=url, database_connections=POOL)
        yard.exits.callback(node.kill)
        yield SimpleNamespace(primary=primary, standby=standby, service=service, node=node)


def url_on(pair, cluster):
    return f"postgresql://podium@{cluster.address}/{pair.service.database_url.rpartition('/')[2]}"


def await_readiness(client, status=200):
    eventually(lambda: client.get("/readyz").status_code == status)


def logged(node, event):
    return [line.get("reason") for line in log_lines(node) if line["event"] == event]


@contextmanager
def stream_in_mid_query(service, player):
    with service.locking("lock table match_players"), player.listen("/v1/me/stream") as stream:
        eventually(service.stalled_queries)
        yield stream


def test_a_standby_alone_is_refused_in_one_line_and_can_be_backed_up(pair, tmp_path):
    url = url_on(pair, pair.standby)
    with pytest.raises(Unavailable, match=r"^.*it is a standby, and Podium needs the primary.*$"):
        asyncio.run(migrate(url))
    settings = Settings(database_url=url, data_dir=str(tmp_path), log_signing="off")
    eventually(lambda: answer(url, "select true from installation"))
    assert asyncio.run(back_up(settings, tmp_path / "file")).position == 0


def test_without_its_synchronous_standby_a_node_is_not_ready_and_opens_no_more_connections(pair):
    ada, primary = pair.node.register(), pair.primary
    match = ada.create("pig", [ME, OPEN])
    primary.configure(synchronous_standby_names="*")
    eventually(lambda: answer(primary.url, "select sync_state = 'sync' from pg_stat_replication"))

    def backends():
        query = "select pid from pg_stat_activity where application_name like 'podium%'"
        return set(sql(primary.url, query))

    with frozen(pair.standby.process.pid), ThreadPoolExecutor(2 * POOL) as pool:
        first = [pool.submit(ada.ask, "stir", match, key="once", entropy="a")]
        first += [pool.submit(ada.post, "/v1/players", json={"name": f"p{n}"}) for n in range(9)]
        assert {refused(reply.result()) for reply in first} <= {
            (503, "database_away"),
            (503, "overloaded"),
        }
        await_readiness(ada, 503)
        stuck, stop = backends(), time.monotonic() + 3
        while time.monotonic() < stop:
            # The repeat must not be answered from a commit that only the primary has.
            assert "cannot commit" in ada.ask("stir", match, key="once", entropy="a").text
        assert backends() <= stuck
        assert len(stuck) <= POOL + 1
    await_readiness(ada)
    assert ok(ada.ask("stir", match, key="once", entropy="a"))["seq"] == match["seq"] + 1
    assert "commits are waiting for a synchronous standby" in logged(pair.node, "database.away")
    primary.configure(synchronous_standby_names="")


def test_a_failover_that_loses_commits_ends_the_streams_and_play_goes_on(pair):
    old, new, ada = pair.primary, pair.standby, pair.node.register()
    match = ada.create("pig", [ME, OPEN])
    path = f"/v1/matches/{match['id']}"
    stored = f"select count(*) from entries where stream = 'match:{match['id']}'"
    eventually(lambda: answer(url_on(pair, new), stored))
    new.stop()
    with (
        ada.listen(f"{path}/stream") as stream,
        ada.listen("/v1/me/stream") as mine,
        ada.listen("/v1/results/stream") as results,
        socket_to(ada, match) as socket,
    ):
        next(stream)
        lost = ada.do("stir", match, entropy="lost")
        assert next(stream).data["match"]["hash"] == lost["hash"]
        # The old primary stays silent, and it is the host that the node asks first.
        with stream_in_mid_query(pair.service, ada) as busy, frozen(old.process.pid):
            await_readiness(ada, 503)
            new.start()
            sql(new.url, "select pg_promote()")
            for each in (stream, mine, results, busy):
                assert [message.event for message in each] == ["failover"]
            heard, code = socket.rest()
            assert (heard[-1]["event"], code) == ("failover", 1012)
            await_readiness(ada)
    assert ada.match(match)["hash"] == match["hash"]

    old.kill()
    old.follow(new)
    # A restart is no new timeline. The node must pass over the standby until the primary is back.
    new.stop()
    await_readiness(ada, 503)
    assert refused(ada.ask("stir", match, entropy="early")) == (503, "database_away")
    new.start()
    await_readiness(ada)
    with ada.listen(f"{path}/stream", headers={"Last-Event-ID": str(match["seq"])}) as stream:
        kept = ada.do("stir", match, entropy="kept")
        assert (kept["seq"], kept["position"]) == (lost["seq"], lost["position"])
        assert next(stream).data["match"]["hash"] == kept["hash"] != lost["hash"]
    assert len(logged(pair.node, "database.new_timeline")) == 1
    assert [line for line in log_lines(pair.node) if line["level"] == "error"] == []
