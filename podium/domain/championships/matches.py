"""What ties a fixture to its match: the seats that it is played in, and how it is cited."""

from msgspec import UNSET, UnsetType

from podium.domain.championships.commands import Citation
from podium.domain.championships.state import Championship
from podium.domain.matches.match import Match
from podium.domain.matches.seats import InviteSeat, MySeat, Seat

# A match resigns a seat at its third timeout, but a short game can be lost before that. So an
# entrant counts as absent after fewer.
TIMEOUTS_TO_BE_ABSENT = 2


def host_of(championship: Championship, entrants: tuple[int, ...]) -> str:
    """Who creates the match: its first person, or for bots alone the championship's creator."""
    return next(filter(None, (championship.players[n] for n in entrants)), championship.creator)


def seats_of(championship: Championship, entrants: tuple[int, ...]) -> tuple[Seat, ...]:
    host = host_of(championship, entrants)

    def seat(entrant: int) -> Seat:
        if (player := championship.players[entrant]) is None:
            return championship.terms.entrants[entrant]
        return MySeat() if player == host else InviteSeat(player)

    return tuple(map(seat, entrants))


def ready_seconds_of(championship: Championship, entrants: tuple[int, ...]) -> int | UnsetType:
    """A match waits for a fair deal if it has people, and all of them asked for that."""
    players, asked = championship.players, championship.want_deals or ()
    wishes = [n in asked or players[n] == championship.creator for n in entrants if players[n]]
    return championship.terms.ready_seconds if wishes and all(wishes) else UNSET


def citation_of(match: Match) -> Citation | None:
    """None until the match has a result."""
    if match.result is None:
        return None
    return Citation(match.id, match.head.seq, match.head.hash, match.result, absent_seats(match))


def absent_seats(match: Match) -> tuple[int, ...]:
    """The seats that left their last decisions to the clock, or their only one."""
    return tuple(
        seat
        for seat, count in enumerate(match.timeouts_in_a_row)
        if count >= (TIMEOUTS_TO_BE_ABSENT if seat in match.have_acted else 1)
    )
