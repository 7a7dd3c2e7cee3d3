"""Apps that act for other players, by OAuth 2 with PKCE."""

import base64
import hashlib
import secrets
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, urlencode, urlsplit

from podium.client.errors import Refused
from podium.client.session import Session, path
from podium.domain.records import Record
from podium.domain.replies.apps import App, AppScope, AppToken


class Authorization(Record, frozen=True):
    """Send the player to `url`, and keep this with their session until they return."""

    url: str
    app: str
    redirect_uri: str
    state: str
    verifier: str


class Apps:
    def __init__(self, session: Session) -> None:
        self._http = session.http

    def register(self, name: str, redirect_uris: Sequence[str]) -> App:
        return self._http.post("/me/apps", App, name=name, redirect_uris=redirect_uris)

    def list(self) -> Iterator[App]:
        return self._http.pages("/me/apps", App)

    def delete(self, app: str) -> None:
        """This revokes every token that the app was given."""
        self._http.send("DELETE", path("me", "apps", app))

    def ask(self, app: str, redirect_uri: str, scopes: Sequence[AppScope]) -> Authorization:
        """Prepares to ask one player for consent. `app` is the app's id."""
        state, verifier = secrets.token_urlsafe(16), secrets.token_urlsafe(32)
        digest = hashlib.sha256(verifier.encode()).digest()
        query = {
            "response_type": "code",
            "client_id": app,
            "redirect_uri": redirect_uri,
            "scope": " ".join(scopes),
            "state": state,
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        url = f"{self._http.url}/oauth/authorize?{urlencode(query)}"
        return Authorization(url, app, redirect_uri, state, verifier)

    def finish(self, asked: Authorization, returned_to: str) -> AppToken:
        """The player's token, from the address that their browser came back to.

        If they said no, it raises `Refused` with the code `access_denied`.
        """
        answer = dict(parse_qsl(urlsplit(returned_to).query))
        if answer.get("state") != asked.state:
            raise ValueError("That address is not the answer to this request.")
        if "code" not in answer:
            raise Refused(403, "access_denied", "The player did not allow the app.", {})
        return self._http.post_form(
            f"{self._http.url}/oauth/token",
            AppToken,
            grant_type="authorization_code",
            client_id=asked.app,
            code=answer["code"],
            redirect_uri=asked.redirect_uri,
            code_verifier=asked.verifier,
        )
