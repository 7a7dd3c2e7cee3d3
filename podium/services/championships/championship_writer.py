"""Stores a championship's entries, each in one commit with the matches that it lets begin."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from cachetools import LRUCache

from podium.domain.championships import commands as c
from podium.domain.championships import referee
from podium.domain.championships.matches import host_of, ready_seconds_of, seats_of
from podium.domain.championships.referee import Step
from podium.domain.championships.state import (
    Championship,
    championship_stream,
    decode_entry,
    replay,
)
from podium.domain.ledger.entry import ENGINE, NO_HASH, Sealed
from podium.domain.matches import commands as match_commands
from podium.domain.matches.referee import Step as MatchStep
from podium.domain.matches.seats import InviteSeat
from podium.domain.refusals import Malformed, NotFound
from podium.projections.projection import Connection
from podium.services.accounts.open_limits import OpenLimits
from podium.services.accounts.players import Players
from podium.services.championships import championship_plans as plans
from podium.services.championships.championship_names import check_championship_name, set_name
from podium.services.championships.championship_terms import (
    NewChampionship,
    most_seats,
    rehearse,
    settle_terms,
)
from podium.services.clock import new_id, now, stamp
from podium.services.lobby import block_store, join_codes
from podium.services.lobby.invitations import check_may_join
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.storage.damage import noticing_damage
from podium.services.storage.idempotency import IdempotencyKey
from podium.services.storage.ledger import LAST_SEQ, Ledger, Pending, Write
from podium.services.storage.writing import Guard, write_once

# A plan builds a player's command for the championship as it now stands, or raises a refusal.
Plan = Callable[[Championship, str], c.Command]

# A stream is read whole, so joining and leaving must not go on for ever. A tournament's referee
# has limits of its own.
MAX_WAITING_ENTRIES = 200
_REMEMBERED_ENTRIES = 50_000


class Written(NamedTuple):
    """A championship just after the entry at `position`."""

    championship: Championship
    position: int


class ChampionshipWriter:
    def __init__(
        self,
        ledger: Ledger,
        database: Database,
        players: Players,
        match_writer: MatchWriter,
        open_limits: OpenLimits,
    ) -> None:
        self._ledger = ledger
        self._database = database
        self._players = players
        self._match_writer = match_writer
        self._open_limits = open_limits
        self._remembered: LRUCache[str, Written] = LRUCache(_REMEMBERED_ENTRIES, _weight)

    async def read(
        self, championship_id: str, until: int = LAST_SEQ
    ) -> tuple[Written, list[Sealed]]:
        stored = await self._ledger.read_all(championship_stream(championship_id), until=until)
        if not stored:
            raise no_such_championship()
        entries = [each.sealed for each in stored]
        with noticing_damage(entries[0].stream):
            return Written(replay(entries), stored[-1].position), entries

    async def latest(self, championship_id: str) -> Written:
        """What is remembered is only a guess, which the ledger confirms and brings up to date."""
        written = self._remembered.get(championship_id)
        new = await self._ledger.since(written.championship.head) if written else None
        if written is None or new is None:
            written, _ = await self.read(championship_id)
        elif new:
            with noticing_damage(written.championship.head.stream):
                after = replay((each.sealed for each in new), written.championship)
            written = Written(after, new[-1].position)
        self._remembered[championship_id] = written
        return written

    async def current(self, championship_id: str) -> Championship:
        return (await self.latest(championship_id)).championship

    async def create(
        self,
        creator: str,
        request: NewChampionship,
        idempotency_key: IdempotencyKey | None,
        address: str | None = None,
    ) -> Written:
        async def label(connection: Connection, championship_id: str) -> None:
            if request.private:
                await join_codes.make_private(connection, championship_id)
            if request.name:
                await set_name(connection, championship_id, creator, request.name)

        async def attempt() -> Written:
            check_championship_name(request.name or None)
            command = c.Create(await settle_terms(self._match_writer, creator, request))
            step = referee.open_championship(new_id(), creator, command, stamp())
            opened = step.championship
            async with self._open_limits.paying_for_bots(address, most_seats(opened)):
                await rehearse(self._match_writer, opened)
                alongside = label if request.private or request.name else None
                return await self.store(None, step, idempotency_key, alongside)

        return await write_once(
            self._database,
            attempt,
            idempotency_key=idempotency_key,
            reply_at=self._at,
            guard=self._open_limits.room_for_championship(creator),
        )

    async def join(
        self,
        championship_id: str,
        player: str,
        idempotency_key: IdempotencyKey | None,
        ready: bool = False,
        code: str | None = None,
    ) -> Written:
        codes = await join_codes.codes_of(self._database, [championship_id])
        kept_apart = await block_store.kept_from(self._database, player)

        def plan(championship: Championship, player: str) -> c.Command:
            command = plans.join(championship, player, ready)
            check_may_join(championship.creator, kept_apart)
            if player != championship.creator and championship.invitation_of(player) is None:
                join_codes.check_code(codes.get(championship_id), code)
            return command

        guard = self._open_limits.room_for_championship(player)
        return await self.submit(championship_id, player, plan, idempotency_key, guard=guard)

    async def submit(
        self,
        championship_id: str,
        player: str,
        plan: Plan,
        idempotency_key: IdempotencyKey | None,
        *,
        guard: Guard | None = None,
    ) -> Written:
        async def attempt() -> Written:
            before = await self.current(championship_id)
            step = referee.execute(before, player, plan(before, player), stamp())
            return await self.store(before, step, idempotency_key)

        return await write_once(
            self._database, attempt, idempotency_key=idempotency_key, reply_at=self._at, guard=guard
        )

    async def store(
        self,
        before: Championship | None,
        step: Step,
        idempotency_key: IdempotencyKey | None = None,
        alongside: Callable[[Connection, str], Awaitable[None]] | None = None,
    ) -> Written:
        """Raises `Conflict` if the stream has moved on, and then no match has been made either.

        `alongside` is given the championship's id, and writes in the same transaction.
        """
        steps = [step, *await self.exits_of_the_gone(step.championship)]
        latest = steps[-1].championship
        too_long = latest.head.seq >= MAX_WAITING_ENTRIES and not latest.terms.is_tournament
        if latest.status == "waiting" and too_long:
            steps.append(referee.execute(latest, ENGINE, c.Abort(), stamp()))
        begun, matches = await self._begin_matches(steps[-1].championship)
        steps += begun
        writes = [self._match_writer.write_for(None, match_steps, None) for match_steps in matches]
        entries = [pending for write in writes for pending in write.entries]
        previous = before.head.hash if before else NO_HASH
        for each in steps:
            # An entry that cannot be read back would stop every projection.
            decode_entry(each.sealed.body)
            entries.append(Pending(each.sealed, previous))
            previous = each.sealed.hash
        due = {subject: at for write in writes for subject, at in write.due.items()}
        due[step.sealed.stream] = now()
        whole = Write(entries, due, idempotency_key)
        if alongside is None:
            positions = await self._ledger.append(whole)
        else:
            async with self._ledger.transaction() as transaction:
                await alongside(transaction.connection, latest.id)
                positions = await transaction.append(whole)
        return Written(steps[-1].championship, positions[-1])

    async def exits_of_the_gone(self, championship: Championship) -> list[Step]:
        people = sorted({championship.creator, *filter(None, championship.people())})
        steps = []
        for player in await self._players.gone(people):
            while not championship.over and (command := plans.way_out(championship, player)):
                steps.append(referee.execute(championship, player, command, stamp()))
                championship = steps[-1].championship
        return steps

    async def _begin_matches(
        self, championship: Championship
    ) -> tuple[list[Step], list[list[MatchStep]]]:
        steps, matches = [], []
        try:
            drafts = {n: await self._draft(championship, n) for n in championship.ready()}
        except Malformed as refusal:
            # The match passed its rehearsal, so an operator has since replaced its content.
            log.warning("championship.unplayable", id=championship.id, reason=refusal.detail)
            return [referee.execute(championship, ENGINE, c.Abort(), stamp())], []
        for fixture, match_steps in drafts.items():
            begin = c.Begin(fixture, match_steps[-1].match.id)
            steps.append(referee.execute(championship, ENGINE, begin, stamp()))
            championship = steps[-1].championship
            matches.append(match_steps)
        return steps, matches

    async def _draft(self, championship: Championship, fixture: int) -> list[MatchStep]:
        terms, field = championship.terms, championship.field(fixture)
        seats = seats_of(championship, field)
        options = terms.rounds[championship.meetings[fixture].round].options
        self._match_writer.require_rules_for(terms.game, options)
        joins = [
            (seat.player, match_commands.Join(number))
            for number, seat in enumerate(seats)
            if isinstance(seat, InviteSeat)
        ]
        wait = ready_seconds_of(championship, field)
        request = NewMatch(terms.game, seats, options, terms.rated, terms.clock, ready_seconds=wait)
        # A championship plays out its rounds even if their content has since been retired.
        host = host_of(championship, field)
        return await self._match_writer.draft(host, request, joins, even_retired=True)

    async def _at(self, championship_id: str, seq: int) -> Written:
        written, _ = await self.read(championship_id, until=seq)
        return written


def _weight(written: Written) -> int:
    return written.championship.head.seq + len(written.championship.players)


def no_such_championship() -> NotFound:
    return NotFound("There is no such championship.")
