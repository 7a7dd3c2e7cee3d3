"""Reads a list's `game` and `player` as people write them. What names nothing is refused."""

import re
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from podium.api.access import Needs, Visitor
from podium.domain.matches.bot_accounts import BOT_PREFIX
from podium.domain.refusals import Malformed
from podium.domain.registry import Registry
from podium.projections.match_list import MatchFilter
from podium.services.accounts.players import Players
from podium.services.demo import DEMO_CREATOR
from podium.services.matches.match_reader import MatchReader
from podium.services.refusals import Unauthorized

GameFilter = Annotated[
    str, Meta(max_length=64, description="A game's id or name, in any letter case.")
]
PlayerFilter = Annotated[str, Meta(max_length=64)]
A_PLAYER = "A player's id or whole name, or `me`."

# An erased player has no row and still has matches, so an id is known by its form.
_PLAYER_ID = re.compile(f"({BOT_PREFIX})?[0-9a-f]{{32}}|{DEMO_CREATOR}")


@dataclass(frozen=True)
class Filters:
    registry: Registry
    players: Players
    reader: MatchReader

    async def game(self, given: str | None) -> str | None:
        games = self.registry.newest
        if given is None or given in games:
            return given
        # A game that is not installed may still have matches.
        if (await self.reader.list(MatchFilter(game=given), None, 1)).items:
            return given
        for edition in games.values():
            if _plain(given) in (_plain(edition.id), _plain(edition.name)):
                return edition.id
        detail = f"There is no `game` {given!r}. Choose from: {', '.join(games)}."
        raise Malformed(detail, "unknown_game")

    async def player(self, given: str | None, visitor: Visitor) -> str | None:
        """An id and `me` come before names, so that no choice of name can capture them."""
        if given is None:
            return None
        word = given.strip().lower()
        if _PLAYER_ID.fullmatch(word):
            return word
        if word == "me":
            if visitor.caller is None:
                raise Unauthorized("`me` needs `Authorization: Bearer <token>`, or write an id.")
            Needs("read").check(visitor)
            return visitor.player
        if given in await self.players.names([given]):
            return given
        if found := await self.players.named(given):
            return found.id
        detail = f"There is no player {given!r}. Write a player's id or whole name, or `me`."
        raise Malformed(detail, "unknown_player")


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.casefold())
