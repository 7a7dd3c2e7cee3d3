"""Playing again: however many of a match's players ask, they land in one new match."""

from podium.domain.matches.match import Match
from podium.domain.matches.seats import InviteSeat, MySeat, OpenSeat, Seat, is_automatic
from podium.domain.records import Record
from podium.domain.refusals import Forbidden, NotNow, Refusal
from podium.services.accounts.open_limits import OpenLimits
from podium.services.lobby import join_codes
from podium.services.matches.match_reader import MatchReader
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.services.runtime.database import Database
from podium.services.storage.idempotency import EntryAddress, IdempotencyKey, claim_key
from podium.services.storage.ledger import Conflict, Ledger
from podium.services.storage.writing import write_once


class NewRematch(Record, frozen=True):
    """A player's wish for one. A `signature` is of a `join` to the match on offer."""

    entropy: str | None = None
    ready_seconds: int | None = None
    ready: bool = False
    signature: str | None = None
    rotate: bool = False


class Rematches:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        match_store: MatchStore,
        match_reader: MatchReader,
        match_writer: MatchWriter,
        open_limits: OpenLimits,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._match_store = match_store
        self._match_reader = match_reader
        self._match_writer = match_writer
        self._open_limits = open_limits

    async def ask(
        self,
        match_id: str,
        player: str,
        asked: NewRematch,
        idempotency_key: IdempotencyKey | None,
        address: str | None = None,
    ) -> Snapshot:
        """Offers a rematch, or accepts the one on offer, whatever its order of seats."""
        played = (await self._match_store.current(match_id)).match
        if played.seat_of(player) is None:
            raise Forbidden("not_your_seat", "Only a match's own players can ask for a rematch.")
        if not played.over:
            raise NotNow("match_not_over", "Ask for a rematch once the match is over.")

        async def attempt() -> Snapshot:
            offered = await self._offered(match_id)
            if offered is None or not _stands(offered.match):
                if asked.signature:
                    raise NotNow("stale_decision", "The offer that you signed for has lapsed.")
                async with (
                    self._open_limits.room_for_match(player),
                    self._open_limits.paying_for_bots(address, [played.lineup.seats]),
                ):
                    return await self._offer(played, offered, player, asked, idempotency_key)
            if offered.match.seat_of(player) is None:
                return await self._accept(offered, player, asked, idempotency_key)
            # A player who is seated already needs no room, which is why there is no `guard`.
            return await self._kept_as_reply(offered, idempotency_key)

        return await write_once(
            self._database, attempt, idempotency_key=idempotency_key, reply_at=self._match_store.at
        )

    async def on_offer(self, match_id: str) -> Snapshot | None:
        played = await self._match_store.current(match_id)
        offered = await self._offered(played.match.id)
        return offered if offered and _stands(offered.match) else None

    async def _offered(self, match_id: str) -> Snapshot | None:
        query = "select rematch from rematches where match = $1"
        rematch = await self._database.value(query, match_id)
        return await self._match_store.current(rematch) if rematch else None

    async def _offer(
        self,
        played: Match,
        replaced: Snapshot | None,
        player: str,
        asked: NewRematch,
        idempotency_key: IdempotencyKey | None,
    ) -> Snapshot:
        created = played.created
        seats = await self._seats(played, player)
        if asked.rotate:
            seats = (*seats[1:], seats[0])
        await self._match_writer.invitations.check(player, seats)
        private = await join_codes.codes_of(self._database, [played.id])
        request = NewMatch(
            game=created.game,
            seats=seats,
            options=created.options,
            rated=created.rated,
            clock=created.clock,
            entropy=asked.entropy,
            ready_seconds=asked.ready_seconds,
        )
        steps = await self._match_writer.draft(player, request)
        async with self._ledger.transaction() as transaction:
            if not await transaction.connection.fetchval(
                "insert into rematches values ($1, $2) on conflict (match)"
                " do update set rematch = $2 where rematches.rematch = $3 returning true",
                played.id,
                steps[-1].match.id,
                replaced.match.id if replaced else None,
            ):
                raise Conflict
            if private:
                await join_codes.make_private(transaction.connection, steps[-1].match.id)
            positions = await transaction.append(
                self._match_writer.write_for(None, steps, idempotency_key)
            )
        return Snapshot(steps[-1].match, steps[-1].entry, positions[-1])

    async def _seats(self, played: Match, asker: str) -> tuple[Seat, ...]:
        """The seat of someone who has erased their account becomes an open one."""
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
        asked: NewRematch,
        idempotency_key: IdempotencyKey | None,
    ) -> Snapshot:
        try:
            return await self._match_writer.join(
                offered.match.id,
                player,
                asked.entropy,
                idempotency_key,
                ready=asked.ready or asked.ready_seconds is not None,
                signature=asked.signature,
            )
        except Refusal as refusal:
            if refusal.code in ("already_seated", "match_over"):
                raise Conflict from refusal
            raise

    async def _kept_as_reply(
        self, snapshot: Snapshot, idempotency_key: IdempotencyKey | None
    ) -> Snapshot:
        """Without this, a repeat that came after a decline would make a new offer."""
        entry = EntryAddress(snapshot.entry.stream, snapshot.seq)
        if idempotency_key and not await claim_key(self._database, idempotency_key, entry):
            raise Conflict
        return snapshot


def _stands(offer: Match) -> bool:
    """An offer lapses once its maker has left, as a stranger could then take their seat."""
    return not offer.over and offer.seat_of(offer.creator) is not None
