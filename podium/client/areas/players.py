"""What anyone may know of players."""

from collections.abc import Iterator

from podium.client.session import Session, path
from podium.domain.replies.accounts import Player
from podium.domain.replies.keys import PlayerKey
from podium.domain.replies.results import PodiumPlace, RatingChange
from podium.domain.replies.statistics import Versus


class Players:
    """A `player` is an id."""

    def __init__(self, session: Session) -> None:
        self._http = session.http

    def get(self, player: str) -> Player:
        return self._http.get(path("players", player), Player)

    def named(self, name: str) -> Player | None:
        return next(self._http.pages("/players", Player, name=name), None)

    def starting_with(self, prefix: str) -> Iterator[Player]:
        return self._http.pages("/players", Player, prefix=prefix)

    def keys(self, player: str) -> Iterator[PlayerKey]:
        """Every key that the player has registered to sign commands with, oldest first."""
        return self._http.pages(path("players", player, "keys"), PlayerKey)

    def ratings(self, player: str, *, game: str | None = None) -> Iterator[RatingChange]:
        return self._http.pages(path("players", player, "ratings"), RatingChange, game=game)

    def versus(
        self, player: str, other: str, *, game: str | None = None, charted: bool | None = None
    ) -> Versus:
        route = path("players", player, "versus", other)
        return self._http.get(route, Versus, game=game, charted=charted)

    def podiums(
        self, player: str, *, game: str | None = None, charted: bool | None = None
    ) -> Iterator[PodiumPlace]:
        route = path("players", player, "podiums")
        return self._http.pages(route, PodiumPlace, game=game, charted=charted)
