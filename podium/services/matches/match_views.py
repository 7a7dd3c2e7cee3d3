"""A match and its entries as one audience may see them: for replies, lists and streams alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from podium.domain.matches.bot_accounts import BotMark, bot_mark
from podium.domain.matches.commands import Clock, Result, Status
from podium.domain.matches.game import Edition, Persona
from podium.domain.matches.match import Match, MatchEntry, visible_events
from podium.domain.matches.seats import BotLevel, BotSeat, HistoricalSeat, InviteSeat, Seat
from podium.domain.records import Record
from podium.domain.shapes import GameAction, GameEvent, GameOptions, GameView, Instant
from podium.projections.match_list import Listing
from podium.services.matches.match_plans import decision_token
from podium.services.matches.match_store import Snapshot
from podium.services.matches.match_text import sentences
from podium.services.matches.uptime import deadline

Names = Mapping[str, str]
Text = Annotated[
    list[str | None],
    Meta(description="With `text=true`: the sentence for each of `events`, or null if it is dull."),
]
Private = (
    Annotated[bool, Meta(description="There, and true, while a private match waits.")] | UnsetType
)


class SeatView(Record, frozen=True):
    """`player` is who sits there, or is invited to. An erased player's `name` is null."""

    seat: int
    type: Literal["player", "open", "invite", "bot", "historical"]
    player: str | None = None
    name: str | None = None
    level: BotLevel | UnsetType = UNSET
    driver: str | UnsetType = UNSET
    bot: BotMark = UNSET


class MatchSummary(Record, frozen=True, kw_only=True):
    """A match in a list."""

    id: str
    game: str
    rules: Annotated[
        int, Meta(description="The version of the game's rules that the match is played by.")
    ]
    options: GameOptions
    content: Annotated[
        dict[str, str],
        Meta(description="The digest of each document that the match uses, by kind."),
    ]
    status: Status
    rated: bool
    clock: Clock | None
    creator: Annotated[str, Meta(description="A player's id.")]
    created_at: Instant
    finished_at: Instant | None
    seats: list[SeatView]
    result: Annotated[Result | None, Meta(description="Null until the match is finished.")]
    void: Annotated[
        bool | UnsetType,
        Meta(description="True in reads and lists once a ruling has voided it, and else absent."),
    ] = UNSET
    private: Private = UNSET


class MatchView(MatchSummary, frozen=True, kw_only=True):
    """A match after entry `seq`, as the caller may see it.

    `deadline` is the caller's if they are to act, else the soonest. `connected` lists the seats
    with a stream open; it is given only by a read of the present, and only if there are any.
    `join_code` is given to the creator of a private match while it waits. A match's own stream has
    neither that nor `private`.
    """

    seq: Annotated[int, Meta(description="The number of the last entry, from 1.")]
    hash: Annotated[
        str,
        Meta(description="Of the last entry. With `seq`, a receipt that an export must honour."),
    ]
    position: Annotated[
        int,
        Meta(description="Pass it to a read as `min_position` to be sure of seeing this entry."),
    ]
    seed_commitment: Annotated[
        str, Meta(description="The SHA-256 of the seed, which the match reveals at its end.")
    ]
    you: Annotated[int | None, Meta(description="Your seat, or null.")]
    to_act: Annotated[list[int], Meta(description="The seats that have yet to choose.")]
    resigned: Annotated[list[int], Meta(description="The seats that have left.")]
    decision: Annotated[
        str | None, Meta(description="Names the choice now open to you. Send it with your action.")
    ]
    deadline: Instant | None
    state: Annotated[
        GameView, Meta(description="The game as your seat may see it. Null before the start.")
    ]
    legal_actions: Annotated[
        Sequence[GameAction],
        Meta(description="Empty unless you are to act. Each can be posted as it is."),
    ]
    connected: list[int] | UnsetType = UNSET
    join_code: str | UnsetType = UNSET


class EntryView(Record, frozen=True):
    """One entry. `entropy` is shown to its sender, and to all once the match is over."""

    seq: int
    at: Instant
    actor: Annotated[str, Meta(description="A player's id, or `engine`.")]
    events: Sequence[GameEvent]
    hash: str
    entropy: str | UnsetType = UNSET
    text: Text | UnsetType = UNSET


class Update(Record, frozen=True):
    """A message of a match's stream: one entry's events, and the match after them."""

    seq: int
    events: Sequence[GameEvent]
    match: MatchView
    text: Text | UnsetType = UNSET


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
        deadline=_deadline(match, seat, resumed_at) if created.clock else None,
        state=game.view(match.state, seat) if match.setup else None,
        legal_actions=game.legal_actions(match.state, seat) if acting and seat is not None else (),
    )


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
