"""Accounts that programs register. They play unrated only.

The mark is part of the player's id. So it cannot be taken off, it shows in every entry and export,
and no view needs a lookup to show it.
"""

from collections.abc import Iterable
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from podium.domain.matches.seats import InviteSeat, MySeat, Seat
from podium.domain.refusals import Forbidden

BOT_PREFIX = "bot-"

BotMark = Annotated[bool | UnsetType, Meta(description="Given, as true, for a bot account.")]


def is_bot_account(player: str | None) -> bool:
    return player is not None and player.startswith(BOT_PREFIX)


def bot_mark(player: str) -> BotMark:
    return is_bot_account(player) or UNSET


def require_person_if_rated(rated: bool, player: str) -> None:
    if rated and is_bot_account(player):
        detail = f'The bot account {player} plays only where `"rated": false`.'
        raise Forbidden("unrated_only", detail)


def require_people_if_rated(rated: bool, creator: str, seats: Iterable[Seat]) -> None:
    """A bot account may still arrange rated play in which it has no seat."""
    for seat in seats:
        if isinstance(seat, MySeat | InviteSeat):
            require_person_if_rated(rated, seat.player if isinstance(seat, InviteSeat) else creator)
