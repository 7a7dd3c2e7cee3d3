"""Witnesses on loopback: real processes, and a mock that misbehaves."""

import re
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from podium.domain.log.cosignatures import Cosigner
from podium.domain.log.notes import Checkpoint
from podium.domain.log.submissions import Submission
from podium.domain.log.tree import Frontier, consistency_plan
from tests.support.log import SIGNER
from tests.support.service import PODIUM, environment

COSIGNERS = [Cosigner(f"witness.test/{n}", bytes([n]) * 32) for n in range(3)]


def cosigned(note, *cosigners):
    text = note.rpartition("\n\n")[0] + "\n"
    return note + "".join(each.cosign(text, 1_700_000_000) for each in cosigners)


def submission(leaves, old_size=0, signer=SIGNER):
    """For a log whose leaves are the letters of a text."""
    frontier, stored = Frontier().append(leaf.encode() for leaf in leaves)
    proof = consistency_plan(old_size, frontier.size).hashes(stored)
    note = Checkpoint(frontier.size, frontier.root).signed_by(signer)
    return Submission(old_size, tuple(proof), note)


@contextmanager
def witness_process(folder, log_key):
    command = [*PODIUM, "witness", "--port", "0", "--data-dir", folder, "--log", log_key]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(process.stdout.readline() for _ in range(3))
            setting, key, url = re.search(r"PODIUM_WITNESSES=((\S+)@(\S+))", said).groups()
            yield SimpleNamespace(setting=setting, key=key, url=url)
        finally:
            process.kill()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = Submission.parse(self.rfile.read(int(self.headers["content-length"])))
        status, text = self.server.answer(asked)
        with suppress(OSError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_witness(cosigner, answer):
    """`answer` gives a status and a text for a submission. Yields the witness's setting."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer = answer
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"{cosigner.key.text}@http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
