"""The state of a Florence match, and how events move it on."""

from typing import TypeVar, assert_never

from msgspec.structs import replace

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.cards import CardSet, FlorenceCard
from podium.domain.games.florence.grid import CELLS, points
from podium.domain.records import Record

T = TypeVar("T")

SEATS = (0, 1)
DECK_SIZE = 40


class Player(Record, frozen=True):
    # These cards of the pool are not yet drawn. No deck is shuffled in advance: each draw picks one
    # of them (F3).
    undrawn: tuple[str, ...]
    deck_size: int = DECK_SIZE
    hand: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    score: int = 0


class State(Record, frozen=True):
    card_set: CardSet
    players: tuple[Player, ...]
    grid: tuple[FlorenceCard | None, ...] = (None,) * len(CELLS)
    laid_by: tuple[int | None, ...] = (None,) * len(CELLS)
    # No seat is active during the deal or at the end.
    active: int | None = None
    drawn: str | None = None
    idle_passes: int = 0
    conceded: int | None = None
    ending: s.Ending | None = None


def rival(seat: int) -> int:
    return 1 - seat


def evolve(state: State, event: s.FlorenceEvent) -> State:
    match event:
        case s.FlorencePlayed():
            return _after_play(state, event)
        case s.FlorenceDrew(seat, card):
            assert card is not None, "a redacted event cannot be replayed"
            return _after_draw(state, seat, card)
        case s.FlorencePassed(seat):
            idle_passes = 0 if state.drawn else state.idle_passes + 1
            return replace(state, active=rival(seat), drawn=None, idle_passes=idle_passes)
        case s.FlorenceBegan(seat):
            return replace(state, active=seat)
        case s.FlorenceConceded(seat):
            return replace(state, conceded=seat)
        case s.FlorenceEnded(reason):
            return replace(state, active=None, drawn=None, ending=reason)
        case _:
            assert_never(event)


def _after_draw(state: State, seat: int, card: str) -> State:
    player = state.players[seat]
    player = replace(
        player,
        undrawn=_without(player.undrawn, card),
        deck_size=player.deck_size - 1,
        hand=(*player.hand, card),
    )
    drawn = None if state.active is None else card
    return replace(state, players=with_item(state.players, seat, player), drawn=drawn)


def _after_play(state: State, event: s.FlorencePlayed) -> State:
    player = state.players[event.seat]
    player = replace(
        player,
        hand=_without(player.hand, event.card),
        played=(*player.played, event.card),
        score=player.score + points(event.lines),
    )
    return replace(
        state,
        players=with_item(state.players, event.seat, player),
        grid=with_item(state.grid, event.cell, state.card_set.cards[event.card]),
        laid_by=with_item(state.laid_by, event.cell, event.seat),
        active=rival(event.seat),
        drawn=None,
        idle_passes=0,
    )


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _without(cards: tuple[str, ...], card: str) -> tuple[str, ...]:
    index = cards.index(card)
    return cards[:index] + cards[index + 1 :]
