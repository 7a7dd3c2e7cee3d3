"""The addresses that are told of your turns, challenges, results and championships."""

from collections.abc import Iterator, Sequence

from podium.client.session import Session, path
from podium.domain.replies.webhooks import (
    IssuedWebhook,
    Webhook,
    WebhookAttempt,
    WebhookEvent,
    WebhookMessage,
)


class Webhooks:
    """A `webhook` is an id."""

    def __init__(self, session: Session) -> None:
        self._http = session.http

    def create(
        self, url: str, events: Sequence[WebhookEvent] | None = None, *, app: str | None = None
    ) -> IssuedWebhook:
        """Keep its `secret`, which no server shows again. It ends when this token does.

        With the id of an `app` of yours, it is for all who allow that app, and ends with the app.
        """
        return self._http.post("/me/webhooks", IssuedWebhook, url=url, events=events, app=app)

    def list(self) -> Iterator[Webhook]:
        return self._http.pages("/me/webhooks", Webhook)

    def test(self, webhook: str) -> WebhookMessage:
        """This queues a test, and gives its body. `attempts` then shows how it went."""
        return self._http.post(path("me", "webhooks", webhook, "test"), WebhookMessage)

    def attempts(self, webhook: str) -> Iterator[WebhookAttempt]:
        return self._http.pages(path("me", "webhooks", webhook, "attempts"), WebhookAttempt)

    def delete(self, webhook: str) -> None:
        self._http.send("DELETE", path("me", "webhooks", webhook))
