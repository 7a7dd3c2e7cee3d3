from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import redis

from podium.projections.catalogue import PROJECTIONS
from podium.services.local.servers import LocalServers
from podium.services.node import running_node
from podium.services.runtime import database
from podium.services.storage.ledger import LEDGER_LOCK
from tests.support.clients import BOT, ME, OPEN, ok, play
from tests.support.lobby import assert_verifies, started
from tests.support.servers import reachable_folder
from tests.support.waiting import eventually, until

pytestmark = pytest.mark.slow


def test_kill_9_loses_nothing_and_every_past_view_is_what_the_live_reply_was(service):
    with reachable_folder() as folder, LocalServers(folder, postgres=False) as own:
        node = service.start_node(redis_url=own.redis_url)
        ada, bea = node.register(), node.register()
        match = ada.create("formula-elf", [ME, OPEN, BOT], options={"level": "advanced", "laps": 3})
        receipts = [(ada, match), (bea, bea.do("join", match))]
        bots = ada.create("formula-elf", [BOT] * 4, options={"laps": 5})

        def keep_playing():
            while True:
                receipts.extend(play(match, [ada, bea], seed=len(receipts), actions=1))

        with ThreadPoolExecutor(1) as pool:
            playing = pool.submit(keep_playing)
            eventually(lambda: len(receipts) > 25)
            node.kill()
            assert isinstance(playing.exception(), httpx.TransportError)
        redis.Redis.from_url(own.redis_url).flushall()
        node.start()

        for player, reply in receipts:
            assert player.match(match, at=reply["seq"]) == reply
        assert len(play(match, [ada, bea], actions=5)) == 5
        assert ada.await_end(bots)["result"]["reason"] == "completed"


def test_with_no_redis_play_goes_on_and_streams_poll(service):
    node = service.start_node(redis_url=f"unix://{service.folder}/no-redis.sock")
    ada = node.register()
    assert ok(ada.get("/readyz"))["redis"] is False
    match = ada.create("pig", [ME, BOT])
    with ada.listen(f"/v1/matches/{match['id']}/stream") as stream:
        assert next(stream).id == match["seq"]
        play(match, [ada])
        assert [message.id for message in stream] == list(range(3, ada.match(match)["seq"] + 1))


def test_a_stream_whose_last_entry_a_failover_lost_ends_and_spoils_no_state(service):
    near, far = service.start_node(), service.start_node()
    ada, bea = near.register(), near.register()
    match = started(ada, bea, game="florence")

    def play_a_card(node, which):
        mover = (ada if ada.match(match)["legal_actions"] else bea).via(node)
        plays = [each for each in mover.match(match)["legal_actions"] if "card" in each]
        return mover.act(match, plays[which])

    with far.client().listen(f"/v1/matches/{match['id']}/stream") as stream:
        next(stream)
        lost = play_a_card(near, 0)
        assert next(stream).id == lost["seq"]
        service.sql("alter table entries disable trigger append_only")
        service.sql("delete from entries where position = $1", lost["position"])
        play_a_card(near, -1)
        play_a_card(near, -1)
        assert next(stream, None) is None
    assert far.client().match(match) == near.client().match(match)
    play_a_card(far, 0)
    assert_verifies(ada, ada.via(far).do("resign", match))


def test_rebuild_mends_the_projections_while_the_service_runs(service):
    node = service.start_node()
    ada, bea = node.register(), node.register()
    for seats in ([ME, BOT], [BOT, ME]):
        play(ada.create("pig", seats), [ada])
    rated = ada.create("pig", [ME, OPEN], rated=True)
    bea.do("join", rated)
    play(rated, [ada, bea])
    bea.do("abort", bea.create("pig", [ME, OPEN]))

    def tables():
        ok(ada.get("/v1/matches"))
        names = [table for projection in PROJECTIONS for table in projection.tables]
        return {name: sorted(service.sql(f"table {name}"), key=repr) for name in names}

    before = tables()
    assert len(before["podiums"]) == 4
    service.sql("update podiums set place = 9")
    service.sql("delete from match_list")
    assert service.podium("rebuild").returncode == 0
    assert tables() == before

    with ThreadPoolExecutor(1) as pool:
        rebuilding = pool.submit(service.podium, "rebuild")
        made = 4
        while not rebuilding.done():
            made += len(ada.do("resign", ada.create("pig", [ME, BOT]))["resigned"])
    assert rebuilding.result().returncode == 0
    assert len(tables()["match_list"]) == made


async def test_a_node_starts_while_another_holds_the_ledgers_lock(service, settings):
    await database.migrate(service.database_url)
    async with database.patient_connection(service.database_url) as frozen:
        await frozen.execute("select pg_advisory_lock($1)", LEDGER_LOCK)
        async with running_node(settings) as node:
            assert node.uptime.resumed_at == ""
            await frozen.close()
            await until(lambda: node.uptime.resumed_at)
