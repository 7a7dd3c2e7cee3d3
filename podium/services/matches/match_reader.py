"""Answers questions about matches, with today's names."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from podium.domain.matches.match import Match
from podium.domain.refusals import Malformed, NotNow
from podium.domain.replies.matches import MatchSummary, MatchView
from podium.domain.replies.results import PodiumPlace
from podium.domain.shapes import Page
from podium.projections import match_list
from podium.services.accounts.players import Players
from podium.services.accounts.recent_names import RecentNames
from podium.services.cursors import page_of, position_in
from podium.services.lobby.join_codes import PRIVATE_IDS, codes_of
from podium.services.matches import match_views as views
from podium.services.matches.entry_pages import EntryPage
from podium.services.matches.match_store import MatchStore, Snapshot
from podium.services.matches.personas import Personas
from podium.services.matches.recent_views import RecentViews
from podium.services.matches.uptime import Uptime
from podium.services.moderation.ruling_reader import RulingReader
from podium.services.runtime.database import Database
from podium.services.storage.damage import noticing_damage
from podium.services.storage.ledger import Ledger

Shown = TypeVar("Shown", bound=MatchSummary)


class MatchReader:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        store: MatchStore,
        players: Players,
        recent_names: RecentNames,
        uptime: Uptime,
        rulings: RulingReader,
    ) -> None:
        self._database = database
        self._ledger = ledger
        self._store = store
        self._players = players
        self._recent_names = recent_names
        self._uptime = uptime
        self._rulings = rulings
        self.personas = Personas(store)
        self.recent_views = RecentViews()

    async def names_in(self, match: Match) -> views.Names:
        return await self._players.names(views.people_in(match.lineup.seats, match.players))

    async def recent_names_in(self, match: Match) -> views.Names:
        """Names may be cached, but not once the match is over: no update would correct them."""
        if match.over:
            return await self.names_in(match)
        return await self._recent_names.of(views.people_in(match.lineup.seats, match.players))

    async def show(self, snapshot: Snapshot, viewer: str | None) -> MatchView:
        match = snapshot.match
        names = await self.recent_names_in(match)
        view = self.recent_views.of(snapshot, match.seat_of(viewer), names, self._uptime.resumed_at)
        return await self._with_privacy(view, viewer) if view.status == "waiting" else view

    async def _with_privacy(self, view: MatchView, viewer: str | None) -> MatchView:
        if code := (await codes_of(self._database, [view.id])).get(view.id):
            return replace(view, private=True, join_code=code if viewer == view.creator else UNSET)
        return view

    async def view(
        self, match_id: str, viewer: str | None, at: int | None = None, seat: int | None = None
    ) -> MatchView:
        present = snapshot = await self._store.current(match_id)
        check_borrowed_seat(present.match, viewer, seat)
        if at is not None and at != present.seq:
            if at > present.seq:
                raise Malformed(f"`at` must be from 1 to {present.seq}, the match's last entry.")
            snapshot = await self._store.at(match_id, at)
        match = snapshot.match
        resumed_at = self._uptime.resumed_at if at is None else ""
        shown = match.seat_of(viewer) if seat is None else seat
        names = await self.names_in(match)
        with noticing_damage(match.head.stream):
            view = views.match_view(snapshot, shown, names, resumed_at)
        if view.status == "waiting":
            view = await self._with_privacy(view, viewer)
        return _marked(view, await self._voided()) if present.match.over else view

    async def events(
        self, match_id: str, viewer: str | None, after: int, limit: int, text: bool = False
    ) -> EntryPage:
        match = (await self._store.current(match_id)).match
        until = min(match.head.seq, after + limit)
        names = await self.names_in(match) if text else None
        return EntryPage(self._ledger, match, viewer, after, until, names)

    async def summaries(self, listings: Sequence[match_list.Listing]) -> list[MatchSummary]:
        names = await self._players.names(
            player
            for each in listings
            for player in views.people_in(each.created.seats, each.players)
        )
        voided = await self._voided() if any(each.result for each in listings) else ()
        shown = [
            _marked(views.match_summary(each, names, await self.personas.of(each)), voided)
            for each in listings
        ]
        private = await codes_of(self._database, [m.id for m in shown if m.status == "waiting"])
        return [replace(each, private=True) if each.id in private else each for each in shown]

    async def is_void(self, match: Match) -> bool:
        return match.over and match.id in await self._voided()

    async def _voided(self) -> Collection[str]:
        return (await self._rulings.in_force()).voided

    async def list(
        self, wanted: match_list.MatchFilter, cursor: str | None, limit: int
    ) -> Page[MatchSummary]:
        async with self._database.connection() as connection:
            found = await match_list.find(
                connection, wanted, position_in(cursor), limit + 1, PRIVATE_IDS
            )
        page = page_of(found, limit, lambda listing: listing.position)
        return Page(await self.summaries(page.items), page.next)

    async def podiums(
        self, player: str, game: str | None, charted: bool | None, cursor: str | None, limit: int
    ) -> Page[PodiumPlace]:
        before, voided = position_in(cursor), await self._voided()
        async with self._database.connection() as connection:
            found = await match_list.podiums(
                connection, player, game, charted, before, limit + 1, voided
            )
        return page_of(found, limit, lambda place: place.position)


def _marked(shown: Shown, voided: Collection[str]) -> Shown:
    return replace(shown, void=True) if shown.id in voided else shown


def check_borrowed_seat(match: Match, viewer: str | None, seat: int | None) -> None:
    """Any seat's view can be asked for by number, once the match has no secrets left."""
    if seat is None:
        return
    if seat >= len(match.players):
        raise Malformed(f"`seat` must be from 0 to {len(match.players) - 1}.")
    if not match.over and seat != match.seat_of(viewer):
        raise NotNow("match_not_over", "Another seat's view is shown once the match is over.")
