"""Authlib judges OAuth's requests. It cannot wait for a query, so it is given the rows it needs."""

from collections.abc import Mapping
from typing import Any, get_args

from authlib.oauth2 import rfc6749 as oauth
from authlib.oauth2.rfc6749.requests import BasicOAuth2Payload
from authlib.oauth2.rfc7636 import CodeChallenge

from podium.domain.replies.apps import App, AppScope
from podium.services.apps.codes import Code
from podium.services.apps.redirects import is_registered

Parameters = Mapping[str, str]

APP_SCOPES: tuple[AppScope, ...] = get_args(AppScope)
_DEFAULT_SCOPE = "notify"


def check_authorization(parameters: Parameters, app: App | None) -> tuple[str, list[AppScope]]:
    """The redirect address and the scopes. It raises `OAuth2Error`."""
    grant = _Server(app).get_consent_grant(_Request("GET", parameters))
    assert grant.redirect_uri is not None
    asked = (grant.request.scope or "").split()
    return grant.redirect_uri, [scope for scope in APP_SCOPES if scope in asked]


def check_exchange(parameters: Parameters, app: App | None, code: Code | None) -> None:
    """It raises `OAuth2Error` unless the code is this app's, and the verifier the code's."""
    _Server(app, code).get_token_grant(_Request("POST", parameters)).validate_token_request()


class _Request(oauth.OAuth2Request[Any, Any]):
    def __init__(self, method: str, parameters: Parameters) -> None:
        # Authlib reads the address only to demand TLS, which ends at the operator's proxy.
        super().__init__(method, "https://podium.invalid")
        self.payload = BasicOAuth2Payload(parameters)

    @property
    def form(self) -> Parameters:
        return self.payload.data


class _Client(oauth.ClientMixin):
    """Every app is a public client: PKCE and its registered addresses stand in for a secret."""

    def __init__(self, app: App) -> None:
        self.app = app

    def get_client_id(self) -> str:
        return self.app.id

    def get_default_redirect_uri(self) -> str | None:
        return self.app.redirect_uris[0] if len(self.app.redirect_uris) == 1 else None

    def check_redirect_uri(self, redirect_uri: str) -> bool:
        return is_registered(redirect_uri, self.app.redirect_uris)

    def get_allowed_scope(self, scope: str | None) -> str:
        return (scope or "").strip() or _DEFAULT_SCOPE

    def check_endpoint_auth_method(self, method: str, endpoint: str) -> bool:
        return method == "none"

    def check_response_type(self, response_type: str) -> bool:
        return response_type == "code"

    def check_grant_type(self, grant_type: str) -> bool:
        return grant_type == "authorization_code"


class _Code(oauth.AuthorizationCodeMixin):
    code_challenge_method = "S256"

    def __init__(self, code: Code) -> None:
        self.code_challenge = code.code_challenge
        self._redirect_uri = code.redirect_uri

    def get_redirect_uri(self) -> str | None:
        return self._redirect_uri


class _HashedChallenge(CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD = ["S256"]  # noqa: RUF012


class _Grant(oauth.AuthorizationCodeGrant[_Client, Any, _Code]):
    TOKEN_ENDPOINT_AUTH_METHODS = ["none"]  # noqa: RUF012
    server: "_Server"

    def query_authorization_code(self, code: str, client: _Client) -> _Code | None:
        found = self.server.code
        return _Code(found) if found and found.app == client.app.id else None


class _Server(oauth.AuthorizationServer[_Client, Any, Any]):
    # A faulty request is shown to the player and redirects nobody, so nothing need be put off.
    defer_anonymous_errors = False

    def __init__(self, app: App | None, code: Code | None = None) -> None:
        super().__init__(scopes_supported=APP_SCOPES)
        self._app, self.code = app, code
        self.register_grant(_Grant, [_HashedChallenge()])

    def query_client(self, client_id: str) -> _Client | None:
        return _Client(self._app) if self._app and self._app.id == client_id else None

    def create_oauth2_request(self, request: _Request) -> _Request:
        return request

    def validate_requested_scope(self, scope: str | None) -> None:
        if not set(APP_SCOPES).issuperset((scope or "").split()):
            raise oauth.InvalidScopeError(f"An app may ask only for: {' '.join(APP_SCOPES)}.")

    def send_signal(self, name: str, *args: Any, **kwargs: Any) -> None:
        """Nothing listens to Authlib's signals."""
