"""The limits on one connection. A tiny application stands behind them, so they can be short."""

import asyncio
import contextlib
import re
import socket
import sys
import threading

import pytest
import uvicorn
import uvloop

from podium.api.connections import MAX_HEAD_BYTES, MAX_PIPELINED, BoundedHttp, limit_unread_data
from podium.api.replies import Reply, send_chunk
from tests.support.accounts import unique
from tests.support.operating import connect, get, read_to_end, read_until
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

SECONDS = 1


class Impatient(BoundedHttp):
    request_seconds = SECONDS


class Tiny:
    """`/flood` writes for as long as it may, and anything else reads its body and says ok."""

    def __init__(self):
        self.written = self.running = 0

    async def __call__(self, scope, receive, send):
        self.running += 1
        while (await receive()).get("more_body"):
            pass
        if scope["path"] == "/flood":
            await Reply().start(send)
            gone = asyncio.create_task(receive())
            while not gone.done():
                await send_chunk(send, bytes(4096))
                self.written += 4096
                await asyncio.sleep(0)
        else:
            await Reply(b"ok")(scope, receive, send)
        self.running -= 1


@pytest.fixture(scope="module")
def tiny():
    app = Tiny()
    config = uvicorn.Config(
        app, http=Impatient, lifespan="off", log_config=None, timeout_keep_alive=4 * SECONDS
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        limit_unread_data(listener, SECONDS)
        app.port = listener.getsockname()[1]
        thread = threading.Thread(target=lambda: uvloop.run(server.serve([listener])))
        thread.start()
        yield app
        server.should_exit = server.force_exit = True
        thread.join()


@pytest.mark.parametrize(
    "start",
    [b"POST / HTTP/1.1\r\ncontent-length: 60000\r\n\r\n", b"GET / HTTP/1.1\r\nx-slow: "],
    ids=["body", "head"],
)
def test_a_request_that_trickles_gets_408_and_frees_its_place(tiny, start):
    with connect(tiny.port, start) as line:
        line.settimeout(0.05)

        def trickle():
            with contextlib.suppress(TimeoutError):
                return line.recv(4096)
            line.sendall(b"x")
            return None

        reply = eventually(trickle)
    assert reply.startswith(b"HTTP/1.1 408")
    assert b'"code":"too_slow"' in reply
    eventually(lambda: tiny.running == 0)


def test_a_connection_that_asks_nothing_is_closed(tiny):
    silent, blank = connect(tiny.port), connect(tiny.port, get("/"))
    read_until(blank, b"ok")
    blank.sendall(b"\r\n")
    assert read_to_end(silent) == read_to_end(blank) == b""


@pytest.mark.parametrize("ending", [b"", b"\r\n\r\n"], ids=["endless", "whole"])
def test_a_long_head_gets_431(tiny, ending):
    with connect(tiny.port, b"GET / HTTP/1.1\r\nx: " + b"x" * MAX_HEAD_BYTES + ending) as line:
        assert read_until(line, b"too_large").startswith(b"HTTP/1.1 431")


def test_a_body_does_not_count_towards_the_head(tiny):
    request = b"POST / HTTP/1.1\r\ncontent-length: 200000\r\n\r\n" + bytes(200_000)
    with connect(tiny.port) as line:
        for _ in range(2):
            line.sendall(request)
            assert read_until(line, b"ok").startswith(b"HTTP/1.1 200")


def test_a_long_pipeline_is_answered_in_part_and_then_closed(tiny):
    replies = read_to_end(connect(tiny.port, get("/") * 100))
    assert replies.count(b"HTTP/1.1 200") == 1 + MAX_PIPELINED
    assert replies.count(b"connection: close") == 1


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="needs Linux")
@pytest.mark.parametrize("behind", [b"", get("/")], ids=["alone", "pipelined"])
def test_a_client_that_never_reads_is_sent_little_and_then_dropped(tiny, behind):
    tiny.written = 0
    with connect(tiny.port, get("/flood") + behind):
        eventually(lambda: tiny.written and tiny.running == 0)
    assert tiny.written < 1024 * 1024


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_unsent_data_is_limited_on_a_python_that_lacks_the_options_name(monkeypatch):
    monkeypatch.delattr(socket, "TCP_NOTSENT_LOWAT", raising=False)
    with socket.socket() as listener:
        limit_unread_data(listener)
        assert listener.getsockopt(socket.IPPROTO_TCP, 25) == 128 * 1024


H2C = b"connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAMAAABk\r\n"


@pytest.mark.parametrize("chunked", [False, True], ids=["sized", "chunked"])
@pytest.mark.parametrize("late", [False, True], ids=["at once", "body later"])
def test_a_request_that_offers_http2_keeps_its_body(node, chunked, late):
    name = unique("Java").encode()
    body = b'{"name": "%b"}' % name
    framing = b"transfer-encoding: chunked" if chunked else b"content-length: %d" % len(body)
    body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body) if chunked else body
    head = b"POST /v1/players HTTP/1.1\r\n%b%b\r\n" % (H2C, framing)
    last = b"GET /healthz HTTP/1.1\r\n%bconnection: close\r\n\r\n" % H2C
    if late:
        line = connect(node.port, head + b"expect: 100-continue\r\n\r\n")
        read_until(line, b"100 Continue\r\n\r\n")
        line.sendall(body + last)
    else:
        line = connect(node.port, head + b"\r\n" + body + last)
    replies = read_to_end(line)
    assert re.findall(rb"HTTP/1.1 (\d+)", replies) == [b"201", b"200"]
    assert name in replies


def test_a_long_pipeline_of_such_offers_is_cut_like_any_other(tiny):
    replies = read_to_end(connect(tiny.port, b"GET / HTTP/1.1\r\n%b\r\n" % H2C * 100))
    assert replies.count(b"HTTP/1.1 200") == 1 + MAX_PIPELINED


def test_a_websocket_asked_for_behind_an_unfinished_reply_ends_both(tiny):
    upgrade = b"GET / HTTP/1.1\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n"
    assert b"HTTP/1.1 101" not in read_to_end(connect(tiny.port, get("/flood") + upgrade))
    eventually(lambda: tiny.running == 0)


def test_a_real_node_has_these_limits(node):
    with connect(node.port, b"GET / HTTP/1.1\r\nx: " + b"x" * MAX_HEAD_BYTES) as line:
        assert read_until(line, b"too_large").startswith(b"HTTP/1.1 431")
