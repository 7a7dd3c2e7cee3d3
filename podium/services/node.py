"""Wires a whole node together, and runs its background loops."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial

from podium.domain.registry import Registry
from podium.services.accounts.accounts import Accounts
from podium.services.accounts.limits import Limits
from podium.services.championships.championship_engine import ChampionshipEngine
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.championships.championships import Championships
from podium.services.charts import Charts
from podium.services.collecting.card_sets import CardSets
from podium.services.collecting.check_ins import CheckIns
from podium.services.core import Core
from podium.services.lobby.matchmaker import Matchmaker
from podium.services.lobby.matchmaking import Matchmaking
from podium.services.lobby.rematches import Rematches
from podium.services.proofs.exports import Exports
from podium.services.proofs.public_log import PublicLog
from podium.services.push.championship_news import ChampionshipNews
from podium.services.push.inboxes import Inboxes
from podium.services.push.listeners import Listeners
from podium.services.push.news import News
from podium.services.push.presence import Presence
from podium.services.push.results import Results
from podium.services.refusals import Unavailable
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database, migrate, open_database
from podium.services.runtime.monitor import Monitor
from podium.services.settings import Settings
from podium.services.storage.idempotency import forget_old_keys
from podium.system.installed import installed_games

_TIDY_SECONDS = 600


class Node(Core):
    def __init__(
        self, settings: Settings, registry: Registry, database: Database, installation: str
    ) -> None:
        super().__init__(settings, registry, database, installation)
        self.listeners = Listeners(settings, self.bus, self.tokens)
        self.limits = Limits(settings, self.bus, database, self.follower, self.players)
        self.presence = Presence(database)
        self.public_log = PublicLog(database, settings)
        self.exports = Exports(database, self.ledger, self.follower, registry, self.public_log)
        self.accounts = Accounts(self)
        waiting_seconds = settings.waiting_seconds
        self.matchmaking = Matchmaking(
            database, self.follower, self.writer, self.limits, waiting_seconds
        )
        self.rematches = Rematches(database, self.ledger, self.store, self.reader, self.writer)
        matchmaker = Matchmaker(database, self.ledger, self.writer, self.limits)
        self.due_work.handlers["queue"] = matchmaker.work
        championship_writer = ChampionshipWriter(self.ledger, database, self.players, self.writer)
        self.championship_engine = engine = ChampionshipEngine(
            database, self.follower, self.store, self.writer, championship_writer, waiting_seconds
        )
        self.due_work.handlers["championship"] = engine.work
        self.championships = Championships(
            settings, database, self.players, championship_writer, engine
        )
        championship_news = ChampionshipNews(database, championship_writer, self.players)
        inboxes = Inboxes(
            database,
            self.ledger,
            self.bus,
            self.follower,
            self.store,
            self.reader,
            championship_news,
        )
        self.news = News(inboxes, Results(database, self.follower, self.reader))
        self.charts = Charts(database)
        self.card_sets = CardSets(self.content, registry, self.ledger, self.players)
        self.check_ins = CheckIns(self.ledger, self.card_sets, settings.checkin_max_speed)
        self.monitor = Monitor(self)

    async def prepare(self) -> None:
        await self.content.install_seeds(self.registry)
        await self.follower.prepare()
        await self.public_log.prepare()

    def loops(self) -> list[Coroutine[None, None, None]]:
        return [
            self.bus.run(),
            self.uptime.run(),
            self.recent_names.run(),
            self.follower.run(),
            self.feeds.run(),
            self.due_work.run(),
            self.listeners.run(),
            self.limits.run(),
            self.presence.run(),
            self.public_log.run(),
            self.accounts.run(),
            self.matchmaking.run(),
            self.news.run(),
            self.championship_engine.run(),
            self.monitor.run(),
            repeat("old keys", partial(forget_old_keys, self.database), _TIDY_SECONDS),
        ]


@asynccontextmanager
async def running_node(settings: Settings) -> AsyncIterator[Node]:
    await migrate(settings.database_url)
    async with open_database(settings.database_url, settings.database_connections) as database:
        installation = await database.value("select id from installation")
        node = Node(settings, installed_games(), database, installation)
        await node.prepare()
        # A frozen node may hold the ledger's lock. No clock fires before a beat has passed it.
        with suppress(Unavailable):
            await node.uptime.beat()
        tasks = [asyncio.create_task(loop) for loop in node.loops()]
        try:
            yield node
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=0.5)
            node.thinker.close()
