"""Championships. Their matches are played like any other."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from podium.client.areas.matches import clock_of, read_export
from podium.client.decoding import parsed, typed
from podium.client.session import Session, path
from podium.domain.audit import Report
from podium.domain.championships.commands import Format, Seeding
from podium.domain.championships.state import championship_stream
from podium.domain.championships.views import ChampionshipSummary, ChampionshipView
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import Seat
from podium.domain.records import JsonObject

ChampionshipRef = str | ChampionshipSummary


class Championships:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._http = session.http

    def create(
        self,
        game: str,
        entrants: Sequence[Seat],
        *,
        format: Format | None = None,
        options: JsonObject | None = None,
        rounds: int | Sequence[JsonObject] | None = None,
        points: Sequence[int] | None = None,
        rated: bool = False,
        seconds_per_decision: int | None = None,
        name: str | None = None,
        private: bool = False,
        seeding: Seeding | None = None,
        table_size: int | None = None,
        starts_at: datetime | None = None,
    ) -> ChampionshipView:
        """`rounds` is a number, or each round's own options, which override `options`."""
        if isinstance(rounds, int):
            rounds = [{}] * rounds
        return self._http.post(
            "/championships",
            ChampionshipView,
            game=game,
            entrants=entrants,
            format=format,
            options=options,
            rounds=rounds and [{"options": own} for own in rounds],
            points=points,
            rated=rated,
            clock=clock_of(seconds_per_decision),
            ready_seconds=self._session.ready_seconds(),
            name=name,
            private=private or None,
            seeding=seeding,
            table_size=table_size,
            starts_at=starts_at,
        )

    def get(self, championship: ChampionshipRef) -> ChampionshipView:
        return self._http.get(_route(championship), ChampionshipView)

    def list(
        self,
        *,
        game: str | None = None,
        player: str | None = None,
        status: Status | None = None,
        joinable: bool | None = None,
    ) -> Iterator[ChampionshipSummary]:
        return self._http.pages(
            "/championships",
            ChampionshipSummary,
            game=game,
            player=player,
            status=status,
            joinable=joinable,
        )

    def join(self, championship: ChampionshipRef, *, code: str | None = None) -> ChampionshipView:
        """An open place in a private championship needs its `join_code`."""
        route = f"{_route(championship)}/join"
        return self._http.post(route, ChampionshipView, ready=self._session.ready(), code=code)

    def leave(self, championship: ChampionshipRef) -> ChampionshipView:
        """Unlike `withdraw`, this is refused once it has started."""
        return self._http.post(f"{_route(championship)}/leave", ChampionshipView)

    def start(self, championship: ChampionshipRef) -> ChampionshipView:
        return self._http.post(f"{_route(championship)}/start", ChampionshipView)

    def remove(
        self,
        championship: ChampionshipRef,
        *,
        player: str | None = None,
        entrant: int | None = None,
    ) -> ChampionshipView:
        route = f"{_route(championship)}/remove"
        return self._http.post(route, ChampionshipView, player=player, entrant=entrant)

    def rename(self, championship: ChampionshipRef, name: str | None) -> ChampionshipView:
        reply = self._http.send("PATCH", _route(championship), body={"name": name})
        return typed(parsed(reply), ChampionshipView)

    def decline(self, championship: ChampionshipRef) -> ChampionshipView:
        return self._http.post(f"{_route(championship)}/decline", ChampionshipView)

    def withdraw(self, championship: ChampionshipRef) -> ChampionshipView:
        return self._http.post(f"{_route(championship)}/withdraw", ChampionshipView)

    def abort(self, championship: ChampionshipRef) -> ChampionshipView:
        return self._http.post(f"{_route(championship)}/abort", ChampionshipView)

    def export(self, championship: ChampionshipRef) -> Any:
        return read_export(self._session, _route(championship))

    def audit(self, championship: ChampionshipRef) -> Report:
        """This is the server's own word, and needs neither the export nor the game here."""
        return self._http.get(f"{_route(championship)}/audit", Report)

    def verify(self, championship: ChampionshipRef) -> Report:
        """This audits the export here."""
        stream = championship_stream(_id_of(championship))
        return self._session.receipts.audit(stream, self.export(championship))


def _id_of(championship: ChampionshipRef) -> str:
    return championship if isinstance(championship, str) else championship.id


def _route(championship: ChampionshipRef) -> str:
    return path("championships", _id_of(championship))
