"""Builds a node from its parts, and runs its background loops.

A new part is a field of `Node` and a line in `build_node`. A new kind of due work is a line in
`kinds_of_work`, and a new loop is a line in `background_loops`.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from functools import partial

from podium.domain.registry import Registry
from podium.projections.catalogue import PROJECTIONS
from podium.services.accounts.abandoned import Abandoned
from podium.services.accounts.accounts import Accounts
from podium.services.accounts.budgets import Budgets
from podium.services.accounts.erasure import Erasure
from podium.services.accounts.limits import Limits
from podium.services.accounts.open_limits import OpenLimits
from podium.services.accounts.passwords import Passwords
from podium.services.accounts.players import Players
from podium.services.accounts.recent_names import RecentNames
from podium.services.accounts.recovery import Recovery
from podium.services.accounts.sign_in import SignIn
from podium.services.accounts.signing_keys import SigningKeys
from podium.services.accounts.tickets import Tickets
from podium.services.accounts.tokens import Tokens
from podium.services.accounts.withdrawal import Withdrawal
from podium.services.apps.apps import Apps
from podium.services.apps.authorizations import Authorizations
from podium.services.championships.championship_engine import ChampionshipEngine
from podium.services.championships.championship_writer import ChampionshipWriter
from podium.services.championships.championships import Championships
from podium.services.championships.tournament_rounds import TournamentRounds
from podium.services.charts import Charts
from podium.services.collecting.card_sets import CardSets
from podium.services.collecting.check_ins import CheckIns
from podium.services.collecting.pending_cards import PendingCards
from podium.services.feed.event_feed import EventFeed
from podium.services.lobby.blocks import Blocks
from podium.services.lobby.invitations import Invitations
from podium.services.lobby.matchmaker import Matchmaker
from podium.services.lobby.matchmaking import Matchmaking
from podium.services.lobby.rematches import Rematches
from podium.services.matches.autoplay import Autoplay
from podium.services.matches.known_keys import KnownKeys
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore
from podium.services.matches.match_writer import MatchWriter
from podium.services.matches.thinker import Thinker
from podium.services.matches.uptime import Uptime
from podium.services.moderation.ruling_reader import RulingReader
from podium.services.proofs.exports import Exports
from podium.services.proofs.log_tree import RECORDS
from podium.services.proofs.log_witnessing import Witnessing
from podium.services.proofs.public_log import PublicLog
from podium.services.push.championship_news import ChampionshipNews
from podium.services.push.feeds import Feeds
from podium.services.push.inboxes import Inboxes
from podium.services.push.listeners import Listeners
from podium.services.push.news import News
from podium.services.push.presence import Presence
from podium.services.push.results import Results
from podium.services.refusals import Unavailable
from podium.services.runtime.background import Loop, repeat, running_loops
from podium.services.runtime.bus import Bus
from podium.services.runtime.database import Database, migrate, open_database
from podium.services.runtime.monitor import Monitor
from podium.services.runtime.pace import Pace
from podium.services.settings import Settings
from podium.services.statistics import Statistics
from podium.services.storage.content_store import ContentStore
from podium.services.storage.due_work import DueWork, WorkKind
from podium.services.storage.follower import Follower
from podium.services.storage.idempotency import forget_old_keys
from podium.services.storage.installation import installation_id
from podium.services.storage.ledger import Ledger
from podium.services.turns import Turns
from podium.services.webhooks.announcer import Announcer
from podium.services.webhooks.networks import Networks
from podium.services.webhooks.sender import Sender
from podium.services.webhooks.webhooks import Webhooks
from podium.system.installed import installed_games

_TIDY_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class Node:
    """The parts of one worker. No part takes the node: each names the others that it needs."""

    settings: Settings
    registry: Registry
    database: Database
    bus: Bus
    monitor: Monitor
    pace: Pace

    ledger: Ledger
    content: ContentStore
    follower: Follower
    due_work: DueWork

    players: Players
    recent_names: RecentNames
    tokens: Tokens
    tickets: Tickets
    passwords: Passwords
    sign_in: SignIn
    accounts: Accounts
    apps: Apps
    authorizations: Authorizations
    signing_keys: SigningKeys
    erasure: Erasure
    limits: Limits
    budgets: Budgets

    store: MatchStore
    reader: MatchReader
    writer: MatchWriter
    thinker: Thinker
    uptime: Uptime
    charts: Charts
    statistics: Statistics

    matchmaking: Matchmaking
    rematches: Rematches
    blocks: Blocks
    championships: Championships
    championship_engine: ChampionshipEngine

    card_sets: CardSets
    check_ins: CheckIns
    pending_cards: PendingCards

    feeds: Feeds
    listeners: Listeners
    presence: Presence
    news: News
    event_feed: EventFeed
    turns: Turns
    webhooks: Webhooks

    public_log: PublicLog
    records_log: PublicLog
    witnessing: Witnessing
    exports: Exports
    rulings: RulingReader


def build_node(
    settings: Settings, registry: Registry, database: Database, installation: str
) -> Node:
    """Connects the parts, and starts nothing. Those that no other part needs are made last."""
    bus = Bus(settings.redis_url, f"{installation}:{database.watch.identity}")
    ledger = Ledger(database)
    content = ContentStore(database)
    rulings = RulingReader(ledger)
    follower = Follower(database, PROJECTIONS)
    public_log = PublicLog(database, settings)
    records_log = PublicLog(database, settings, RECORDS)

    players = Players(database)
    names = RecentNames(database, players)
    tokens = Tokens(database, names)
    passwords = Passwords()
    budgets = Budgets(settings, database)
    open_limits = OpenLimits(settings, database, follower, players, budgets)

    waiting_seconds = settings.waiting_seconds
    uptime = Uptime(database)
    thinker = Thinker(content)
    store = MatchStore(ledger, content, registry, settings.cached_matches)
    reader = MatchReader(database, ledger, store, players, names, uptime, rulings)
    invitations = Invitations(database, players, limited=settings.rate_limits == "on")
    known_keys = KnownKeys(ledger, bus)
    writer = MatchWriter(
        database,
        ledger,
        rulings,
        store,
        content,
        players,
        open_limits,
        invitations,
        known_keys,
        registry,
        waiting_seconds,
    )
    matchmaker = Matchmaker(database, ledger, writer, open_limits)
    withdrawal = Withdrawal(database, ledger, follower, writer)
    erasure = Erasure(database, bus, withdrawal)
    card_sets = CardSets(content, registry, ledger, players, rulings)

    championship_writer = ChampionshipWriter(ledger, database, players, writer, open_limits)
    rounds = TournamentRounds(database, ledger, follower)
    engine = ChampionshipEngine(
        database, follower, store, writer, championship_writer, rounds, waiting_seconds
    )

    abandoned = Abandoned(database, ledger, follower, players, writer, championship_writer)
    autoplay = Autoplay(store, writer, thinker, uptime, abandoned)

    feeds = Feeds(database, ledger, bus, store, reader, names, uptime)
    championship_news = ChampionshipNews(database, championship_writer, players)
    inboxes = Inboxes(database, ledger, bus, follower, store, reader, championship_news)
    networks = Networks.parse(settings.webhook_networks)
    sender = Sender(database, networks)
    announcer = Announcer(database, follower, store, uptime, sender.wake)

    # The keys are stored in the subjects of due work, so none may be renamed.
    kinds_of_work = {
        "match": WorkKind(autoplay.work, lane_of=autoplay.lane, owner_of=autoplay.creator),
        "queue": WorkKind(matchmaker.work),
        "championship": WorkKind(engine.work),
        "erasure": WorkKind(withdrawal.follow_up),
        "turns": WorkKind(announcer.announce_turns),
    }
    due_work = DueWork(database, kinds_of_work)
    pace = Pace(max_unanswered=(settings.max_requests_in_flight + 1) // 2)
    ledger.observers += [feeds.on_commit, due_work.on_commit, pace.on_commit]

    event_feed = EventFeed(database, follower, registry, pace)
    listeners = Listeners(settings, database.watch, bus, tokens)
    # Whatever remembers a part of the ledger must forget it, since a failover may lose it.
    database.watch.on_new_timeline += [
        listeners.close_for_failover,
        feeds.forget,
        inboxes.forget,
        event_feed.forget,
        store.forget,
        known_keys.forget,
        names.forget,
        reader.personas.forget,
    ]

    tickets = Tickets(database, tokens)
    recovery = Recovery(ledger, bus, known_keys)
    sign_in = SignIn(settings, database, bus, players, passwords, budgets, recovery)
    return Node(
        settings=settings,
        registry=registry,
        database=database,
        bus=bus,
        monitor=Monitor(database, bus, follower, due_work),
        pace=pace,
        ledger=ledger,
        content=content,
        follower=follower,
        due_work=due_work,
        players=players,
        recent_names=names,
        tokens=tokens,
        tickets=tickets,
        passwords=passwords,
        sign_in=sign_in,
        accounts=Accounts(database, bus, tokens, sign_in, tickets, erasure),
        apps=Apps(database, bus),
        authorizations=Authorizations(database, bus, tokens),
        signing_keys=SigningKeys(database, ledger, players, known_keys),
        erasure=erasure,
        limits=Limits(settings, bus),
        budgets=budgets,
        store=store,
        reader=reader,
        writer=writer,
        thinker=thinker,
        uptime=uptime,
        charts=Charts(database),
        statistics=Statistics(database, players, card_sets, rulings),
        matchmaking=Matchmaking(database, follower, writer, open_limits, waiting_seconds),
        rematches=Rematches(database, ledger, store, reader, writer, open_limits),
        blocks=Blocks(database, follower, players, invitations, writer, championship_writer),
        championships=Championships(database, players, championship_writer, engine),
        championship_engine=engine,
        card_sets=card_sets,
        check_ins=CheckIns(
            ledger,
            card_sets,
            settings.checkin_max_speed,
            all_discreet=settings.checkins == "discreet",
        ),
        pending_cards=PendingCards(database, ledger, card_sets),
        feeds=feeds,
        listeners=listeners,
        presence=Presence(database),
        news=News(inboxes, Results(database, follower, reader)),
        event_feed=event_feed,
        turns=Turns(database, follower, store, uptime, waiting_seconds),
        webhooks=Webhooks(database, networks, announcer, sender),
        public_log=public_log,
        records_log=records_log,
        witnessing=Witnessing(database, settings.witnesses),
        rulings=rulings,
        exports=Exports(database, ledger, follower, registry, public_log, records_log),
    )


def background_loops(node: Node) -> dict[str, Loop]:
    """What runs for as long as the node does, by the name that it has in the logs."""
    return {
        "bus": node.bus.run,
        "database watch": node.monitor.run,
        "uptime": node.uptime.run,
        "projections": node.follower.run,
        "due work": node.due_work.run,
        "championships": node.championship_engine.run,
        "pending cards": node.pending_cards.run,
        "public log": node.public_log.run,
        "log of records": node.records_log.run,
        "witnesses": node.witnessing.run,
        "names": node.recent_names.run,
        "feeds": node.feeds.run,
        "listeners": node.listeners.run,
        "presence": node.presence.run,
        "inboxes": node.news.inboxes.run,
        "results": node.news.results.run,
        "event feed": node.event_feed.run,
        "webhooks": node.webhooks.announcer.run,
        "webhook messages": node.webhooks.sender.run,
        "old webhook messages": node.webhooks.sender.tidy,
        "rate windows": node.limits.run,
        "whole budgets": node.budgets.run,
        "password tries": node.sign_in.run,
        "tokens": node.tokens.run,
        "old codes": node.authorizations.run,
        "old tickets": node.tickets.run,
        "old queue entries": node.matchmaking.run,
        "old keys": partial(
            repeat, "old keys", partial(forget_old_keys, node.database), _TIDY_SECONDS
        ),
    }


@asynccontextmanager
async def running_node(settings: Settings) -> AsyncIterator[Node]:
    await migrate(settings.database_url)
    async with open_database(settings.database_url, settings.database_connections) as database:
        async with database.connection() as connection:
            installation = await installation_id(connection)
        node = build_node(settings, installed_games(), database, installation)
        await node.content.install_seeds(node.registry)
        await node.players.fill_in_likenesses()
        await node.follower.prepare()
        await node.public_log.prepare()
        await node.records_log.prepare()
        # A frozen node may hold the ledger's lock. No clock fires before a beat has passed it.
        with suppress(Unavailable):
            await node.uptime.beat()
        with closing(node.thinker), closing(node.passwords):
            async with running_loops(background_loops(node)):
                yield node
