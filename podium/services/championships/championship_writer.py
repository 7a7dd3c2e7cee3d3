"""Stores a championship's entries, each in one commit with the matches that it lets begin."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from podium.domain.championships import commands as c
from podium.domain.championships import referee
from podium.domain.championships.matches import host_of, seats_of
from podium.domain.championships.referee import Ruling
from podium.domain.championships.state import (
    Championship,
    championship_stream,
    decode_entry,
    replay,
)
from podium.domain.ledger.entry import ENGINE, NO_HASH, Sealed, stream_id
from podium.domain.matches import commands as match_commands
from podium.domain.matches.referee import Step
from podium.domain.matches.seats import InviteSeat
from podium.domain.refusals import Malformed, NotFound, Refusal
from podium.services.accounts.players import Players
from podium.services.championships import championship_plans as plans
from podium.services.championships.championship_terms import NewChampionship, rehearse, settle_terms
from podium.services.clock import new_id, now, stamp
from podium.services.matches.match_writer import Guard, MatchWriter, NewMatch
from podium.services.refusals import overloaded
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log
from podium.services.storage.idempotency import IdempotencyKey, first_use
from podium.services.storage.ledger import LAST_SEQ, Conflict, Ledger, Pending, Write

# Builds a player's command for the championship as it now stands, or raises a refusal.
Plan = Callable[[Championship, str], c.Command]

_MAX_RACES_LOST = 50
# Each command replays the stream, so joining and leaving must not go on for ever.
MAX_WAITING_ENTRIES = 200


class Written(NamedTuple):
    """A championship just after the entry at `position`."""

    championship: Championship
    position: int


class ChampionshipWriter:
    def __init__(
        self, ledger: Ledger, database: Database, players: Players, match_writer: MatchWriter
    ) -> None:
        self._ledger = ledger
        self._database = database
        self._players = players
        self._match_writer = match_writer

    async def read(
        self, championship_id: str, until: int = LAST_SEQ
    ) -> tuple[Written, list[Sealed]]:
        stored = await self._ledger.read_all(championship_stream(championship_id), until=until)
        if not stored:
            raise no_such_championship()
        entries = [each.sealed for each in stored]
        return Written(replay(entries), stored[-1].position), entries

    async def current(self, championship_id: str) -> Championship:
        written, _ = await self.read(championship_id)
        return written.championship

    async def create(
        self,
        creator: str,
        request: NewChampionship,
        idempotency_key: IdempotencyKey | None,
        guard: Guard,
    ) -> Written:
        async def attempt() -> Written:
            command = c.Create(await settle_terms(self._match_writer, creator, request))
            ruling = referee.open_championship(new_id(), creator, command, stamp())
            await rehearse(self._match_writer, ruling.championship)
            return await self.store(None, ruling, idempotency_key)

        return await self._until_stored(attempt, idempotency_key, guard)

    async def submit(
        self,
        championship_id: str,
        player: str,
        plan: Plan,
        idempotency_key: IdempotencyKey | None,
        guard: Guard | None,
    ) -> Written:
        async def attempt() -> Written:
            before = await self.current(championship_id)
            ruling = referee.execute(before, player, plan(before, player), stamp())
            return await self.store(before, ruling, idempotency_key)

        return await self._until_stored(attempt, idempotency_key, guard)

    async def store(
        self,
        before: Championship | None,
        ruling: Ruling,
        idempotency_key: IdempotencyKey | None = None,
    ) -> Written:
        """Raises `Conflict` if the stream has moved on, and then no match has been made either."""
        rulings = [ruling, *await self.exits_of_the_erased(ruling.championship)]
        latest = rulings[-1].championship
        if latest.status == "waiting" and latest.head.seq >= MAX_WAITING_ENTRIES:
            rulings.append(referee.execute(latest, ENGINE, c.Abort(), stamp()))
        begun, matches = await self._begin_matches(rulings[-1].championship)
        rulings += begun
        writes = [self._match_writer.write_for(None, steps, None) for steps in matches]
        entries = [pending for write in writes for pending in write.entries]
        previous = before.head.hash if before else NO_HASH
        for each in rulings:
            # An entry that cannot be read back would stop every projection.
            decode_entry(each.sealed.body)
            entries.append(Pending(each.sealed, previous))
            previous = each.sealed.hash
        due = {subject: at for write in writes for subject, at in write.due.items()}
        due[ruling.sealed.stream] = now()
        positions = await self._ledger.append(Write(entries, due, idempotency_key))
        return Written(rulings[-1].championship, positions[-1])

    async def exits_of_the_erased(self, championship: Championship) -> list[Ruling]:
        people = sorted({championship.creator, *filter(None, championship.people())})
        names = await self._players.names(people)
        rulings = []
        for player in (player for player in people if player not in names):
            while not championship.over and (command := plans.way_out(championship, player)):
                rulings.append(referee.execute(championship, player, command, stamp()))
                championship = rulings[-1].championship
        return rulings

    async def _begin_matches(
        self, championship: Championship
    ) -> tuple[list[Ruling], list[list[Step]]]:
        rulings, matches = [], []
        try:
            drafts = {n: await self._draft(championship, n) for n in championship.ready()}
        except Malformed as refusal:
            # It passed its rehearsal, so an operator has since replaced content that it needs.
            log.warning("championship.unplayable", id=championship.id, reason=refusal.detail)
            return [referee.execute(championship, ENGINE, c.Abort(), stamp())], []
        for fixture, steps in drafts.items():
            begin = c.Begin(fixture, steps[-1].match.id)
            rulings.append(referee.execute(championship, ENGINE, begin, stamp()))
            championship = rulings[-1].championship
            matches.append(steps)
        return rulings, matches

    async def _draft(self, championship: Championship, fixture: int) -> list[Step]:
        terms, field = championship.terms, championship.field(fixture)
        seats = seats_of(championship, field)
        options = terms.rounds[championship.meetings[fixture].round].options
        self._match_writer.require_rules_for(terms.game, options)
        joins = [
            (seat.player, match_commands.Join(number))
            for number, seat in enumerate(seats)
            if isinstance(seat, InviteSeat)
        ]
        request = NewMatch(terms.game, seats, options, terms.rated, terms.clock)
        return await self._match_writer.draft(host_of(championship, field), request, joins)

    async def _until_stored(
        self,
        attempt: Callable[[], Awaitable[Written]],
        idempotency_key: IdempotencyKey | None,
        guard: Guard | None,
    ) -> Written:
        try:
            if guard:
                await guard()
            for _ in range(_MAX_RACES_LOST):
                if first := await self._first_reply(idempotency_key):
                    return first
                with suppress(Conflict):
                    return await attempt()
            raise overloaded()
        except Refusal:
            if first := await self._first_reply(idempotency_key):
                return first
            raise

    async def _first_reply(self, idempotency_key: IdempotencyKey | None) -> Written | None:
        if idempotency_key is None:
            return None
        async with self._database.connection() as connection:
            first = await first_use(connection, idempotency_key)
        return (await self.read(stream_id(first["stream"]), first["seq"]))[0] if first else None


def no_such_championship() -> NotFound:
    return NotFound("There is no such championship.")
