"""A club's chat bot: it says when a member is challenged, is to move, or has finished a match.

    pip install standardwebhooks
    MEMBER_TOKENS="pod_... pod_..." python chat_bot.py SERVER PORT [PUBLIC_URL]

It listens on loopback, so put it behind the web server that answers at PUBLIC_URL.
"""

import os
import sys
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

from podium.client import Client

server, port, *public_url = sys.argv[1:]
podium, signers, said = Client(server), {}, set()


def sentence(kind, data):
    name, game = podium.players.get(data["player"]).name, data.get("game")
    if kind == "challenge":
        return f"{podium.players.get(data['challenger']).name} challenges {name} at {game}."
    if kind == "result":
        [place] = [
            each["place"] for each in data["result"]["podium"] if each["seat"] == data["seat"]
        ]
        return f"{name} took place {place} at {game}."
    return f"{name} is to move at {game}." if kind == "turn" else f"{name}'s webhook works."


class Listener(BaseHTTPRequestHandler):
    timeout = 5

    def do_POST(self):
        try:
            body = self.rfile.read(max(0, min(int(self.headers["content-length"]), 65536)))
            message = signers[self.path.rpartition("/")[2]].verify(body, dict(self.headers))
        except (KeyError, TypeError, ValueError, WebhookVerificationError):
            return self.send_error(401)
        # A message can come twice, and has the same id if it does.
        if self.headers["webhook-id"] not in said:
            print(sentence(message["type"], message["data"]), flush=True)  # Post to your chat here.
            said.add(self.headers["webhook-id"])
        self.send_response(204)
        return self.end_headers()


with HTTPServer(("127.0.0.1", int(port)), Listener) as listener, ExitStack() as leaving:
    url = public_url[0] if public_url else f"http://127.0.0.1:{listener.server_port}"
    for token in os.environ["MEMBER_TOKENS"].split():
        member = Client(server, token)
        player = member.account.get().id
        hook = member.webhooks.create(f"{url}/{player}", ["challenge", "turn", "result"])
        leaving.callback(member.webhooks.delete, hook.id)
        signers[player] = Webhook(hook.secret)
    print(f"Listening at {url}", flush=True)
    with suppress(KeyboardInterrupt):
        listener.serve_forever()
