"""Any event of a match as a sentence."""

from collections.abc import Callable, Sequence
from typing import Any

from podium.domain.matches import commands as c
from podium.domain.matches.match import Match
from podium.domain.matches.referee import TIMEOUTS_TO_RESIGN


def sentence(
    match: Match, event: Any, names: Sequence[str], name_of: Callable[[str], str]
) -> str | None:
    """`names` is by seat, and `name_of` names a player by id. A dull event gives None."""
    match event:
        case c.SeatTaken(_, player):
            return f"{name_of(player)} takes a seat."
        case c.SeatFreed():
            return "A seat is free again."
        case c.MatchStarted():
            return "The match starts."
        case c.SeatResigned(seat) if match.timeouts_in_a_row[seat] >= TIMEOUTS_TO_RESIGN:
            return f"{names[seat]} is out, after {TIMEOUTS_TO_RESIGN} time-outs in a row."
        case c.SeatResigned(seat):
            return f"{names[seat]} resigns."
        case c.TimedOut(seat):
            return f"{names[seat]} runs out of time."
        case c.MatchEnded(status):
            return f"The match is {status}."
    if type(event) in c.MATCH_EVENT_TYPES:
        return None
    assert match.setup is not None
    return match.edition.describe(event, match.setup, names)
