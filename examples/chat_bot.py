"""A club's chat bot: it says when a member is challenged, is to move, or has finished a match.

    pip install standardwebhooks
    OWNER_TOKEN=pod_... APP_ID=... python chat_bot.py SERVER PORT [PUBLIC_URL]

It listens on loopback, so put it behind the web server that answers at PUBLIC_URL. First, on
the account page, register an app with the redirect address PUBLIC_URL/back, and make a token with
the scopes `account` and `notify`. A member joins by opening PUBLIC_URL, and pastes no secret.
"""

import os
import sys
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

from podium.client import Client, ClientError

server, port, *public_url = sys.argv[1:]
podium, app = Client(server, os.environ["OWNER_TOKEN"]), os.environ["APP_ID"]
# These are the newest open requests for consent, and the ids of the messages passed on.
asked, said = deque(maxlen=1000), set()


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

    def do_GET(self):
        if not self.path.startswith("/back?"):
            asked.append(podium.apps.ask(app, f"{url}/back", ["notify"]))
            self.send_response(303)
            self.send_header("Location", asked[-1].url)
            return self.end_headers()
        try:
            [request] = [each for each in asked if each.state in self.path]
            asked.remove(request)
            # The token need not be kept: while it is good, the app's webhook tells of its player.
            podium.apps.finish(request, self.path)
        except (ValueError, ClientError):
            return self.send_error(400, "You have not joined")
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(b"You have joined. To leave, sign this app out in your account.")

    def do_POST(self):
        try:
            body = self.rfile.read(max(0, min(int(self.headers["content-length"]), 65536)))
            message = signer.verify(body, dict(self.headers))
        except (TypeError, ValueError, WebhookVerificationError):
            return self.send_error(401)
        # A message can come twice, and has the same id if it does.
        if self.headers["webhook-id"] not in said:
            print(sentence(message["type"], message["data"]), flush=True)  # Post to your chat here.
            said.add(self.headers["webhook-id"])
        self.send_response(204)
        return self.end_headers()


with HTTPServer(("127.0.0.1", int(port)), Listener) as listener:
    url = public_url[0] if public_url else f"http://127.0.0.1:{listener.server_port}"
    hook = podium.webhooks.create(url, ["challenge", "turn", "result"], app=app)
    signer = Webhook(hook.secret)
    print(f"Members join at {url}", flush=True)
    try:
        with suppress(KeyboardInterrupt):
            listener.serve_forever()
    finally:
        podium.webhooks.delete(hook.id)
