"""A match and its entries, as one audience may see them."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from podium.domain.matches.bot_accounts import BotMark
from podium.domain.matches.commands import Clock, ReadySeconds, Result, Status
from podium.domain.matches.game import ExplainedAction
from podium.domain.matches.seats import BotLevel
from podium.domain.records import Record
from podium.domain.shapes import GameAction, GameEvent, GameOptions, GameView, Instant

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
        Meta(description="True once a ruling has voided it, and else absent."),
    ] = UNSET
    private: Private = UNSET
    ready_seconds: ReadySeconds | UnsetType = UNSET


class Timeouts(Record, frozen=True):
    """How often a seat's clock has run out since it last acted. At 0 `left`, that put it out."""

    in_a_row: int
    left: Annotated[int, Meta(description="So many more in a row put the seat out of the match.")]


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
    timeouts: Annotated[
        list[Timeouts] | UnsetType,
        Meta(description="By seat. Absent while no seat has a time-out against it."),
    ] = UNSET
    state: Annotated[
        GameView, Meta(description="The game as your seat may see it. Null before the start.")
    ]
    legal_actions: Annotated[
        Sequence[GameAction],
        Meta(description="Empty unless you are to act. Each can be posted as it is."),
    ]
    connected: list[int] | UnsetType = UNSET
    join_code: str | UnsetType = UNSET
    to_stir: Annotated[
        list[int] | UnsetType,
        Meta(description="During a fair deal: the seats whose `stir` is awaited until `deadline`."),
    ] = UNSET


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


class MatchChoices(Record, frozen=True):
    """Your `legal_actions` after entry `seq`, in their order. Empty unless you are to act."""

    game: str
    seq: int
    decision: Annotated[str | None, Meta(description="Send it with the action that you choose.")]
    items: Sequence[ExplainedAction]
