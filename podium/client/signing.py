"""The client's signing key: where its secret is kept, and its registration with a server."""

import hmac
import logging
import secrets
from typing import TYPE_CHECKING

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from platformdirs import user_data_path

from podium.client.errors import Refused
from podium.domain.replies.accounts import Profile
from podium.domain.replies.keys import PlayerKey
from podium.domain.signing.ed25519 import public_key_of
from podium.domain.signing.keys import proof_for
from podium.system.durable_files import taking_turns, write_durably

if TYPE_CHECKING:
    from podium.client.connection import Connection

log = logging.getLogger("podium.client")

SECRET_BYTES = 32
# These mean an older server, a token without `read`, and an account with no room for a key.
_CANNOT_SIGN = ("not_found", "insufficient_scope", "too_many_keys")


class Signer:
    """Each player's key follows from one secret, so no two accounts can be linked by a key."""

    def __init__(self, connection: "Connection", secret: bytes | None) -> None:
        if secret is not None and len(secret) < SECRET_BYTES:
            raise ValueError(f"`signing_secret` needs at least {SECRET_BYTES} random bytes.")
        self._http = connection
        self._secret = secret
        self._by_token: dict[str | None, Ed25519PrivateKey | None] = {}

    def key(self) -> Ed25519PrivateKey | None:
        """The present player's key, registered if need be. None if they cannot have one."""
        token = self._http.token
        if token not in self._by_token:
            try:
                self._by_token[token] = self._registered()
            except Refused as refusal:
                if refusal.code not in _CANNOT_SIGN:
                    raise
                log.warning("Commands go unsigned: %a", str(refusal))
                self._by_token[token] = None
        return self._by_token[token]

    def doubt(self) -> None:
        """The next command asks the server again whether the key is in use."""
        self._by_token.clear()

    def _registered(self) -> Ed25519PrivateKey:
        player = self._http.get("/me", Profile).id
        self._secret = self._secret or _kept_secret()
        shown = self._http.pages(f"/players/{player}/keys", PlayerKey)
        retired = {each.public_key for each in shown if each.retired_at}
        keys = (_derived(self._secret, player, number) for number in range(len(retired) + 1))
        key = next(each for each in keys if public_key_of(each) not in retired)
        fields = {"public_key": public_key_of(key), "proof": proof_for(key, player)}
        self._http.post("/me/keys", PlayerKey, **fields, label="podium.client")
        return key


def _derived(secret: bytes, player: str, number: int) -> Ed25519PrivateKey:
    private = hmac.digest(secret, f"{player} {number}".encode(), "sha256")
    return Ed25519PrivateKey.from_private_bytes(private)


def _kept_secret() -> bytes:
    path = user_data_path("podium-client", appauthor=False) / "signing-secret"
    fresh = secrets.token_bytes(SECRET_BYTES)
    try:
        with taking_turns(path.parent):
            if not path.exists() or len(path.read_bytes()) < SECRET_BYTES:
                write_durably(path, fresh)
            return path.read_bytes()
    except OSError as error:
        log.warning("This run signs with a new key, since %s cannot be kept: %s", path, error)
        return fresh
