"""The example chat bot, and the Python client's part in it."""

import signal
import subprocess
import sys

import pytest

from podium.client import Client
from tests.support.accounts import with_scopes
from tests.support.apps import query_of, register_app
from tests.support.clients import ME, invite, ok
from tests.support.receivers import LOOPBACK
from tests.support.service import ROOT, environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_the_chat_bot_tells_the_club_of_a_match(node):
    ada, bea = node.register("Ada"), node.register("Bea")
    owner = with_scopes(ada, "account", "notify")
    env = environment() | {"OWNER_TOKEN": owner.token, "APP_ID": register_app(ada)}
    env["no_proxy"] = LOOPBACK
    command = [sys.executable, ROOT / "examples/chat_bot.py", node.url, "0"]
    with (
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as bot,
        Client(node.url, owner.token) as client,
        Client(node.url, bea.token) as member,
    ):
        try:
            url = next(bot.stdout).split()[-1]
            assert node.client().post(url, json={}).status_code == 401
            asked = query_of(node.client().get(url).headers["location"])
            back = ok(bea.post("/v1/consent", json=asked), 201)["redirect_to"]
            assert [node.client().get(back).status_code for _ in range(2)] == [200, 400]
            match = ada.create("pig", [invite(bea), ME])
            assert next(bot.stdout) == "Ada challenges Bea at pig.\n"
            bea.do("join", match)
            assert next(bot.stdout) == "Bea is to move at pig.\n"
            assert [(turn.type, turn.match) for turn in member.account.turns()] == [
                ("turn", match["id"])
            ]
            ada.do("resign", match)
            assert next(bot.stdout) == "Bea took place 1 at pig.\n"
            [hook] = client.webhooks.list()
            assert client.webhooks.test(hook.id).type == "test"
            assert next(bot.stdout) == "Ada's webhook works.\n"
            eventually(lambda: [a.status for a in client.webhooks.attempts(hook.id)] == [204] * 4)
            bot.send_signal(signal.SIGINT)
            assert (bot.wait(30), list(client.webhooks.list())) == (0, [])
        finally:
            bot.kill()
