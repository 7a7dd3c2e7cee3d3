"""A match and its entries as one audience may see them: for replies, lists and streams alike."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from podium.domain.matches.bot_accounts import bot_mark
from podium.domain.matches.game import Edition, Persona
from podium.domain.matches.match import Match, MatchEntry, visible_events
from podium.domain.matches.referee import TIMEOUTS_TO_RESIGN
from podium.domain.matches.seats import BotSeat, HistoricalSeat, InviteSeat, Seat
from podium.domain.replies.matches import (
    EntryView,
    MatchSummary,
    MatchView,
    SeatView,
    Timeouts,
    Update,
)
from podium.projections.match_list import Listing
from podium.services.matches.match_plans import decision_token
from podium.services.matches.match_store import Snapshot
from podium.services.matches.match_text import sentences
from podium.services.matches.uptime import deadline

Names = Mapping[str, str]


def people_in(seats: Sequence[Seat], players: Sequence[str | None]) -> Iterator[str]:
    """The players whose names a view shows."""
    for seat, player in zip(seats, players, strict=True):
        if player:
            yield player
        elif isinstance(seat, InviteSeat):
            yield seat.player


def match_view(
    snapshot: Snapshot, seat: int | None, names: Names, resumed_at: str = ""
) -> MatchView:
    match = snapshot.match
    created, game, head = match.created, match.edition.game, match.head
    acting = seat is not None and seat in match.decisions
    return MatchView(
        id=match.id,
        game=created.game,
        rules=created.rules,
        options=created.options,
        content=created.content,
        status=match.status,
        rated=created.rated,
        clock=created.clock,
        creator=match.creator,
        created_at=match.created_at,
        finished_at=head.at if match.over else None,
        seats=[_seat_in(match, number, names) for number in range(len(match.players))],
        result=match.result,
        seq=head.seq,
        hash=head.hash,
        position=snapshot.position,
        seed_commitment=created.seed_commitment,
        you=seat,
        to_act=list(match.decisions),
        resigned=sorted(match.resigned),
        decision=decision_token(match, seat),
        deadline=_deadline(match, seat, resumed_at) if created.clock or match.deal else None,
        ready_seconds=created.ready_seconds,
        to_stir=list(match.to_stir) if match.deal else UNSET,
        timeouts=_timeouts(match),
        state=game.view(match.state, seat) if match.setup else None,
        legal_actions=game.legal_actions(match.state, seat) if acting and seat is not None else (),
    )


def _timeouts(match: Match) -> list[Timeouts] | UnsetType:
    if not any(match.timeouts_in_a_row):
        return UNSET
    return [Timeouts(count, TIMEOUTS_TO_RESIGN - count) for count in match.timeouts_in_a_row]


def match_summary(
    listing: Listing, names: Names, personas: Mapping[int, Persona | None]
) -> MatchSummary:
    created = listing.created
    seats = [
        _seat_view(number, seat, listing.players[number], names, personas.get(number))
        for number, seat in enumerate(created.seats)
    ]
    return MatchSummary(
        id=listing.id,
        game=created.game,
        rules=created.rules,
        options=created.options,
        content=created.content,
        status=listing.status,
        rated=created.rated,
        clock=created.clock,
        creator=listing.creator,
        created_at=listing.created_at,
        finished_at=listing.finished_at,
        seats=seats,
        result=listing.result,
        ready_seconds=created.ready_seconds,
    )


def entry_view(
    match: Match, entry: MatchEntry, entry_hash: str, seat: int | None, viewer: str | None
) -> EntryView:
    """`match` is the match as it stands now."""
    entropy = entry.command.entropy if match.over or entry.actor == viewer else None
    events = _events(match.edition, entry, seat, whole=match.over)
    return EntryView(entry.seq, entry.at, entry.actor, events, entry_hash, entropy or UNSET)


def with_text(match: Match, entries: Sequence[EntryView], names: Names) -> list[EntryView]:
    seats = [_seat_in(match, number, names) for number in range(len(match.players))]
    return [replace(entry, text=sentences(match, seats, entry.events)) for entry in entries]


def update(snapshot: Snapshot, view: MatchView, whole: bool, text: bool = False) -> Update:
    events = _events(snapshot.match.edition, snapshot.entry, view.you, whole)
    told = sentences(snapshot.match, view.seats, events) if text else UNSET
    return Update(snapshot.seq, events, view, told)


def _events(edition: Edition, entry: MatchEntry, seat: int | None, whole: bool) -> Sequence[object]:
    return entry.events if whole else visible_events(edition, entry.events, seat)


def _deadline(match: Match, seat: int | None, resumed_at: str) -> str | None:
    if match.deal:
        return match.deal.until
    seats = [seat] if seat is not None and seat in match.decisions else match.decisions
    return min(filter(None, (deadline(match, each, resumed_at) for each in seats)), default=None)


def _seat_in(match: Match, number: int, names: Names) -> SeatView:
    seat = match.lineup.seats[number]
    drawn = isinstance(seat, HistoricalSeat) and match.setup is not None
    persona = match.edition.persona(match.state, number) if drawn else None
    return _seat_view(number, seat, match.players[number], names, persona)


def _seat_view(
    number: int, seat: Seat, player: str | None, names: Names, persona: Persona | None
) -> SeatView:
    if player:
        return SeatView(number, "player", player, names.get(player), bot=bot_mark(player))
    match seat:
        case InviteSeat(invitee):
            return SeatView(number, "invite", invitee, names.get(invitee), bot=bot_mark(invitee))
        case BotSeat(level):
            return SeatView(number, "bot", name=f"{level.capitalize()} bot", level=level)
        case HistoricalSeat() if persona:
            return SeatView(number, "historical", name=persona.name, driver=persona.id)
        case HistoricalSeat(driver):
            return SeatView(number, "historical", driver=driver or UNSET)
    return SeatView(number, "open")
