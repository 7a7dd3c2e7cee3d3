"""A webhook's receiver on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.support.clients import ok
from tests.support.waiting import eventually

LOOPBACK = "127.0.0.1"


class Receiver(ThreadingHTTPServer):
    """It answers with `status`, but not while `open` is clear."""

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}/hook"
        self.calls, self.status, self.location = [], 204, None
        self.open = threading.Event()
        self.open.set()

    def subscribe(self, player, **fields):
        return ok(player.post("/v1/me/webhooks", json={"url": self.url, **fields}), 201)

    def types(self):
        return [call.body["type"] for call in self.calls]

    def call(self, number):
        """Waits for it. The first is number 1."""
        eventually(lambda: len(self.calls) >= number)
        return self.calls[number - 1]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw, status = self.rfile.read(int(self.headers["content-length"])), self.server.status
        call = SimpleNamespace(raw=raw, body=json.loads(raw), headers=dict(self.headers))
        self.server.calls.append(call)
        self.server.open.wait(60)
        self.send_response(status)
        if self.server.location:
            self.send_header("location", self.server.location)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving(tls=None):
    with Receiver() as receiver:
        if tls:
            receiver.socket = tls.wrap_socket(receiver.socket, server_side=True)
        threading.Thread(target=receiver.serve_forever, args=[0.02]).start()
        try:
            yield receiver
        finally:
            receiver.open.set()
            receiver.shutdown()
