"""The client itself."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, TypeVar

from podium.client.areas.account import Account
from podium.client.areas.apps import Apps
from podium.client.areas.cards import Cards
from podium.client.areas.championships import Championships
from podium.client.areas.feed import Feed
from podium.client.areas.games import Games
from podium.client.areas.lobby import Lobby
from podium.client.areas.log import Log
from podium.client.areas.matches import Matches
from podium.client.areas.players import Players
from podium.client.areas.streams import Streams
from podium.client.areas.webhooks import Webhooks
from podium.client.playing import Playing
from podium.client.session import MatchRef, Session
from podium.client.signing import Signer
from podium.domain.log.notes import BadNote, VerifierKey
from podium.domain.matches.game import Bot, Edition, Turn
from podium.domain.replies.accounts import Registration, Scope, SignedIn
from podium.domain.replies.matches import MatchView
from podium.system.installed import games_with

NewToken = TypeVar("NewToken", bound=Registration)


class Client:
    """One player's connection to a server, or a spectator's while it has no token.

    A request is tried again for up to `patience` seconds. With `log_key`, as `log.key()` gives
    it, an export needs a proof that this key signed. `games` are known beside the installed ones.

    Commands are signed unless `sign` is false, with a key that follows from `signing_secret`, or
    else from a secret kept on this machine. Fair deals are asked for with `ready_seconds`.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        patience: float = 60.0,
        log_key: str | None = None,
        games: Iterable[Edition] = (),
        sign: bool = True,
        signing_secret: bytes | None = None,
        ready_seconds: int | None = 10,
    ) -> None:
        # `podium verify` imports this package, and loading httpx takes longer than most audits.
        from podium.client.connection import Connection

        try:
            pinned = None if log_key is None else VerifierKey.parse(log_key)
        except BadNote as refusal:
            raise ValueError(refusal.detail) from refusal
        self._http = Connection(url, patience)
        self.token = token
        signer = Signer(self._http, signing_secret) if sign else None
        session = Session(self._http, games_with(games), pinned, signer, ready_seconds)
        self._playing = Playing(session)
        self.account = Account(session)
        self.apps = Apps(session)
        self.cards = Cards(session)
        self.championships = Championships(session)
        self.feed = Feed(session)
        self.games = Games(session)
        self.lobby = Lobby(session)
        self.log = Log(session)
        self.matches = Matches(session)
        self.players = Players(session)
        self.streams = Streams(session)
        self.webhooks = Webhooks(session)

    @property
    def url(self) -> str:
        return self._http.url

    @property
    def token(self) -> str | None:
        return self._http.token

    @token.setter
    def token(self, token: str | None) -> None:
        # An empty token would quietly make a spectator of a player.
        if token is not None and not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise ValueError("A token is one word of ASCII, such as pod_ and some letters.")
        self._http.token = token

    def register(
        self, name: str, password: str | None = None, *, bot: bool = False
    ) -> Registration:
        """The client becomes the new player. Keep its `token`, which no server shows again."""
        return self._become("/players", Registration, name=name, password=password, bot=bot or None)

    def sign_in(
        self,
        name: str,
        password: str,
        *,
        scopes: Sequence[Scope] | None = None,
        label: str | None = None,
    ) -> SignedIn:
        """The client becomes that player, with a new token."""
        return self._become(
            "/sign-ins", SignedIn, name=name, password=password, scopes=scopes, label=label
        )

    def turn(self, match: MatchView) -> Turn[Any, Any, Any, Any]:
        """Your view of a match that has started, as a bot is given it."""
        return self._playing.turn(match)

    def play(self, match: MatchRef, bot: Bot) -> MatchView:
        """The bot plays your seat to the end. The match is then audited, or raises `Forged`."""
        return self._playing.play(match, bot)

    def play_all(
        self, bot: Bot, accept: Callable[[MatchView], bool] = lambda challenge: True
    ) -> Iterator[MatchView]:
        """The bot answers every challenge and turn. This yields each finished match, audited."""
        return self._playing.play_all(bot, accept)

    def close(self) -> None:
        self._http.close()

    def _become(self, route: str, shape: type[NewToken], **fields: Any) -> NewToken:
        """The old token is not sent, as it may have lapsed, but it is kept if this is refused."""
        token, self.token = self.token, None
        try:
            player = self._http.post(route, shape, **fields)
            token = player.token
        finally:
            self.token = token
        return player

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
