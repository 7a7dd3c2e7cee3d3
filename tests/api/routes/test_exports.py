import asyncio
import json
from types import SimpleNamespace

import pytest
from litestar.datastructures import Headers

from podium.api.access import Visitor
from podium.api.ndjson import JsonLines
from podium.domain.audit import verify_export
from podium.domain.registry import BUILT_IN, Registry
from podium.services.proofs import finished_matches
from podium.services.refusals import Unavailable
from podium.services.runtime.database import open_database
from podium.services.runtime.pace import Pace
from tests.support import pig
from tests.support.clients import ME, OPEN, ok, refused
from tests.support.public_log import finished, key_of, started

GAMES = Registry([*BUILT_IN, pig.EDITION])


def export_of(client, match):
    return ok(client.get(f"/v1/matches/{match['id']}/export"))


def streamed(client, **params):
    reply = client.get("/v1/export/matches", params=params)
    assert reply.status_code == 200, reply.text
    assert reply.headers["content-type"] == "application/x-ndjson"
    return [json.loads(line) for line in reply.content.splitlines()]


def ids(exports):
    return [export["match"]["id"] for export in exports]


@pytest.mark.parametrize("game", ["florence", "formula-elf", "cfr"])
def test_an_export_has_its_proof_straight_after_the_end(ada, bea, game):
    report = verify_export(export_of(ada, finished(ada, bea, game)), GAMES, key_of(ada))
    assert report.ok, report.failure
    assert report.log.pinned


def test_an_aborted_match_has_no_proof(ada):
    export = export_of(ada, ada.do("abort", ada.create("pig", [ME, OPEN])))
    assert export["proof"] is None
    assert verify_export(export, GAMES).ok


def test_the_audit_routes_give_the_verifiers_report(ada, bea):
    match = started(ada, bea)
    assert refused(ada.get(f"/v1/matches/{match['id']}/audit")) == (409, "match_not_over")
    end = bea.do("resign", match)
    report = ok(ada.get(f"/v1/matches/{match['id']}/audit"))
    assert (report["ok"], report["hash"]) == (True, end["hash"])
    assert {"chain", "rules", "proof"} <= {check["name"] for check in report["checks"]}
    assert ok(ada.get(f"/v1/players/{ada.id}/collection/audit"))["cards"] == []
    for nothing in ("matches/nobody", "players/nobody/collection"):
        assert refused(ada.get(f"/v1/{nothing}/audit")) == (404, "not_found")


def test_finished_matches_stream_by_game_player_and_time(node, ada, bea):
    slow, running = started(ada, bea), started(ada, bea)
    cards = finished(ada, bea, "florence")
    others = finished(node.register(), bea)
    bea.do("resign", slow)
    exports = streamed(ada, player=ada.id)
    assert ids(exports) == [cards["id"], slow["id"]]
    assert all(verify_export(export, GAMES, key_of(ada)).ok for export in exports)
    first, last = (export["entries"][-1]["at"] for export in exports)
    ours = {match["id"] for match in (slow, running, cards, others)}

    def ours_in(**params):
        return [each for each in ids(streamed(ada, **params)) if each in ours]

    assert ours_in(since=first) == [cards["id"], others["id"], slow["id"]]
    assert ours_in(since=first, until=last) == [cards["id"], others["id"]]
    assert ours_in(since=first, game="pig") == [others["id"], slow["id"]]
    assert ours_in(player=bea.id, game="pig", until=last) == [others["id"]]
    assert ours_in(player=ada.id, since="2020-01-01") == [cards["id"], slow["id"]]
    assert streamed(ada, until="2020-01-01T01:00:00+01:00") == []
    assert ada.head("/v1/export/matches").status_code == 200


@pytest.mark.parametrize("time", ["", "yesterday", "2026-13-01", "0001-01-01T00:00:00+05:00"])
def test_a_time_that_is_none_is_refused(stranger, time):
    assert refused(stranger.get("/v1/export/matches", params={"since": time})) == (400, "malformed")


def test_pages_of_finished_matches_join_up(common_service, ada, bea, monkeypatch):
    made = [finished(ada, bea)["id"] for _ in range(3)]
    since = streamed(ada, player=ada.id)[0]["entries"][-1]["at"]
    monkeypatch.setattr(finished_matches, "_PAGE", 2)

    async def walk(**wanted):
        async with open_database(common_service.database_url) as database:
            wanted = finished_matches.FinishedFilter(**wanted)
            pages = finished_matches.finished_matches(database, wanted, 2**40)
            return [ending.match async for page in pages for ending in page]

    assert asyncio.run(walk(player=ada.id)) == made
    assert [each for each in asyncio.run(walk(since=since)) if each in made] == made
    assert asyncio.run(walk(player=ada.id, after=0)) == made
    assert [each for each in asyncio.run(walk(since=since, after=0)) if each in made] == made


class Wire:
    """The server's side of one reply of numbers, which stops being read after two of them."""

    def __init__(self, fails=False):
        self.fails, self.made, self.closed, self.chunks = fails, 0, False, []
        self.full, self.left, self.stop = asyncio.Event(), asyncio.Event(), None

    async def numbers(self):
        try:
            while not (self.fails and self.made == 2):
                self.made += 1
                yield b"%d\n" % self.made
                yield b""
            raise Unavailable("database_away", "Try again.")
        finally:
            self.closed = True

    def hold(self, caller, address, close):
        self.stop = close
        return asyncio.Lock()

    async def receive(self):
        await self.left.wait()
        return {"type": "http.disconnect"}

    async def send(self, message):
        if len(self.chunks) == 2 and message["body"] == b"" and not self.fails:
            self.full.set()
            await asyncio.Event().wait()
        if message.get("body"):
            self.chunks.append((json.loads(message["body"]), message["more_body"]))

    async def serve(self, once_full=None):
        request = SimpleNamespace(user=Visitor(address=""), headers=Headers())
        lines = JsonLines(request, Pace(1), listeners=self, pieces=self.numbers())
        reply = asyncio.create_task(lines({}, self.receive, self.send))
        if once_full:
            await self.full.wait()
            once_full(self)
        await reply


@pytest.mark.parametrize("end", [lambda wire: wire.left.set(), lambda wire: wire.stop()])
def test_a_stream_waits_for_its_reader_and_ends_with_the_client_or_the_node(end):
    asyncio.run((wire := Wire()).serve(end))
    assert (wire.made, wire.closed) == (2, True)
    problem, unfinished = wire.chunks[-1]
    assert (problem["code"], unfinished) == ("cut_short", True)


def test_a_stream_that_fails_does_not_look_complete():
    asyncio.run((wire := Wire(fails=True)).serve())
    assert wire.chunks[:2] == [(1, True), (2, True)]
    [(problem, unfinished)] = wire.chunks[2:]
    assert (problem["code"], unfinished) == ("database_away", True)
