"""The state of a match, and how entries move it on. `referee` decides what is allowed."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from podium.domain.ledger.entry import ENGINE, Entry, Head, match_stream, stream_id
from podium.domain.ledger.instants import later
from podium.domain.matches import commands as c
from podium.domain.matches.chance import NO_MIX, Chance, stir
from podium.domain.matches.game import HISTORICAL, Edition, Lineup, Setup, Turn
from podium.domain.matches.seats import BotSeat, InviteSeat, is_automatic
from podium.domain.records import Record
from podium.domain.signing import jws

T = TypeVar("T")

MatchEntry = Entry[Any, Any]


class Decision(Record, frozen=True):
    """The entry that gave a seat the choice now open to it."""

    seq: int
    at: str


class Deal(Record, frozen=True):
    """Every seat is taken, and the start waits until an instant for these seats' entropy."""

    until: str
    to_stir: tuple[int, ...]


class Match(Record, frozen=True):
    edition: Edition
    created: c.MatchCreated
    lineup: Lineup[Any]
    seed: bytes
    head: Head
    creator: str
    created_at: str
    players: tuple[str | None, ...]
    timeouts_in_a_row: tuple[int, ...]
    status: c.Status = "waiting"
    mix: bytes = NO_MIX
    setup: Setup[Any, Any] | None = None
    state: Any = None
    decisions: Mapping[int, Decision] = {}
    resigned: frozenset[int] = frozenset()
    have_acted: frozenset[int] = frozenset()
    result: c.Result | None = None
    # The players who asked for a fair deal, and that deal while the match waits for it.
    ready: frozenset[str] = frozenset()
    deal: Deal | None = None
    # The seated players who have promised to sign every command.
    sign_all: frozenset[str] = frozenset()
    last_entry_by: Mapping[str, int] = {}

    @property
    def id(self) -> str:
        return stream_id(self.head.stream)

    @property
    def over(self) -> bool:
        return self.status in ("finished", "aborted")

    @property
    def ready_to_start(self) -> bool:
        return self.status == "waiting" and not self.free_seats() and not self.to_stir

    @property
    def to_stir(self) -> tuple[int, ...]:
        return self.deal.to_stir if self.deal else ()

    @property
    def unattended(self) -> bool:
        """Only bots play on, because no person has a seat or all of them have resigned."""
        people = {seat for seat, player in enumerate(self.players) if player}
        return self.status == "playing" and people <= self.resigned

    def free_seats(self) -> list[int]:
        return [
            number
            for number, seat in enumerate(self.lineup.seats)
            if self.players[number] is None and not is_automatic(seat)
        ]

    def seat_of(self, player: str | None) -> int | None:
        return self.players.index(player) if player and player in self.players else None

    def invitee(self, seat: int) -> str | None:
        kept = self.lineup.seats[seat]
        return kept.player if isinstance(kept, InviteSeat) else None

    def invitation_of(self, player: str) -> int | None:
        return next((seat for seat in self.free_seats() if self.invitee(seat) == player), None)

    def bot_level(self, seat: int) -> str | None:
        """The key of the edition's bot that acts for a seat; None for a person's."""
        taken = self.lineup.seats[seat]
        if isinstance(taken, BotSeat):
            return taken.level
        return HISTORICAL if is_automatic(taken) else None

    def deadline(self, seat: int) -> str | None:
        clock, decision = self.created.clock, self.decisions.get(seat)
        if clock is None or decision is None or self.players[seat] is None:
            return None
        return later(decision.at, clock.seconds_per_decision)

    def turn(self, seat: int, luck: Chance) -> Turn[Any, Any, Any, Any]:
        assert self.setup is not None
        game, state = self.edition.game, self.state
        view = game.view(state, seat)
        return Turn(self.setup, seat, view, lambda: game.legal_actions(state, seat), luck)


def unopened(
    match_id: str,
    edition: Edition,
    created: c.MatchCreated,
    content: Mapping[str, Any],
    seed: bytes,
) -> Match:
    """A match before its first entry."""
    options = msgspec.convert(created.options, edition.schemas.options)
    return Match(
        edition=edition,
        created=created,
        lineup=Lineup(options, content, created.seats),
        seed=seed,
        head=Head(match_stream(match_id)),
        creator="",
        created_at="",
        players=(None,) * len(created.seats),
        timeouts_in_a_row=(0,) * len(created.seats),
    )


@cache
def entry_decoder(edition: Edition) -> msgspec.json.Decoder[MatchEntry]:
    generic: Any = Entry
    schemas = edition.schemas
    return msgspec.json.Decoder(
        generic[c.command_union(schemas.action), c.MatchEvent | schemas.event]
    )


def apply(match: Match, entry: MatchEntry, entry_hash: str) -> Match:
    """The match after a stored entry. No rule is consulted and no die is rolled."""
    return advance(evolve(match, entry.events), entry, entry_hash)


def evolve(match: Match, events: Sequence[Any]) -> Match:
    state, evolve_game = match.state, match.edition.game.evolve
    for event in events:
        if type(event) in c.MATCH_EVENT_TYPES:
            match = _evolve_table(replace(match, state=state), event)
            state = match.state
        else:
            state = evolve_game(state, event)
    return replace(match, state=state)


def _evolve_table(match: Match, event: c.MatchEvent) -> Match:
    match event:
        case c.SeatTaken(seat, player):
            return replace(match, players=_with(match.players, seat, player))
        case c.SeatFreed(seat):
            gone = {match.players[seat]}
            return replace(
                match,
                players=_with(match.players, seat, None),
                ready=match.ready - gone,
                sign_all=match.sign_all - gone,
            )
        case c.MatchStarted(facts):
            setup = setup_with(match, facts)
            state = match.edition.game.initial(setup)
            return replace(match, status="playing", setup=setup, state=state, deal=None)
        case c.SeatResigned(seat):
            return replace(match, resigned=match.resigned | {seat})
        case c.TimedOut(seat):
            counts = match.timeouts_in_a_row
            return replace(match, timeouts_in_a_row=_with(counts, seat, counts[seat] + 1))
        case c.MatchEnded(status, result):
            return replace(match, status=status, result=result, deal=None)
    return match


def setup_with(match: Match, facts: object) -> Setup[Any, Any]:
    lineup = match.lineup
    typed = msgspec.convert(facts, match.edition.schemas.facts)
    return Setup(lineup.options, lineup.content, lineup.seats, typed)


def advance(evolved: Match, entry: MatchEntry, entry_hash: str) -> Match:
    """The match takes in the rest of an entry, whose events `evolved` has already seen."""
    command = entry.command
    counts = evolved.timeouts_in_a_row
    if isinstance(command, c.Act):
        if counts[command.seat]:
            counts = _with(counts, command.seat, 0)
        if command.seat not in evolved.have_acted:
            evolved = replace(evolved, have_acted=evolved.have_acted | {command.seat})
    if entry.seq == 1:
        evolved = replace(evolved, creator=entry.actor, created_at=entry.at)
    if evolved.status == "waiting" and evolved.created.ready_seconds:
        evolved = _towards_a_deal(evolved, entry, evolved.created.ready_seconds)
    if command.signature and _promises_to_sign(evolved, entry):
        evolved = replace(evolved, sign_all=evolved.sign_all | {entry.actor})
    last = evolved.last_entry_by
    return replace(
        evolved,
        last_entry_by=last if entry.actor == ENGINE else {**last, entry.actor: entry.seq},
        head=Head(entry.stream, entry.seq, entry_hash, entry.at),
        mix=stir(evolved.mix, command.entropy),
        decisions=_open_decisions(evolved, entry),
        timeouts_in_a_row=counts,
    )


def _towards_a_deal(match: Match, entry: MatchEntry, seconds: int) -> Match:
    if deal := match.deal:
        others = tuple(seat for seat in deal.to_stir if match.players[seat] != entry.actor)
        return replace(match, deal=Deal(deal.until, others))
    if isinstance(entry.command, c.Join) and entry.command.ready:
        match = replace(match, ready=match.ready | {entry.actor})
    people = {seat: player for seat, player in enumerate(match.players) if player}
    if match.free_seats() or not set(people.values()) <= match.ready | {match.creator}:
        return match
    return replace(match, deal=Deal(later(entry.at, seconds), tuple(people)))


def _promises_to_sign(match: Match, entry: MatchEntry) -> bool:
    can_promise = entry.actor in match.players and entry.actor not in match.sign_all
    return can_promise and jws.parse(entry.command.signature).claim.sign_all


def _open_decisions(match: Match, entry: MatchEntry) -> dict[int, Decision]:
    """A seat keeps its decision while others choose, and gets a new one once it has acted."""
    if match.status != "playing":
        return {}
    acted = entry.command.seat if isinstance(entry.command, c.Act | c.Timeout) else None
    new = Decision(entry.seq, entry.at)
    return {
        seat: new if seat == acted else match.decisions.get(seat, new)
        for seat in match.edition.game.to_act(match.state)
    }


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def visible_events(edition: Edition, events: Sequence[Any], seat: int | None) -> list[Any]:
    """An entry's events as a seat, or a spectator, may see them while the match runs."""
    redact = edition.game.redact
    seen = (
        event if type(event) in c.MATCH_EVENT_TYPES else redact(event, seat) for event in events
    )
    return [event for event in seen if event is not None]
