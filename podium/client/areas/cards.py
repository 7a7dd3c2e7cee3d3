"""Sites, check-ins and collections."""

from collections.abc import Iterator
from typing import Any

from podium.client.areas.matches import read_export
from podium.client.session import Session, fresh_entropy, path
from podium.domain.audit import Report
from podium.domain.ledger.entry import player_stream
from podium.domain.replies.collecting import (
    CheckedIn,
    OwnedCard,
    PendingCard,
    PublishedCards,
    SiteMap,
)
from podium.domain.replies.statistics import CardStatistics


class Cards:
    """Without `card_set`, a method means the server's default set."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._http = session.http

    def sites(self, card_set: str | None = None) -> SiteMap:
        return self._http.get("/sites", SiteMap, set=card_set)

    def check_in(
        self,
        site: str,
        *,
        lat: float,
        lon: float,
        accuracy_m: float,
        discreet: bool = False,
        card_set: str | None = None,
    ) -> CheckedIn:
        """The site becomes public for ever, and so does the time unless it is `discreet`."""
        return self._http.post(
            "/check-ins",
            CheckedIn,
            site=site,
            lat=lat,
            lon=lon,
            accuracy_m=accuracy_m,
            discreet=discreet or None,
            set=card_set,
            entropy=fresh_entropy(),
        )

    def pending(self) -> Iterator[PendingCard]:
        return self._http.pages("/me/pending-cards", PendingCard)

    def publish_pending(self) -> PublishedCards:
        return self._http.post("/me/pending-cards/publish", PublishedCards)

    def collection(self, player: str, card_set: str | None = None) -> Iterator[OwnedCard]:
        return self._http.pages(path("players", player, "collection"), OwnedCard, set=card_set)

    def statistics(self, card: str, card_set: str | None = None) -> CardStatistics:
        return self._http.get(path("cards", card), CardStatistics, set=card_set)

    def export(self, player: str) -> Any:
        return read_export(self._session, path("players", player, "collection"))

    def verify(self, player: str) -> Report:
        return self._session.receipts.audit(player_stream(player), self.export(player))
