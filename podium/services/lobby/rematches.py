"""Playing again: however many of a match's players ask, they land in one new match."""

from contextlib import suppress

from podium.domain.matches.match import Match
from podium.domain.matches.seats import InviteSeat, MySeat, OpenSeat, Seat, is_automatic
from podium.domain.refusals import Forbidden, NotNow, Refusal
from podium.services.matches import match_plans as plans
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.matches.match_writer import Guard, MatchWriter, NewMatch
from podium.services.refusals import overloaded
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import IdempotencyKey
from podium.services.storage.ledger import Conflict, Ledger

_MAX_RACES_LOST = 10


class Rematches:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        match_store: MatchStore,
        match_reader: MatchReader,
        match_writer: MatchWriter,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._match_store = match_store
        self._match_reader = match_reader
        self._match_writer = match_writer

    async def ask(
        self,
        match_id: str,
        player: str,
        entropy: str | None,
        idempotency_key: IdempotencyKey | None,
        guard: Guard,
    ) -> Snapshot:
        """Offers a rematch, or accepts the one on offer."""
        played = (await self._match_store.current(match_id)).match
        if played.seat_of(player) is None:
            raise Forbidden("not_your_seat", "Only a match's own players can ask for a rematch.")
        if not played.over:
            raise NotNow("match_not_over", "Ask for a rematch once the match is over.")
        guard = _only_once(guard)
        for _ in range(_MAX_RACES_LOST):
            offered = await self._offered(match_id)
            if first := await self._match_writer.first_reply(idempotency_key):
                return first
            with suppress(Conflict):
                if offered is None or not _stands(offered.match):
                    return await self._offer(
                        played, offered, player, entropy, idempotency_key, guard
                    )
                if offered.match.seat_of(player) is not None:
                    return await self._kept_as_reply(offered, idempotency_key)
                return await self._accept(offered, player, entropy, idempotency_key, guard)
        raise overloaded()

    async def _offered(self, match_id: str) -> Snapshot | None:
        query = "select rematch from rematches where match = $1"
        rematch = await self._database.value(query, match_id)
        return await self._match_store.current(rematch) if rematch else None

    async def _offer(
        self,
        played: Match,
        replaced: Snapshot | None,
        player: str,
        entropy: str | None,
        idempotency_key: IdempotencyKey | None,
        guard: Guard,
    ) -> Snapshot:
        created = played.created
        await guard()
        seats = await self._seats(played, player)
        request = NewMatch(
            created.game, seats, created.options, created.rated, created.clock, entropy
        )
        steps = await self._match_writer.draft(player, request)
        async with self._ledger.transaction() as transaction:
            if not await transaction.connection.fetchval(
                "insert into rematches values ($1, $2) on conflict (match)"
                " do update set rematch = $2 where rematches.rematch = $3 returning true",
                *(played.id, steps[-1].match.id, replaced.match.id if replaced else None),
            ):
                raise Conflict
            positions = await transaction.append(
                self._match_writer.write_for(None, steps, idempotency_key)
            )
        return Snapshot(steps[-1].match, steps[-1].entry, positions[-1])

    async def _seats(self, played: Match, asker: str) -> tuple[Seat, ...]:
        """The seat of someone who has erased their account is open to anyone."""
        names = await self._match_reader.names_in(played)

        def again(number: int, seat: Seat) -> Seat:
            person = played.players[number] or played.invitee(number)
            if is_automatic(seat):
                return seat
            if person == asker:
                return MySeat()
            return InviteSeat(person) if person and person in names else OpenSeat()

        return tuple(again(number, seat) for number, seat in enumerate(played.lineup.seats))

    async def _accept(
        self,
        offered: Snapshot,
        player: str,
        entropy: str | None,
        idempotency_key: IdempotencyKey | None,
        guard: Guard,
    ) -> Snapshot:
        try:
            return await self._match_writer.submit(
                offered.match.id,
                player,
                lambda now: plans.join(now, player, entropy),
                idempotency_key,
                guard,
            )
        except Refusal as refusal:
            if refusal.code in ("already_seated", "match_over"):
                raise Conflict from refusal
            raise

    async def _kept_as_reply(
        self, snapshot: Snapshot, idempotency_key: IdempotencyKey | None
    ) -> Snapshot:
        """Without this, a repeat that came after a decline would make a new offer."""
        if idempotency_key:
            await self._database.fetch(
                "insert into idempotency (player, key, request_hash, stream, seq)"
                " values ($1, $2, $3, $4, $5) on conflict do nothing",
                *(
                    idempotency_key.player,
                    idempotency_key.key,
                    idempotency_key.request_hash,
                    snapshot.entry.stream,
                    snapshot.seq,
                ),
            )
        return await self._match_writer.first_reply(idempotency_key) or snapshot


def _stands(offer: Match) -> bool:
    """Once its maker has left, a stranger can have their seat."""
    return not offer.over and offer.seat_of(offer.creator) is not None


def _only_once(guard: Guard) -> Guard:
    """A second call, after a lost race, would wait for the turn that the first one holds."""
    pending = [guard]

    async def check() -> None:
        if pending:
            await pending.pop()()

    return check
