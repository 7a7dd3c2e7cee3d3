import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from podium.services.storage.ledger import LEDGER_LOCK
from tests.support.accounts import (
    PASSWORD,
    new_key,
    sign_in,
    stream_of,
    tables_holding,
    ticket_of,
    unique,
)
from tests.support.clients import BOT, ME, OPEN, Client, invite, ok, play, refused
from tests.support.lobby import enter, own_pool
from tests.support.operating import connect, read_until
from tests.support.waiting import eventually

WAITING_FOR_THE_LEDGER = (
    f"select from pg_locks where locktype = 'advisory' and objid = {LEDGER_LOCK} and not granted"
    " and mode = 'ExclusiveLock'"
    " and database = (select oid from pg_database where datname = current_database())"
)


def test_erasing_takes_a_player_out_of_every_match(node, ada, bea):
    cat = node.register()
    duel = bea.create("pig", [ME, OPEN])
    race = bea.create("formula-elf", [ME, OPEN, BOT])
    waiting = bea.create("formula-elf", [ME, OPEN, OPEN])
    accepted = bea.create("formula-elf", [ME, invite(ada), OPEN])
    for match in (duel, race, waiting, accepted):
        ada.do("join", match)
    invited = bea.create("pig", [ME, invite(ada)])
    own, hosted = ada.create("pig", [ME, OPEN]), ada.create("pig", [OPEN, OPEN])

    assert ada.delete("/v1/me").status_code == 204

    for match in (accepted, invited, own, hosted):
        assert bea.await_end(match)["status"] == "aborted"
    result = bea.await_end(duel)["result"]
    assert (result["reason"], result["podium"][0]["seat"]) == ("resigned", 0)
    events = [event for entry in bea.events(race, limit=1000) for event in entry["events"]]
    assert {"type": "match.seat_resigned", "seat": 1} in events
    assert bea.match(race)["status"] == "playing"
    assert cat.do("join", waiting)["you"] == 1


def test_erasing_leaves_no_trace_of_the_person_and_their_matches_verify(
    common_service, node, other_node, stranger, bea
):
    name, label = unique("Erasmus"), unique("tablet")
    body = {"name": name, "password": PASSWORD}
    made = ok(stranger.post("/v1/players", json=body, headers=new_key()), 201)
    ada = Client(node.url, made["token"], made["id"], name)
    ok(ada.patch("/v1/me", json={"birth_date": "1931-07-19"}))
    ok(sign_in(stranger, name, headers=new_key(), label=label), 201)
    match = bea.create("pig", [ME, OPEN], rated=True)
    ok(ada.ask("join", match, key="join"))
    play(match, [ada, bea])
    ticket = {"ticket": ticket_of(ada)}
    [(hashed,)] = common_service.sql("select password_hash from players where id = $1", ada.id)
    personal = (name, label, "1931-07-19", hashed)
    assert tables_holding(common_service, *personal) >= {"players", "tokens", "idempotency"}

    others = stream_of(bea.create("pig", [ME, OPEN]))
    with other_node.client().listen(others, params=ticket) as stream:
        assert next(stream).id == 1
        assert ada.delete("/v1/me").status_code == 204
        assert list(stream) == []

    assert not tables_holding(common_service, *personal)
    private = {"players", "tokens", "registrations", "idempotency"}
    assert not tables_holding(common_service, ada.id) & private
    assert name not in node.output() + other_node.output()
    assert refused(ada.via(other_node).get("/v1/me")) == (401, "unauthorized")
    assert refused(stranger.get(others, params=ticket)) == (401, "unauthorized")
    assert refused(sign_in(stranger, name)) == (401, "wrong_credentials")
    assert refused(stranger.get(f"/v1/players/{ada.id}")) == (404, "not_found")
    assert [seat["name"] for seat in stranger.match(match)["seats"]] == [bea.name, None]
    chart = ok(stranger.get("/v1/charts/pig", params={"around": ada.id}))["items"]
    assert [row["name"] for row in chart if row["player"] == ada.id] == [None]
    assert ok(stranger.get(f"/v1/matches/{match['id']}/audit"))["ok"]
    assert node.register(name).id != ada.id


def test_a_streams_last_message_does_not_name_who_was_erased(ada, bea, other_node):
    match = bea.create("pig", [ME, OPEN])
    with bea.listen(stream_of(match)) as here, bea.via(other_node).listen(stream_of(match)) as far:
        ada.do("join", match)
        for stream in (here, far):
            next(message for message in stream if message.data["match"]["status"] == "playing")
        ada.delete("/v1/me")
        for *_, last in (here, far):
            assert [seat["name"] for seat in last.data["match"]["seats"]] == [bea.name, None]


def test_a_join_whose_body_arrives_after_the_erasure_is_refused(node, ada, bea):
    match, sent, erased = bea.create("pig", [ME, OPEN]), threading.Event(), threading.Event()

    def slow_body():
        yield b"{"
        sent.set()
        erased.wait(60)
        yield b"}"

    with ThreadPoolExecutor(1) as pool:
        join = pool.submit(
            ada.via(node).post, f"/v1/matches/{match['id']}/join", content=slow_body()
        )
        sent.wait(60)
        ada.delete("/v1/me")
        erased.set()
    assert refused(join.result()) == (401, "unauthorized")
    assert bea.match(match)["status"] == "waiting"


@pytest.mark.slow
def test_erasure_outlives_a_join_in_flight_and_a_crash(service):
    node = service.start_node()
    ada, bea, cat = node.register(), node.register(), node.register()
    late, running = bea.create("pig", [ME, OPEN]), cat.create("pig", [ME, BOT])

    with ThreadPoolExecutor(1) as pool:
        with service.stalled_ledger():
            join = pool.submit(ada.via(node).ask, "join", late, key="late")
            eventually(lambda: service.sql(WAITING_FOR_THE_LEDGER))
            assert ada.delete("/v1/me").status_code == 204
        assert join.result().status_code == 200
        assert bea.await_end(late)["result"]["reason"] == "resigned"
        eventually(lambda: not service.sql("select from idempotency where player = $1", ada.id))

        with service.stalled_ledger():
            pool.submit(cat.delete, "/v1/me")
            eventually(lambda: service.sql(WAITING_FOR_THE_LEDGER))
            node.kill()
            # Postgres would otherwise finish the dead node's statement for it.
            waiters = WAITING_FOR_THE_LEDGER.replace("select", "select pid", 1)
            service.sql(f"select pg_terminate_backend(pid, 10000) from ({waiters}) waiters")
    last_seq = service.sql(
        "select max(seq) from entries where stream = $1", f"match:{running['id']}"
    )
    assert last_seq == [(running["seq"],)]
    service.sql("update erasures set erased_at = erased_at - interval '2 hours'")
    node.start()
    assert bea.await_end(running)["result"]["reason"] == "resigned"
    eventually(lambda: not service.sql("select from erasures where player = $1", cat.id))
    assert cat.name not in json.dumps(bea.match(running))


def test_an_erased_name_leaves_the_entries_that_a_busy_match_keeps_for_resuming(ada, bea, stranger):
    match = bea.create("formula-elf", [ME, OPEN, OPEN])

    def name_on_resuming():
        bea.do("stir", match, entropy="keeps the match from going quiet")
        with stranger.listen(stream_of(match), params={"after": 1}) as stream:
            return next(stream).data["match"]["seats"][1]["name"]

    with stranger.listen(stream_of(match)) as first:
        next(first)
        ada.do("join", match)
        assert next(first).data["match"]["seats"][1]["name"] == ada.name
        ada.delete("/v1/me")
        # Few enough tries that the entry would still be among the recent ones.
        assert any(time.sleep(0.5) or name_on_resuming() is None for _ in range(25))


def test_erasing_while_entering_the_queue_again_does_not_deadlock(common_service, node, ada):
    service, terms, hers = common_service, own_pool(), f"queue_entries where player = '{ada.id}'"
    enter(ada, **terms)
    resting = f"due_at > now() and subject = (select 'queue:' || pool from {hers})"
    eventually(lambda: service.sql(f"select from due_work where {resting}"))
    service.sql("update queue_entries set expires_at = now() where player = $1", ada.id)
    with ThreadPoolExecutor(2) as pool:
        with service.locking(f"select from {hers} for update"):
            entering = pool.submit(ada.via(node).post, "/v1/queue", json=terms)
            eventually(lambda: len(service.stalled_queries()) >= 1)
            erasing = pool.submit(ada.delete, "/v1/me")
            eventually(lambda: len(service.stalled_queries()) >= 2)
        assert (entering.result().status_code, erasing.result().status_code) == (201, 204)
    assert service.sql(f"select from {hers}") == []


def test_a_change_that_an_erasure_overtakes_gets_401(node, ada):
    body = json.dumps({"name": unique("Late")}).encode()
    head = f"PATCH /v1/me HTTP/1.1\r\nauthorization: Bearer {ada.token}\r\nexpect: 100-continue\r\n"
    with connect(node.port, f"{head}content-length: {len(body)}\r\n\r\n".encode()) as line:
        read_until(line, b"100 Continue\r\n\r\n")
        assert ada.delete("/v1/me").status_code == 204
        line.sendall(body)
        assert read_until(line, b"}").startswith(b"HTTP/1.1 401")
