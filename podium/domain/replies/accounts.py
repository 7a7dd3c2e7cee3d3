"""Players, and their tokens."""

from datetime import date, datetime
from typing import Literal

from podium.domain.records import Record

Scope = Literal["read", "play", "collect", "account", "notify"]


class TokenFacts(Record, frozen=True, kw_only=True):
    id: str
    label: str | None
    scopes: list[Scope]
    created_at: datetime
    expires_at: datetime | None = None


class ListedToken(TokenFacts, frozen=True):
    """A token, without its secret.

    `current` marks the one that made this request. `last_used_at` can be 5 minutes behind. `app`
    is the id of the app that it was given to, whose name is then its `label`.
    """

    current: bool
    last_used_at: datetime | None = None
    app: str | None = None


class IssuedToken(TokenFacts, frozen=True):
    """A new token. `token` is its secret, which no list will show."""

    token: str


class Player(Record, frozen=True):
    """What anyone may know of a player. `bot` is true for an account that a program plays."""

    id: str
    name: str
    created_at: datetime
    bot: bool


class Profile(Player, frozen=True):
    """The caller's own account."""

    birth_date: date | None
    has_password: bool
    banned: bool


class Registration(Record, frozen=True):
    """A new account. The token is shown this once."""

    id: str
    name: str
    token: str
    bot: bool


class SignedIn(Registration, frozen=True):
    """The player, and a new token for them. The token is shown this once."""

    token_id: str
    scopes: list[Scope]
