"""Florence's events as sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import assert_never

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.cards import FlorenceCard
from podium.domain.games.florence.grid import points
from podium.domain.games.florence.pools import card_set_of
from podium.domain.matches.choices import counted
from podium.domain.matches.game import Setup

CELL_NAMES = (
    *("at the top left", "at the top", "at the top right"),
    *("on the left", "in the centre", "on the right"),
    *("at the bottom left", "at the bottom", "at the bottom right"),
)
_COMBOS: dict[s.Combo, str] = {
    "theme_trio": "theme trio",
    "age_trio": "colour trio",
    "age_pair": "colour pair",
}
_ENDINGS: dict[s.Ending, str] = {
    "empty_hand": "A hand is empty, so the match is over.",
    "no_moves": "Neither player can play or draw, so the match is over.",
    "both_passed": "Both players passed without drawing, so the match is over.",
}


def describe(
    event: s.FlorenceEvent, setup: Setup[s.FlorenceOptions, s.FlorenceFacts], names: Sequence[str]
) -> str | None:
    cards = card_set_of(setup).cards
    match event:
        case s.FlorenceDrew(seat, card):
            return f"{names[seat]} draws {cards[card].name if card else 'a card'}."
        case s.FlorenceBegan(seat):
            return f"{names[seat]} goes first."
        case s.FlorencePlayed(seat):
            return f"{names[seat]} plays {_play(event, cards)}."
        case s.FlorencePassed(seat):
            return f"{names[seat]} passes."
        case s.FlorenceConceded(seat):
            return f"{names[seat]} forfeits the match."
        case s.FlorenceEnded(reason):
            return _ENDINGS.get(reason)
        case _:
            assert_never(event)


def _play(event: s.FlorencePlayed, cards: Mapping[str, FlorenceCard]) -> str:
    told = f"{cards[event.card].name} {CELL_NAMES[event.cell]}"
    if event.replaced:
        told += f" in place of {cards[event.replaced].name}"
    return f"{told}, and scores {scored(event.lines)}" if event.lines else told


def scored(lines: Sequence[s.FlorenceLine]) -> str:
    combos = Counter(_COMBOS[line.combo] for line in lines)
    made = " and ".join(counted(count, combo) for combo, count in combos.items())
    return f"{counted(points(lines), 'point')} for {made}"
