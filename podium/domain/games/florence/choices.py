"""What each move of a turn scores, and whether it ends the match (F8, F9)."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.grid import Grid, cells_for, points, scoring_lines
from podium.domain.games.florence.narration import CELL_NAMES, scored
from podium.domain.games.florence.pools import card_set_of
from podium.domain.games.florence.state import SEATS, rival, with_item
from podium.domain.matches.game import ExplainedAction, Risk, Turn
from podium.domain.records import Record

FlorenceTurn = Turn[s.FlorenceOptions, s.FlorenceFacts, s.FlorenceView, s.FlorenceAction]
Ends = Literal["no", "maybe", "yes"]


class FlorenceEffects(Record, frozen=True, kw_only=True):
    """What a move scores, and how the match then stands."""

    points: int
    lines: tuple[s.FlorenceLine, ...]
    replaces: Annotated[str | None, Meta(description="The card that leaves the table.")]
    scores: Annotated[tuple[int, ...], Meta(description="By seat, after the move.")]
    ends_match: Annotated[
        Ends, Meta(description="`maybe`: it ends unless a card in your rival's hand fits.")
    ]
    winners: Annotated[
        tuple[int, ...], Meta(description="Who wins if it ends: both in a tie, none if it cannot.")
    ]


def explain(turn: FlorenceTurn) -> Sequence[ExplainedAction]:
    cards = card_set_of(turn.setup).cards
    grid = tuple(cards[card] if card else None for card in turn.view.table)
    explained = []
    for action in turn.legal_actions():
        if isinstance(action, s.FlorencePlay):
            card = cards[action.card]
            lines = scoring_lines(grid, card, action.cell)
            hand = list(turn.view.hand or ())
            hand.remove(card.id)
            ends = _ends(turn, with_item(grid, action.cell, card), hand)
            label = f"Play {card.name} {CELL_NAMES[action.cell]}"
            note = f"Scores {scored(lines)}." if lines else "Scores nothing."
            effects = _effects(turn, ends, lines, turn.view.table[action.cell])
        elif isinstance(action, s.FlorenceDraw):
            label, note, effects = "Draw", "Then play that card, or pass.", _effects(turn, "no")
        else:
            label, (note, effects) = "Pass", _passing(turn, grid)
        risk: Risk = "danger" if effects.winners == (rival(turn.seat),) else "none"
        note = f"{note} {_ending(turn.seat, effects)}".strip()
        explained.append(ExplainedAction(action, label, note, risk, effects))
    return explained


def _passing(turn: FlorenceTurn, grid: Grid) -> tuple[str, FlorenceEffects]:
    view = turn.view
    if view.drew:
        return "You keep the card.", _effects(turn, _ends(turn, grid, view.hand or ()))
    if view.idle_passes:
        return "", _effects(turn, "yes")
    return "If your rival passes too, the match ends.", _effects(turn, "no")


def _ends(turn: FlorenceTurn, grid: Grid, hand: Sequence[str]) -> Ends:
    """Once both decks are empty and none of our cards fits, it rests on the rival's hidden hand."""
    if not hand:
        return "yes"
    cards = card_set_of(turn.setup).cards
    if any(turn.view.deck_sizes) or any(cells_for(grid, cards[card]) for card in hand):
        return "no"
    return "maybe"


def _effects(
    turn: FlorenceTurn,
    ends: Ends,
    lines: tuple[s.FlorenceLine, ...] = (),
    replaces: str | None = None,
) -> FlorenceEffects:
    gain = points(lines)
    scores = with_item(turn.view.scores, turn.seat, turn.view.scores[turn.seat] + gain)
    leaders = tuple(seat for seat in SEATS if scores[seat] == max(scores))
    return FlorenceEffects(
        points=gain,
        lines=lines,
        replaces=replaces,
        scores=scores,
        ends_match=ends,
        winners=() if ends == "no" else leaders,
    )


def _ending(seat: int, effects: FlorenceEffects) -> str:
    if effects.ends_match == "no":
        return ""
    mine, theirs = effects.scores[seat], effects.scores[rival(seat)]
    result = "win" if mine > theirs else "lose" if mine < theirs else "tie"
    if effects.ends_match == "yes":
        return f"This ends the match: you {result}, {mine} to {theirs}."
    return f"Unless your rival can play, the match ends: you {result}, {mine} to {theirs}."
