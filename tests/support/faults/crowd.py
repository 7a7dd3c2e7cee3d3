"""Clients that play and watch through any failure, and remember all that they were told."""

import asyncio
import itertools
import json
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass

import httpx
import websockets

from tests.support.clients import BOT, ME, OPEN

GAMES = {"formula-elf": {}, "florence": {}, "cfr": {"track": "monaco", "laps": 1}}
# Nobody acts in the last two, so only bots and clocks can bring them to an end.
KINDS = ("rated", "against a bot", "abandoned", "bots alone")
_PAUSE_SECONDS = 0.1
_MOST_ACTIONS = 40


@dataclass(frozen=True)
class Receipt:
    player: str
    match: str
    seq: int
    hash: str


class Crowd:
    def __init__(self, http, addresses, luck):
        self._http, self._addresses, self._luck = http, addresses, luck
        self._plans = itertools.cycle(
            (game, KINDS[(step + number) % len(KINDS)])
            for step in range(len(KINDS))
            for number, game in enumerate(GAMES)
        )
        self.receipts = []
        self.matches = {}  # id: (game, kind)
        self.seen = defaultdict(list)  # (transport, match id): [(seq, hash)]
        self.results = []  # match ids
        self.setbacks = Counter()
        self.leaving = False

    async def register(self):
        key = uuid.uuid4().hex
        return await self._ask(None, "POST", "/v1/players", {"name": f"p{key}"}, key)

    async def keep_a_table(self, players):
        """One match after another, until the crowd leaves."""
        while not self.leaving:
            game, kind = next(self._plans)
            seats, terms, seated = {
                "rated": ([ME, OPEN], {"rated": True}, players),
                "against a bot": ([BOT, ME], {}, players[:1]),
                "abandoned": ([ME, BOT], {"clock": {"seconds_per_decision": 1}}, []),
                "bots alone": ([BOT, BOT], {}, []),
            }[kind]
            request = {"game": game, "options": GAMES[game], "seats": seats, **terms}
            match = (await self._command(players[0], "/v1/matches", request))["id"]
            self.matches[match] = (game, kind)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watch_events(match))
                group.create_task(self._watch_socket(match))
                if kind == "rated":
                    await self._command(players[1], f"/v1/matches/{match}/join", {})
                for player in seated:
                    group.create_task(self._play(player, match))

    async def watch_results(self):
        async for data in self._events("/v1/results/stream"):
            self.results.append(data["match"]["id"])

    async def _play(self, player, match):
        path, view = f"/v1/matches/{match}", None
        for _ in range(_MOST_ACTIONS):
            while not (view and view["legal_actions"]):
                await asyncio.sleep(_PAUSE_SECONDS)
                view = await self._ask(player, "GET", path)
                if view["status"] != "playing" or self.leaving:
                    break
            if not view["legal_actions"] or self.leaving:
                break
            body = {"action": self._luck.choice(view["legal_actions"])}
            # Without `decision`, only the idempotency key keeps a retry from acting twice.
            if self._luck.random() < 0.5:
                body["decision"] = view["decision"]
            view = await self._command(player, f"{path}/actions", body, may_be_late=True)
        await self._command(player, f"{path}/resign", {}, may_be_late=True)

    async def _command(self, player, path, body, may_be_late=False):
        view = await self._ask(player, "POST", path, body, uuid.uuid4().hex, may_be_late)
        if view:
            self.receipts.append(Receipt(player["id"], view["id"], view["seq"], view["hash"]))
        return view

    async def _ask(self, player, method, path, body=None, key=None, may_be_late=False):
        """Asks again, of any node, until there is an answer."""
        headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
        headers |= {"Idempotency-Key": key} if key else {}
        while True:
            try:
                reply = await self._http.request(
                    method, self._url("http", path), json=body, headers=headers
                )
            except httpx.TransportError:
                await self._wait("no reply")
                continue
            if reply.status_code == 503:
                await self._wait("503")
            elif may_be_late and reply.status_code in (409, 422):
                # The other seat resigned, which can end the match or change what is legal.
                return None
            else:
                assert reply.is_success, f"{method} {path}: {reply.text}"
                return reply.json()

    async def _watch_events(self, match):
        async for data in self._events(f"/v1/matches/{match}/stream"):
            self.seen["events", match].append((data["seq"], data["match"]["hash"]))

    async def _events(self, path):
        """As a browser does it: connect again with the last id, until told 204."""
        last = "0"
        while True:
            try:
                url, headers = self._url("http", path), {"Last-Event-ID": last}
                async with self._http.stream("GET", url, headers=headers) as reply:
                    if reply.status_code == 204:
                        return
                    assert reply.status_code in (200, 503), await reply.aread()
                    fields = {}
                    async for line in reply.aiter_lines():
                        name, _, value = line.partition(": ")
                        fields[name] = value
                        if not line:
                            last = fields.get("id", last)
                            if "data" in fields and fields["event"] != "failover":
                                yield json.loads(fields["data"])
                            fields = {}
            except httpx.TransportError:
                await self._wait("stream cut")
            else:
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _watch_socket(self, match):
        seen = self.seen["socket", match]
        while True:
            url = self._url("ws", f"/v1/matches/{match}/socket?after={seen[-1][0] if seen else 0}")
            try:
                async with websockets.connect(url, proxy=None) as socket:
                    async for text in socket:
                        message = json.loads(text)
                        if message["event"] == "problem":
                            assert message["status"] == 503, message
                        elif message["event"] == "update":
                            seen.append((message["seq"], message["match"]["hash"]))
                if socket.close_code == 1000:
                    return
            except (OSError, EOFError, websockets.WebSocketException):
                pass
            await self._wait("stream cut")

    def _url(self, scheme, path):
        return f"{scheme}://{self._luck.choice(self._addresses)}{path}"

    async def _wait(self, setback):
        self.setbacks[setback] += 1
        await asyncio.sleep(_PAUSE_SECONDS)
