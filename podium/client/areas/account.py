"""The caller's own account."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import UNSET, UnsetType

from podium.client.decoding import parsed, typed
from podium.client.session import Session, path
from podium.domain.replies.accounts import IssuedToken, ListedToken, Profile, Scope
from podium.domain.replies.webhooks import WaitingTurn


class Account:
    def __init__(self, session: Session) -> None:
        self._http = session.http

    def get(self) -> Profile:
        return self._http.get("/me", Profile)

    def turns(self) -> Iterator[WaitingTurn]:
        """Your moves to make and invitations to answer, the soonest deadline first."""
        return self._http.pages("/me/turns", WaitingTurn)

    def update(
        self, *, name: str | UnsetType = UNSET, birth_date: date | UnsetType | None = UNSET
    ) -> Profile:
        """What is left out stays as it is. A `birth_date` of None removes it."""
        fields = {"name": name, "birth_date": birth_date}
        changes = {field: value for field, value in fields.items() if value is not UNSET}
        return typed(parsed(self._http.send("PATCH", "/me", body=changes)), Profile)

    def set_password(
        self, password: str, old_password: str | None = None, *, sign_out_others: bool = False
    ) -> None:
        body: dict[str, object] = {"password": password, "old_password": old_password}
        if sign_out_others:
            body["sign_out_others"] = True
        self._http.send("PUT", "/me/password", body=body)

    def tokens(self) -> Iterator[ListedToken]:
        return self._http.pages("/me/tokens", ListedToken)

    def create_token(
        self, scopes: Sequence[Scope], label: str | None = None, *, expires_in: int | None = None
    ) -> IssuedToken:
        """`expires_in` is in seconds."""
        return self._http.post(
            "/me/tokens", IssuedToken, scopes=scopes, label=label, expires_in=expires_in
        )

    def revoke_token(self, token_id: str = "current") -> None:
        self._http.send("DELETE", path("me", "tokens", token_id))

    def retire_key(self, public_key: str) -> None:
        self._http.send("DELETE", path("me", "keys", public_key))

    def erase(self) -> None:
        """This erases the account for good."""
        self._http.send("DELETE", "/me")
