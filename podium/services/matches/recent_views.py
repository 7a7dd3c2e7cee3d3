"""A reply and its player's own stream show the same view, a moment apart: it is made once."""

from podium.domain.replies.matches import MatchView
from podium.services.matches.match_store import Snapshot
from podium.services.matches.match_views import Names, match_view

_CAPACITY = 256


class RecentViews:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], MatchView] = {}

    def of(self, snapshot: Snapshot, seat: int | None, names: Names, resumed_at: str) -> MatchView:
        key = (snapshot.match.head.hash, snapshot.position, seat, resumed_at, *names.items())
        if (view := self._made.get(key)) is None:
            if len(self._made) >= _CAPACITY:
                self._made.clear()
            view = self._made[key] = match_view(snapshot, seat, names, resumed_at)
        return view
