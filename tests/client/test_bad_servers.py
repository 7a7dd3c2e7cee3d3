"""The Python client, when the network or the server lets it down."""

import asyncio
import json
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import msgspec
import pytest

from podium.audit import verify
from podium.client import (
    BadReply,
    BotSeat,
    Client,
    Forged,
    MySeat,
    Refused,
    Unreachable,
    connection,
)
from podium.client.areas.matches import Matches
from podium.games import Placing
from podium.installed import table_from_export
from tests.support import pig
from tests.support.faults.proxy import CuttingProxy

SEATS = [MySeat(), BotSeat()]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(connection, "_FIRST_PAUSE_SECONDS", 0.001)


@pytest.fixture
def scripted():
    """A server that gives these (status, body) replies in turn, and notes each request."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.asked.append((self.headers.get("Idempotency-Key"), sent))
            server.paths.append(self.path)
            status, body = server.replies.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_GET = do_POST = answer  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        server.paths = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


async def test_lost_replies_and_cut_streams_neither_repeat_nor_skip_anything(node, player):
    def far():
        return asyncio.open_connection("127.0.0.1", node.port)

    def play(url):
        ada, seen, moves = player(url), [], 0
        match = ada.matches.create("pig", SEATS)
        for update in ada.matches.follow(match, after=0):
            seen.append(update.seq)
            if update.match.decision:
                ada.matches.act(update.match, pig.casual_bot(ada.turn(update.match)))
                moves += 1
        assert seen == list(range(1, update.seq + 1))
        assert moves == sum(entry.actor == ada.id for entry in ada.matches.events(match, after=2))
        assert [each.id for each in ada.matches.list(creator=ada.id)] == [match.id]
        assert ada.matches.verify(match).ok

    async with CuttingProxy(far, random.Random(1)) as proxy:
        proxy.risk = 0.25
        await asyncio.to_thread(play, f"http://{proxy.address}")
        assert proxy.cuts > 3


def test_a_sound_export_of_another_history_is_caught_by_the_receipts(player, monkeypatch):
    ada = player()
    match = ada.play(ada.matches.create("pig", SEATS), pig.casual_bot)
    table = table_from_export(ada.matches.export(match), at=2, games=[pig.EDITION])
    table.resign(0)
    rewritten = json.loads(msgspec.json.encode(table.export()))
    assert verify(rewritten, games=[pig.EDITION]).ok
    monkeypatch.setattr(Matches, "export", lambda self, match: rewritten)
    assert ada.matches.verify(match).failure.check == "receipts"
    assert "sent the export of" in ada.matches.verify("another").failure.reason


def test_a_move_that_is_changed_on_its_way_is_caught(player, monkeypatch):
    send = connection.Connection.send

    def meddle(self, method, path, *, params=None, body=None):
        if body and body.get("action") == pig.PigBank():
            body = body | {"action": pig.PigRoll()}
        return send(self, method, path, params=params, body=body)

    monkeypatch.setattr(connection.Connection, "send", meddle)
    ada = player(sign=False)

    def play():
        # A match can pass with no chance to bank, if every first roll is a 1.
        for _ in range(5):
            ada.play(ada.matches.create("pig", SEATS), lambda turn: turn.legal_actions()[-1])

    with pytest.raises(Forged, match="not the move that this client sent"):
        play()


def test_a_newer_servers_fields_and_events_do_no_harm(ada, scripted):
    match = ada.do("resign", ada.create("pig", [{"type": "me"}, {"type": "bot"}]))
    for part in (match, match["seats"][0], match["state"], match["result"]["podium"][0]):
        part["novelty"] = 1
    events = [{"type": "pig.sang"}, {"type": "pig.left", "seat": 0, "novelty": 1}]
    entry = {"seq": 1, "at": "", "actor": "", "hash": "", "events": events}
    scripted.replies = [(200, match), (200, {"items": [entry], "next": None})]
    with Client(scripted.url, games=[pig.EDITION]) as client:
        view = client.matches.get(match["id"])
        assert (view.state, view.result.podium[0]) == (pig.PigView(left=0), Placing(1, 1, 0))
        assert next(client.matches.events(view)).events == [events[0], pig.PigLeft(0)]


def test_only_passing_trouble_is_waited_out_and_only_for_so_long(scripted):
    def problem(code, **more):
        return {"code": code, "detail": "No.", **more}

    scripted.replies = [
        (502, b"<html>"),
        (429, problem("rate_limited", retry_after_s=0)),
        (429, problem("too_many_matches", retry_after_s=0)),
        (503, problem("overloaded", retry_after_s=3600)),
        (200, b"<html>"),
    ]
    with Client(scripted.url, sign=False) as client:
        for code in ("too_many_matches", "overloaded"):
            with pytest.raises(Refused, match=code):
                client.matches.create("pig", SEATS)
        assert len(set(scripted.asked[:3])) == 1
        assert scripted.asked[3][0] != scripted.asked[0][0]
        with pytest.raises(BadReply, match="Is this a Podium server"):
            client.games.get("pig")
    scripted.shutdown()
    scripted.server_close()
    with Client(scripted.url) as client, pytest.raises(Unreachable):
        client.games.get("pig")
    with pytest.raises(ValueError, match="not a server's address"):
        Client("127.0.0.1:8000")


def test_a_bulk_export_goes_on_after_a_cut_and_never_back(scripted):
    def line(position):
        return b'{"format": "podium-match-line/1", "position": %d, "export": {}}\n' % position

    problem = b'{"status": 503, "code": "cut_short", "detail": "Ask again."}\n'
    scripted.replies = [(200, line(3) + problem), (200, line(5) + line(8)[:20]), (200, line(8))]
    with Client(scripted.url) as client:
        assert [position for position, _ in client.matches.exports()] == [3, 5, 8]
        assert [path.split("after=")[1] for path in scripted.paths] == ["0", "3", "5"]
        for body in (line(3) + line(3), b"<html>\n", b"null\n", b"{}\n"):
            scripted.replies = [(200, body)]
            with pytest.raises(BadReply):
                list(client.matches.exports())
