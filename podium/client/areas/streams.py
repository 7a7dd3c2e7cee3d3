"""The streams that never end. `after` is a position in the ledger."""

from collections.abc import Iterator

from podium.client.decoding import parsed, typed
from podium.client.failovers import without_gaps
from podium.client.session import Session
from podium.domain.championships.views import ChampionshipView
from podium.domain.replies.matches import MatchView
from podium.domain.replies.notices import ChampionshipNotice, MatchNotice, ResultNotice

_MATCH_NEWS = ("challenge", "turn", "started", "closed")


class Streams:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._http = session.http

    def mine(self, after: int | None = None) -> Iterator[tuple[str, MatchView]]:
        """Each `challenge`, `turn`, `started` and `closed`, beginning with what is open now."""
        for message in self._http.stream("/me/stream", after=after):
            if message.event == "deal":
                self._session.dealt(typed(parsed(message.data), MatchNotice).match)
            elif message.event in _MATCH_NEWS:
                notice = typed(parsed(message.data), MatchNotice)
                yield message.event, self._session.seen(notice.match)

    def championships(self, after: int | None = None) -> Iterator[ChampionshipView]:
        """Your championships that are not over, then each one as it changes."""
        for message in self._http.stream("/me/stream", after=after, championships=True):
            if message.event == "championship":
                yield typed(parsed(message.data), ChampionshipNotice).championship

    def results(
        self, after: int | None = None, *, game: str | None = None
    ) -> Iterator[tuple[int, ResultNotice]]:
        """Every match as it finishes, with its position. It can raise `Rewound`."""
        return without_gaps(
            self._http,
            "/results/stream",
            after,
            {"game": game},
            event="result",
            shape=ResultNotice,
            hash_of=lambda notice: notice.hash,
        )
