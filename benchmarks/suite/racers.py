"""Two people racing Formula Elf over the API, each learning of their turns from a stream."""

import asyncio
import random
import time
import uuid

import msgspec

from benchmarks.suite.wire import Wire
from tests.support.signing import Key


class View(msgspec.Struct):
    id: str
    seq: int
    hash: str
    status: str
    to_act: list[int]
    decision: str | None
    legal_actions: list[msgspec.Raw]


class Update(msgspec.Struct):
    match: View


decode_view = msgspec.json.Decoder(View).decode
decode_update = msgspec.json.Decoder(Update).decode


class Racer:
    async def register(self, port, signing=False):
        door = await Wire.open(port)
        reply = await door.ask("/v1/players", {"name": uuid.uuid4().hex})
        door.close()
        player = msgspec.json.decode(reply)
        self._port, self._token = port, player["token"]
        self.wire = await Wire.open(port, self._token)
        self.key = Key() if signing else None
        if self.key:
            await self.wire.ask("/v1/me/keys", self.key.registration(player["id"]))
        self._stream = None
        return self

    async def watch(self, match_id):
        self.stop_watching()
        self._pushed, self._arrived = None, asyncio.Event()
        self._stream = await Wire.open(self._port, self._token)
        self._stream.listen(f"/v1/matches/{match_id}/stream", self._receive)

    def stop_watching(self):
        if self._stream:
            self._stream.close()

    async def view_at(self, seq):
        while not self._pushed or (view := decode_update(self._pushed).match).seq < seq:
            self._arrived.clear()
            await self._arrived.wait()
        return view

    def _receive(self, data):
        self._pushed = data
        self._arrived.set()


class Race:
    def __init__(self, racers, seed):
        self._racers = racers
        self._luck = random.Random(seed)

    @classmethod
    async def between_newcomers(cls, port, seed=0, signing=False):
        return cls([await Racer().register(port, signing) for _ in range(2)], seed)

    async def start(self, laps=1):
        host, guest = self._racers
        options = {"level": "intermediate", "laps": laps}
        terms = {
            "game": "formula-elf",
            "options": options,
            "seats": [{"type": "me"}, {"type": "open"}],
        }
        created = decode_view(await host.wire.ask("/v1/matches", terms))
        self.view = decode_view(await guest.wire.ask(f"/v1/matches/{created.id}/join", {}))
        for racer in self._racers:
            await racer.watch(created.id)

    async def act(self):
        """Takes one legal action, and returns the seconds until it was acknowledged."""
        view = self.view
        racer = self._racers[view.to_act[0]]
        if not view.decision:
            view = await racer.view_at(view.seq)
        action = self._luck.choice(view.legal_actions)
        body = {"action": action, "entropy": str(self._luck.random())}
        if racer.key:
            seen = {"id": view.id, "seq": view.seq, "hash": view.hash}
            body = racer.key.body(
                seen, "act", True, **body | {"action": msgspec.json.decode(action)}
            )
        body["decision"] = view.decision
        started = time.perf_counter()
        reply = await racer.wire.ask(f"/v1/matches/{view.id}/actions", body)
        seconds = time.perf_counter() - started
        self.view = decode_view(reply)
        return seconds

    async def act_or_start_again(self, laps=1):
        if self.view.status != "playing":
            await self.start(laps)
        return await self.act()

    def close(self):
        for racer in self._racers:
            racer.stop_watching()
            racer.wire.close()
