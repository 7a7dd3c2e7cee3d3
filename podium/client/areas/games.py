"""A server's games, with their content, charts and the operator's rulings."""

from collections.abc import Iterator

from podium.client.errors import BadReply
from podium.client.session import Session, path
from podium.domain.ledger import canonical
from podium.domain.matches.chart import Sort
from podium.domain.records import JsonObject
from podium.domain.replies.games import GameInfo
from podium.domain.replies.results import ChartRow, ShownRuling


class Games:
    def __init__(self, session: Session) -> None:
        self._http = session.http

    def list(self) -> Iterator[GameInfo]:
        return self._http.pages("/games", GameInfo)

    def get(self, game: str) -> GameInfo:
        return self._http.get(path("games", game), GameInfo)

    def content(self, digest: str) -> JsonObject:
        document = self._http.get(path("content", digest), JsonObject)
        if canonical.digest(document) != digest:
            raise BadReply(f"The server sent another document for the digest {digest}.")
        return document

    def chart(
        self, game: str, *, sort: Sort = "points", provisional: bool = True
    ) -> Iterator[ChartRow]:
        route = path("charts", game)
        return self._http.pages(route, ChartRow, sort=sort, provisional=provisional and None)

    def rulings(self, after: int = 0) -> Iterator[ShownRuling]:
        return self._http.pages("/rulings", ShownRuling, after=after)
