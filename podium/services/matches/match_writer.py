"""Turns the commands of players and of the engine into a match's stored entries."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated
from weakref import WeakValueDictionary

import msgspec

from podium.domain.collecting import collection
from podium.domain.ledger.canonical import in_stored_order
from podium.domain.ledger.entry import ENGINE, NO_HASH, Stamp, player_stream
from podium.domain.ledger.instants import later
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.bot_accounts import require_people_if_rated
from podium.domain.matches.chance import SEED_BYTES
from podium.domain.matches.game import Edition, Entrant
from podium.domain.matches.match import Match, entry_decoder
from podium.domain.matches.referee import Step
from podium.domain.matches.seats import BotSeat, Id, Seat
from podium.domain.matches.signatures import NOTHING_KNOWN
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Malformed, Refusal
from podium.domain.registry import Registry
from podium.domain.rulings.rulings import unrevoked
from podium.domain.shapes import Entropy, GameOptions
from podium.services.accounts.open_limits import OpenLimits
from podium.services.accounts.players import Players
from podium.services.accounts.presumption import Presumption
from podium.services.clock import new_id, now, stamp
from podium.services.lobby import block_store, join_codes
from podium.services.lobby.invitations import Invitations, check_may_join
from podium.services.matches import match_plans as plans
from podium.services.matches.chart_rules import ChartRules
from podium.services.matches.known_keys import KnownKeys
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.moderation.ruling_reader import RulingReader
from podium.services.refusals import Unavailable, UnknownRules
from podium.services.runtime.database import Database
from podium.services.storage.content_store import ContentStore
from podium.services.storage.idempotency import IdempotencyKey
from podium.services.storage.ledger import Conflict, Ledger, Pending, Proviso, Write
from podium.services.storage.writing import Guard, write_once

# A plan builds the command for the match as it now stands, or raises a refusal.
Plan = Callable[[Match], c.Command]

# A match ends at MAX_ENTRIES. Without this cap a player could use most of them up while it waits,
# so that it ends as soon as they lead.
MAX_WAITING_ENTRIES_IF_RATED = 200


class NewMatch(Record, frozen=True):
    """Seats keep this order. A rated match with no clock gets a day for each decision."""

    game: Id
    seats: Annotated[tuple[Seat, ...], msgspec.Meta(max_length=64)]
    options: GameOptions = msgspec.field(default_factory=dict)
    rated: Annotated[
        bool, msgspec.Meta(description="Counts for the chart, if every seat is a person's.")
    ] = False
    clock: c.Clock | None = None
    entropy: Entropy | None = None
    private: (
        Annotated[bool, msgspec.Meta(description="An open seat then needs the `join_code`.")]
        | msgspec.UnsetType
    ) = msgspec.UNSET
    ready_seconds: c.ReadySeconds | msgspec.UnsetType | None = msgspec.UNSET


class MatchWriter:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        rulings: RulingReader,
        store: MatchStore,
        content: ContentStore,
        players: Players,
        open_limits: OpenLimits,
        invitations: Invitations,
        known_keys: KnownKeys,
        registry: Registry,
        waiting_seconds: int,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._rulings = rulings
        self._store = store
        self._content = content
        self._players = players
        self._open_limits = open_limits
        self.invitations = invitations
        self._known_keys = known_keys
        self._registry = registry
        self._waiting_seconds = waiting_seconds
        self._chart_rules = ChartRules(ledger)
        # These locks only spare this process races with itself. Postgres settles the real ones.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(
        self,
        creator: str,
        request: NewMatch,
        idempotency_key: IdempotencyKey | None = None,
        *,
        limited: bool = True,
        address: str | None = None,
    ) -> Snapshot:
        """A creator who is no account, such as the demo, is not `limited` in its open matches."""

        async def attempt() -> Snapshot:
            await self.invitations.check(creator, request.seats)
            steps = await self.draft(creator, request)
            async with self._open_limits.paying_for_bots(address, [request.seats]):
                if request.private is not True:
                    return await self._store_steps(None, steps, idempotency_key)
                write = self.write_for(None, steps, idempotency_key)
                async with self._ledger.transaction() as transaction:
                    await join_codes.make_private(transaction.connection, steps[-1].match.id)
                    positions = await transaction.append(write)
                return Snapshot(steps[-1].match, steps[-1].entry, positions[-1])

        return await write_once(
            self._database,
            attempt,
            idempotency_key=idempotency_key,
            reply_at=self._store.at,
            guard=self._open_limits.room_for_match(creator) if limited else None,
        )

    async def join(
        self,
        match_id: str,
        player: str,
        entropy: str | None,
        idempotency_key: IdempotencyKey | None = None,
        *,
        code: str | None = None,
        ready: bool = False,
        signature: str | None = None,
    ) -> Snapshot:
        codes = await join_codes.codes_of(self._database, [match_id])
        kept_apart = await block_store.kept_from(self._database, player)

        def plan(match: Match) -> c.Command:
            command = plans.join(match, player, entropy, ready)
            check_may_join(match.creator, kept_apart)
            if player != match.creator and match.invitation_of(player) is None:
                join_codes.check_code(codes.get(match_id), code)
            return command

        return await self.submit(
            match_id,
            player,
            plan,
            idempotency_key,
            guard=self._open_limits.room_for_match(player),
            signature=signature,
        )

    async def submit(
        self,
        match_id: str,
        actor: str,
        plan: Plan,
        idempotency_key: IdempotencyKey | None = None,
        *,
        guard: Guard | None = None,
        signature: str | None = None,
        presumption: Presumption | None = None,
    ) -> Snapshot:
        if (turn := self._turns.get(match_id)) is None:
            turn = self._turns[match_id] = asyncio.Lock()
        first_attempt = True

        async def decide(match: Match, proviso: Proviso | None = None) -> Snapshot:
            command, known = plan(match), NOTHING_KNOWN
            if signature is not None:
                command = msgspec.structs.replace(command, signature=signature)
                known = await self._known_keys.about(match, actor, signature)
            steps = await self._with_sequel(
                [referee.execute(match, actor, command, stamp(), known)]
            )
            return await self._store_steps(match, steps, idempotency_key, proviso)

        async def on_a_guess(proviso: Proviso | None = None) -> Snapshot | None:
            """The cached match may be out of date, so only the stored one can refuse."""
            nonlocal first_attempt
            guess = self._store.guess(match_id) if first_attempt else None
            first_attempt = False
            try:
                return await decide(guess.match, proviso) if guess else None
            except Unavailable:
                # The commit may have gone through, and deciding again would play it twice.
                raise
            except Refusal:
                return None

        async def attempt() -> Snapshot:
            async with turn:
                stored = await on_a_guess()
                return stored or await decide((await self._store.current(match_id)).match)

        if presumption:
            # Requests that arrived together are all parsed, and then all decided. That is faster.
            await asyncio.sleep(0)
            # An unproven token gets one try, on the cached match, and its commit checks the token.
            with suppress(Conflict):
                async with turn:
                    if stored := await on_a_guess(presumption.proviso):
                        presumption.settled = True
                        return stored
            await presumption.settle()

        return await write_once(
            self._database,
            attempt,
            idempotency_key=idempotency_key,
            reply_at=self._store.at,
            guard=guard,
        )

    async def withdraw(self, match_id: str, player: str, cause: c.RemovalCause) -> datetime | None:
        """Takes a player out of a match. During a fair deal it can only say when to ask again."""

        async def attempt() -> Snapshot:
            while True:
                present = await self._store.current(match_id)
                if (way_out := plans.on_behalf_of(present.match, player, cause)) is None:
                    return present
                steps = await self._with_sequel([referee.execute(present.match, *way_out, stamp())])
                await self._store_steps(present.match, steps, None)

        done = await write_once(
            self._database, attempt, idempotency_key=None, reply_at=self._store.at
        )
        return now() + timedelta(seconds=1) if done.match.deal else None

    async def start_unstirred(self, match_id: str) -> Snapshot:
        """Starts a match whose time for a fair deal has run out. Raises `NotNow`."""

        async def attempt() -> Snapshot:
            match = (await self._store.current(match_id)).match
            return await self._store_steps(match, [await self._start(match)], None)

        return await write_once(
            self._database, attempt, idempotency_key=None, reply_at=self._store.at
        )

    async def content_on_offer(self, edition: Edition) -> set[tuple[str, str]]:
        """The kind and id of each document that a new match can use."""
        return {(ref.kind, ref.id) for ref in await self._content.listing(edition.id)}

    async def draft(
        self,
        creator: str,
        request: NewMatch,
        joins: Sequence[tuple[str, c.Join]] = (),
        even_retired: bool = False,
    ) -> list[Step]:
        """A new match's first steps, not yet stored. `joins` are by players who have agreed."""
        edition = self.edition_of(request.game)
        _check_bots(edition, request.seats)
        require_people_if_rated(request.rated, creator, request.seats)
        options = referee.settle_options(edition, request.options, request.rated)
        digests = {
            kind: await self._content.digest_of(edition.id, kind, wanted, even_retired)
            for kind, wanted in edition.content_ids(options).items()
        }
        command = c.Create(
            game=edition.id,
            rules=edition.rules,
            options=in_stored_order(referee.plain(options)),
            content=in_stored_order(digests),
            seats=request.seats,
            rated=request.rated,
            clock=request.clock or (c.Clock(c.DAY_SECONDS) if request.rated else None),
            ready_seconds=request.ready_seconds or None,
            entropy=request.entropy or None,
        )
        content = await self._content.prepared(edition, digests)
        seed = secrets.token_bytes(SEED_BYTES)
        steps = [referee.open_match(new_id(), edition, content, seed, creator, command, stamp())]
        for player, join in joins:
            # An audit knows a join that the service made by its having the time of entry 1.
            moment = Stamp(steps[0].entry.at, stamp().salt)
            agreed = msgspec.structs.replace(join, ready=bool(request.ready_seconds))
            steps.append(referee.execute(steps[-1].match, player, agreed, moment))
        return await self._with_sequel(steps)

    def edition_of(self, game: str) -> Edition:
        if (edition := self._registry.newest.get(game)) is None:
            choices = ", ".join(self._registry.newest)
            raise Malformed(f"There is no `game` {game!r}. Choose from: {choices}.", "unknown_game")
        return edition

    def require_rules_for(self, game: str, options: JsonObject) -> None:
        """Raises `UnknownRules` if only newer rules than this node's take these stored options."""
        for edition in self._registry.editions.values():
            with suppress(Malformed):
                if edition.id == game:
                    referee.settle_options(edition, options, rated=False)
                    return
        raise UnknownRules(game)

    def write_for(
        self,
        before: Match | None,
        steps: Sequence[Step],
        idempotency_key: IdempotencyKey | None,
        proviso: Proviso | None = None,
    ) -> Write:
        entries = []
        previous = before.head.hash if before else NO_HASH
        for step in steps:
            # Structs are checked only when read, and an unreadable entry could never be removed.
            entry_decoder(step.match.edition).decode(step.sealed.body)
            milestone = any(type(event) in c.MATCH_EVENT_TYPES for event in step.entry.events)
            seed = step.match.seed if step.entry.seq == 1 else None
            entries.append(Pending(step.sealed, previous, milestone, seed))
            previous = step.sealed.hash
        after = steps[-1].match
        due_at = self.due_at(after)
        unchanged = due_at == (before and self.due_at(before))
        due = {} if unchanged else {after.head.stream: due_at}
        return Write(entries, due, idempotency_key, proviso)

    def due_at(self, match: Match) -> datetime | None:
        """When the engine next has something to do in the match, outages aside."""
        if match.deal:
            return datetime.fromisoformat(match.deal.until)
        if match.status == "waiting":
            return datetime.fromisoformat(later(match.created_at, self._waiting_seconds))
        times = (
            decision.at if match.players[seat] is None else match.deadline(seat)
            for seat, decision in match.decisions.items()
        )
        soonest = min(filter(None, times), default=None)
        return datetime.fromisoformat(soonest) if soonest else None

    async def _store_steps(
        self,
        before: Match | None,
        steps: Sequence[Step],
        idempotency_key: IdempotencyKey | None,
        proviso: Proviso | None = None,
    ) -> Snapshot:
        write = self.write_for(before, steps, idempotency_key, proviso)
        positions = await self._ledger.append(write)
        snapshot = Snapshot(steps[-1].match, steps[-1].entry, positions[-1])
        self._store.remember(snapshot)
        return snapshot

    async def _with_sequel(self, steps: list[Step]) -> list[Step]:
        """Adds what the engine does in the same commit: start the match, or call it off."""
        match = steps[-1].match
        if match.created.rated:
            await self._chart_rules.adopt()
        if _worn_out(match):
            return [*steps, referee.execute(match, ENGINE, c.Abort(), stamp())]
        return [*steps, await self._start(match)] if match.ready_to_start else steps

    async def _start(self, match: Match) -> Step:
        referee.require_waiting(match)
        births = await self._players.birth_dates(match.players)
        owned = [await self._collection(player) for player in match.players]
        any_grants = any(each.grants for each in owned)
        revoked = (await self._rulings.in_force()).revoked if any_grants else {}
        entrants = [
            Entrant(births.get(each.player), unrevoked(each.grants, revoked.get(each.player, 0)))
            for each in owned
        ]
        # Another node's clock may have stamped a grant later than ours reads now.
        moment = stamp(not_before=max(each.head.at for each in owned))
        return referee.execute(match, ENGINE, referee.start_command(match, entrants), moment)

    async def _collection(self, player: str | None) -> collection.Collection:
        entries = await self._ledger.read_all(player_stream(player)) if player else []
        return collection.replay(player or "", [stored.sealed for stored in entries])


def _worn_out(match: Match) -> bool:
    waits = match.status == "waiting" and bool(match.free_seats())
    return waits and match.created.rated and match.head.seq >= MAX_WAITING_ENTRIES_IF_RATED


def _check_bots(edition: Edition, seats: Sequence[Seat]) -> None:
    for seat in seats:
        if isinstance(seat, BotSeat) and seat.level not in edition.bots:
            raise Malformed(f"{edition.name} has no bot of `level` {seat.level!r}.")
