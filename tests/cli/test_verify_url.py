"""`podium verify URL` against a small server that may misbehave."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.client import exports, fetching
from tests.support.exports import honest

MATCH_ID = honest("race")["match"]["id"]
MATCH = f"/v1/matches/{MATCH_ID}"
COLLECTION = "/v1/players/creator/collection"
FILES = {
    f"{MATCH}/export": "race",
    f"{COLLECTION}/export": "collection",
    "/v1/matches/another/export": "race",
    "/saved/race.json": "race",
}
REDIRECTS = {"/moved": "/saved/race.json", "/circle": "/circle"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with contextlib.suppress(ConnectionError):
            if self.path in FILES:
                self.reply(200, json.dumps(honest(FILES[self.path])))
            elif self.path in REDIRECTS:
                self.reply(302, "", f"Location: {REDIRECTS[self.path]}\r\n")
            elif self.path in ("/flood", "/drip"):
                self.reply(200, "[")
                while True:
                    self.wfile.write(b" " * (65536 if self.path == "/flood" else 1))
                    time.sleep(0.001)
            elif self.path != "/silence":
                self.reply(409, json.dumps({"detail": "The match is not over.\x1b[2J"}))

    def reply(self, status, body, headers=""):
        self.wfile.write(f"HTTP/1.0 {status} Status\r\n{headers}\r\n{body}".encode())


@pytest.fixture(scope="module")
def verify():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield lambda path: CliRunner().invoke(
            main,
            ["verify", f"http://127.0.0.1:{server.server_port}{path}"],
            env={"no_proxy": "127.0.0.1"},
            catch_exceptions=False,
        )
        server.shutdown()


@pytest.mark.parametrize(
    "path",
    [
        MATCH,
        f"{MATCH}/?at=3",
        f"{MATCH}/export",
        f"{MATCH}/audit",
        COLLECTION,
        "/moved",
        f"/#/match/{MATCH_ID}",
        f"/#/replay/{MATCH_ID}/7",
        "/#/collection/creator?set=florence",
    ],
)
def test_a_url_leads_to_its_export(verify, path):
    assert verify(path).exit_code == 0


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/v1/matches/running", "409: The match is not over.\\x1b[2J"),
        ("/v1/matches/another", "not that of match:another"),
        ("/circle", "redirects more than"),
        ("/flood", "larger than the limit"),
        ("/silence", "Cannot fetch"),
        ("99/race.json", "Cannot fetch"),
        ("/", "`podium verify --all`"),
    ],
)
def test_a_bad_reply_exits_2_with_one_line(verify, monkeypatch, path, cause):
    monkeypatch.setattr(exports, "MAX_EXPORT_BYTES", 1_000_000)
    result = verify(path)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, cause in line) == (2, True), line


def test_a_download_that_drips_is_given_up(verify, monkeypatch):
    monkeypatch.setattr(fetching, "TIME_LIMIT_SECONDS", 0.3)
    assert "did not arrive in 0.3 seconds" in verify("/drip").stderr
