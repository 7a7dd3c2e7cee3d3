"""Florence's events as sentences."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from podium.domain.games.florence import schemas as s
from podium.domain.games.florence.cards import FlorenceCard
from podium.domain.games.florence.pools import card_set_of
from podium.domain.matches.game import Setup

_COMBOS: dict[s.Combo, str] = {
    "theme_trio": "a thematic trio",
    "age_trio": "three of an age",
    "age_pair": "two of an age",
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
            return f"{names[seat]} gives up the match."
        case s.FlorenceEnded(reason):
            return _ENDINGS.get(reason)
        case _:
            assert_never(event)


def _play(event: s.FlorencePlayed, cards: Mapping[str, FlorenceCard]) -> str:
    told = f"{cards[event.card].name} on cell {event.cell}"
    if event.replaced:
        told += f" in place of {cards[event.replaced].name}"
    scored = ", ".join(
        f"{line.points} for {_COMBOS[line.combo]} on {'-'.join(map(str, line.cells))}"
        for line in event.lines
    )
    return f"{told}, and scores {scored}" if scored else told
