"""Events replayed from Postgres into state, a second, beside the `eventsourcing` package."""

import statistics
import time
from urllib.parse import parse_qs, urlsplit

import uvloop
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.suite.rig import show
from podium.services.matches.match_store import MatchStore
from podium.services.runtime.database import open_database
from podium.services.storage.content_store import ContentStore
from podium.services.storage.ledger import LAST_SEQ, Ledger
from podium.system.installed import installed_games
from tests.support.clients import BOT

MATCHES = 20
ROUNDS = 7


class Kart(Aggregate):
    def __init__(self):
        self.space = 0

    @event("Rolled")
    def roll(self, faces):
        self.space += len(faces) if len(set(faces)) == len(faces) else 1


def run(rig):
    with rig.service() as ours, rig.service() as theirs:
        node = ours.start_node()
        player = node.register()
        options = {"level": "intermediate", "laps": 5}
        made = [player.create("formula-elf", [BOT, BOT], options=options) for _ in range(MATCHES)]
        ids = [player.await_end(match)["id"] for match in made]
        node.stop()
        [(entries, events)] = ours.sql(
            "select count(*), sum(json_array_length(body::json -> 'events')) from entries"
        )
        application, karts = record_with_eventsourcing(theirs.database_url, events // MATCHES)
        ours_took, theirs_took = uvloop.run(race(ours.database_url, ids, application, karts))
        application.close()
    our_rate, their_rate = events / ours_took, events // MATCHES * MATCHES / theirs_took
    show(f"Podium ({entries / ours_took:,.0f} entries a second)", our_rate, "events/s")
    show("eventsourcing", their_rate, "events/s")
    show("ratio", our_rate / their_rate, "x")


def record_with_eventsourcing(url, events_each):
    parts = urlsplit(url)
    application = Application(
        env={
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": parts.path.lstrip("/"),
            "POSTGRES_HOST": parse_qs(parts.query)["host"][0],
            "POSTGRES_USER": parts.username,
            "POSTGRES_PASSWORD": "unused",
        }
    )
    karts = [Kart() for _ in range(MATCHES)]
    for kart in karts:
        for number in range(events_each - 1):
            kart.roll([2, 3, 4, number % 6 + 1])
        application.save(kart)
    return application, [kart.id for kart in karts]


async def race(url, ids, application, karts):
    ours, theirs = [], []
    async with open_database(url) as database:
        store = MatchStore(Ledger(database), ContentStore(database), installed_games(), 1)
        for _ in range(ROUNDS):
            started = time.perf_counter()
            for match_id in ids:
                assert (await store.at(match_id, LAST_SEQ)).match.over
            ours.append(time.perf_counter() - started)
            started = time.perf_counter()
            for kart in karts:
                assert application.repository.get(kart).space
            theirs.append(time.perf_counter() - started)
    return statistics.median(ours), statistics.median(theirs)
