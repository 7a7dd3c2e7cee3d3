"""Third parties' apps, and a player's consent to one."""

from datetime import datetime
from typing import Literal

from podium.domain.records import Record

# An app never gets `account`, with which it could erase the player or outlive its revocation.
AppScope = Literal["read", "play", "collect", "notify"]


class App(Record, frozen=True):
    """A registered app. `id` is its OAuth `client_id`, and is no secret."""

    id: str
    name: str
    owner: str
    redirect_uris: list[str]
    created_at: datetime


class ConsentQuestion(Record, frozen=True):
    """What to ask a player. The app chose its `name`, so only `redirect_uri` says who asks.

    Send the browser to `if_denied` if the player says no.
    """

    app: str
    name: str
    owner: str
    owner_name: str
    redirect_uri: str
    scopes: list[AppScope]
    if_denied: str


class ConsentGiven(Record, frozen=True):
    """Send the browser to `redirect_to`, which carries the code."""

    redirect_to: str


class AppToken(Record, frozen=True):
    """What an app gets for its code. `player` is the id of the player whom the token acts for."""

    access_token: str
    token_type: str
    expires_in: int
    scope: str
    player: str
