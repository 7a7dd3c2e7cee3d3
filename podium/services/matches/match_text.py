"""An entry's events as sentences, with today's names."""

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from podium.domain.matches.match import Match
from podium.domain.matches.narration import sentence
from podium.services.runtime.logs import log

if TYPE_CHECKING:
    from podium.domain.replies.matches import SeatView


def sentences(
    match: Match, seats: Sequence["SeatView"], events: Sequence[object]
) -> list[str | None]:
    """One item for each event. `events` must be only what the reader may see."""
    names = _seat_names(seats)
    people = {seat.player: names[seat.seat] for seat in seats}

    def tell(event: object) -> str | None:
        try:
            return sentence(match, event, names, lambda player: people.get(player, "Somebody"))
        except Exception as error:
            # A third party's game may expect only whole events. A redacted one that it cannot
            # tell must not end a stream.
            log.warning("text.failed", game=match.edition.id, error=type(error).__name__)
            return None

    return [tell(event) for event in events]


def _seat_names(seats: Sequence["SeatView"]) -> list[str]:
    """Seats that have no name, or share one, are told apart by counting from 1."""
    names = [seat.name and _isolated(seat.name) for seat in seats]
    return [
        name if name and names.count(name) == 1 else f"{name or 'Player'} {number}"
        for number, name in enumerate(names, 1)
    ]


def _isolated(name: str) -> str:
    """A name that reads right to left would otherwise swap places with the words beside it."""
    turns = any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}" if turns else name
