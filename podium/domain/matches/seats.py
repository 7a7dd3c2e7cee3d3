"""The seats that a match is created with."""

from typing import Annotated, Literal

import msgspec

from podium.domain.records import Tagged

Id = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]+$(?!\n)", max_length=64)]
BotLevel = Literal["random", "casual", "strong"]


class MySeat(Tagged, frozen=True, tag="me"):
    """The creator's own seat."""


class OpenSeat(Tagged, frozen=True, tag="open"):
    """A seat for whoever joins."""


class InviteSeat(Tagged, frozen=True, tag="invite"):
    """A seat kept for one player."""

    player: Id


class BotSeat(Tagged, frozen=True, tag="bot"):
    """A seat that the server plays."""

    level: BotLevel = "casual"


class HistoricalSeat(Tagged, frozen=True, tag="historical"):
    """A historical driver, in a game that has them. Without `driver`, chance picks one."""

    driver: Id | None = None


Seat = MySeat | OpenSeat | InviteSeat | BotSeat | HistoricalSeat


def is_automatic(seat: Seat) -> bool:
    """Whether the engine acts for the seat."""
    return isinstance(seat, BotSeat | HistoricalSeat)
