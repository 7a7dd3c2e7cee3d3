"""What anyone may know of players."""

from collections.abc import Iterator

from podium.client.session import Session, path
from podium.domain.replies.accounts import Player
from podium.domain.replies.results import PodiumPlace


class Players:
    """A `player` is an id."""

    def __init__(self, session: Session) -> None:
        self._http = session.http

    def get(self, player: str) -> Player:
        return self._http.get(path("players", player), Player)

    def named(self, name: str) -> Player | None:
        return next(self._http.pages("/players", Player, name=name), None)

    def podiums(
        self, player: str, *, game: str | None = None, charted: bool | None = None
    ) -> Iterator[PodiumPlace]:
        route = path("players", player, "podiums")
        return self._http.pages(route, PodiumPlace, game=game, charted=charted)
