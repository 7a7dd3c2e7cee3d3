"""Whom a player may invite, to a match, a rematch or a championship."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from podium.domain.matches.seats import InviteSeat, Seat
from podium.domain.refusals import Forbidden, Malformed
from podium.projections import championships, match_list
from podium.services.accounts.bans import banned_among
from podium.services.accounts.players import Players
from podium.services.lobby import block_store
from podium.services.refusals import TooMany
from podium.services.runtime.database import Database

MAX_OPEN_INVITATIONS = 10


class OpenInvitations(NamedTuple):
    """The ids of what one player has invited another to, and had no answer."""

    matches: list[str]
    championships: list[str]


class Invitations:
    def __init__(self, database: Database, players: Players, limited: bool) -> None:
        self._database = database
        self._players = players
        self._limited = limited

    async def check(self, sender: str, seats: Sequence[Seat]) -> None:
        """Call it inside the sender's `room_for_match`, which makes a burst take turns."""
        invited = [seat.player for seat in seats if isinstance(seat, InviteSeat)]
        if not invited:
            return
        names = await self._players.names(invited)
        kept_apart = await block_store.kept_from(self._database, sender)
        for player in invited:
            if player not in names:
                detail = f"There is no player {player!r}. Find an id with `GET /v1/players?name=`."
                raise Malformed(detail, "unknown_player")
            check_not_blocked(player, kept_apart, f"You cannot invite {names[player]}")
        for player in await banned_among(self._database, invited):
            raise Forbidden("invitee_banned", f"{names[player]} is banned, and could not accept.")
        if self._limited:
            for player, sent in (await self.unanswered(sender, invited)).items():
                if len(sent.matches) + len(sent.championships) >= MAX_OPEN_INVITATIONS:
                    detail = (
                        f"{names[player]} has {MAX_OPEN_INVITATIONS} open invitations from you: "
                        "wait for an answer, or call one off."
                    )
                    raise TooMany("too_many_invitations", detail, retry_after_s=60)

    async def unanswered(self, sender: str, invited: Sequence[str]) -> dict[str, OpenInvitations]:
        async with self._database.connection() as connection:
            listings = await match_list.unfinished(connection, sender)
            cups = await championships.unstarted_of(connection, sender)
        matches = [each for each in listings if each.creator == sender and each.status == "waiting"]
        return {
            player: OpenInvitations(
                [each.id for each in matches if each.people().get(player) is False],
                [each.id for each in cups if each.invitation_of(player) is not None],
            )
            for player in invited
        }


def check_not_blocked(other: str, kept_apart: Collection[str], refused: str) -> None:
    if other in kept_apart:
        raise Forbidden("blocked", f"{refused}: one of you has blocked the other.")


def check_may_join(creator: str, kept_apart: Collection[str]) -> None:
    check_not_blocked(creator, kept_apart, "You cannot join what this player has created")
