"""Every entry of the ledger, as a spectator could see it."""

from collections.abc import Iterator, Sequence

from podium.client.failovers import without_gaps
from podium.client.session import Session
from podium.domain.replies.feed import FeedItem, FeedPage


class Feed:
    """`after` is a position in the ledger. `types` keeps the entries with one of these events."""

    def __init__(self, session: Session) -> None:
        self._http = session.http

    def pages(
        self,
        after: int = 0,
        *,
        game: str | None = None,
        player: str | None = None,
        types: Sequence[str] = (),
        championship: str | None = None,
    ) -> Iterator[FeedPage]:
        """The pages up to the present. Keep the last one's `next`, to go on from it later."""
        wanted = _filter(game, player, types) | {"championship": championship}
        while True:
            yield (page := self._http.get("/events", FeedPage, after=after, **wanted))
            if not page.more:
                return
            after = page.next

    def follow(
        self,
        after: int | None = None,
        *,
        game: str | None = None,
        player: str | None = None,
        types: Sequence[str] = (),
        championship: str | None = None,
    ) -> Iterator[FeedItem]:
        """Each item past `after`, or from now on. It never ends, but can raise `Rewound`."""
        wanted = _filter(game, player, types) | {"championship": championship}
        items = without_gaps(
            self._http,
            "/events/stream",
            after,
            wanted,
            event="entry",
            shape=FeedItem,
            hash_of=lambda item: item.hash,
        )
        return (item for _, item in items)


def _filter(game: str | None, player: str | None, types: Sequence[str]) -> dict[str, str | None]:
    listed = types if isinstance(types, str) else ",".join(types)
    return {"game": game, "player": player, "type": listed or None}
