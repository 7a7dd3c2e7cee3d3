"""Making, playing, following and checking matches."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from podium.client.bulk import Lines
from podium.client.decoding import parsed, typed, typed_if_known
from podium.client.errors import BadReply
from podium.client.exports import MAX_EXPORT_BYTES
from podium.client.files import parse_json
from podium.client.session import MatchRef, Session, id_of, path
from podium.domain.audit import Report
from podium.domain.ledger.entry import match_stream
from podium.domain.matches.commands import Clock, Status
from podium.domain.matches.game import ExplainedAction
from podium.domain.matches.seats import Seat
from podium.domain.records import JsonObject
from podium.domain.refusals import Malformed
from podium.domain.replies.matches import EntryView, MatchChoices, MatchSummary, MatchView, Update


def clock_of(seconds_per_decision: int | None) -> Clock | None:
    return None if seconds_per_decision is None else Clock(seconds_per_decision)


def is_over(match: MatchSummary) -> bool:
    return match.status in ("finished", "aborted")


def read_export(session: Session, route: str) -> Any:
    """An export is read as strictly as a file, which refuses a repeated key, for one."""
    try:
        return parse_json(session.http.send("GET", f"{route}/export"), MAX_EXPORT_BYTES)
    except Malformed as refusal:
        raise BadReply(refusal.detail) from refusal


class Matches:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._http = session.http

    def create(
        self,
        game: str,
        seats: Sequence[Seat],
        *,
        options: JsonObject | None = None,
        rated: bool = False,
        seconds_per_decision: int | None = None,
        private: bool = False,
    ) -> MatchView:
        return self._session.command(
            "create",
            None,
            game=game,
            seats=seats,
            options=options,
            rated=rated,
            clock=clock_of(seconds_per_decision),
            private=private or None,
        )

    def join(self, match: MatchRef, code: str | None = None) -> MatchView:
        """An open seat in a private match needs its `join_code`."""
        return self._session.command("join", match, code=code)

    def stir(self, match: MatchRef) -> MatchView:
        return self._session.command("stir", match)

    def leave(self, match: MatchRef) -> MatchView:
        return self._session.command("leave", match)

    def decline(self, match: MatchRef) -> MatchView:
        return self._session.command("decline", match)

    def abort(self, match: MatchRef) -> MatchView:
        return self._session.command("abort", match)

    def act(self, match: MatchView, action: Any) -> MatchView:
        """This answers the decision that `match` shows, and is refused once that has passed."""
        # With no decision at all, the server would take the action for whichever is open.
        return self._session.command("act", match, action=action, decision=match.decision or "")

    def resign(self, match: MatchRef) -> MatchView:
        return self._session.command("resign", match)

    def rematch(self, match: MatchRef, *, rotate: bool = True) -> MatchView:
        """Offers a rematch in which seat 0 goes last, or accepts the one on offer as it is."""
        return self._session.command("rematch", match, rotate=rotate)

    def get(self, match: MatchRef, *, at: int | None = None, seat: int | None = None) -> MatchView:
        """The match now, or after entry `at`. Once it is over, `seat` borrows that seat's view."""
        view = self._session.seen(self._http.get(_route(match), MatchView, at=at, seat=seat))
        return self._session.dealt(view) if at is None and seat is None else view

    def list(
        self,
        *,
        game: str | None = None,
        player: str | None = None,
        creator: str | None = None,
        status: Status | None = None,
        joinable: bool | None = None,
    ) -> Iterator[MatchSummary]:
        return self._http.pages(
            "/matches",
            MatchSummary,
            game=game,
            player=player,
            creator=creator,
            status=status,
            joinable=joinable,
        )

    def choices(self, match: MatchView) -> Sequence[ExplainedAction]:
        """What each of the view's `legal_actions` means, in their order."""
        if not match.legal_actions:
            return ()
        route = f"{_route(match)}/choices"
        items = self._http.get(route, MatchChoices, at=match.seq).items
        edition = self._session.registry.find(match.game, match.rules)
        effects = (edition and edition.schemas.effects) or Any
        return [
            replace(item, action=action, effects=typed_if_known(item.effects, effects))
            for item, action in zip(items, match.legal_actions, strict=False)
        ]

    def events(self, match: MatchRef, *, after: int = 0, text: bool = False) -> Iterator[EntryView]:
        """The entries so far. With `text`, each has a sentence for each of its events."""
        terms = self.get(match) if isinstance(match, str) else match
        route = f"{_route(match)}/events"
        for entry in self._http.pages(route, EntryView, after=after, text=text or None):
            yield replace(entry, events=self._session.events(terms, entry.events))

    def follow(
        self,
        match: MatchRef,
        *,
        after: int | None = None,
        seat: int | None = None,
        text: bool = False,
    ) -> Iterator[Update]:
        """The present, or else each entry past `after`; then each new one until the match ends."""
        route, given = f"{_route(match)}/stream", set[str]()

        def after_failover() -> int | None:
            """The present always comes, since the move that answered it may have been lost."""
            entries = list(self._http.pages(f"{_route(match)}/events", EntryView))
            kept = max((entry.seq for entry in entries if entry.hash in given), default=after)
            return None if kept is None else min(kept, len(entries) - 1)

        params = {"after": after, "seat": seat, "text": text or None}
        for message in self._http.stream(route, after_failover, **params):
            if message.event == "update":
                update = typed(parsed(message.data), Update)
                view = self._session.seen(update.match)
                given.add(view.hash)
                if seat is None:
                    self._session.dealt(view)
                yield replace(update, match=view, events=self._session.events(view, update.events))
                if is_over(view):
                    return

    def export(self, match: MatchRef) -> Any:
        """The JSON of a match that is over."""
        return read_export(self._session, _route(match))

    def exports(
        self, after: int = 0, *, game: str | None = None, player: str | None = None
    ) -> Iterator[tuple[int, Any]]:
        """The position and export of each finished match. Pass a position as `after` to go on."""
        lines = Lines(MAX_EXPORT_BYTES)

        def rest() -> dict[str, Any]:
            return {"game": game, "player": player, "content": "once", "after": after}

        try:
            for line in self._http.lines("/export/matches", rest):
                export = lines.export_in(line)
                if lines.position is None or lines.position <= after:
                    raise BadReply("The bulk export's lines are not in order of position.")
                after = lines.position
                yield after, export
        except Malformed as refusal:
            raise BadReply(refusal.detail) from refusal

    def receipts(self, match: MatchRef) -> Sequence[tuple[int, str]]:
        """The `seq` and `hash` of each view of the match that this client has been given."""
        return self._session.receipts.of(id_of(match))

    def verify(self, match: MatchRef) -> Report:
        """This audits the export here, and holds it to this client's receipts and moves."""
        return self._session.receipts.audit(match_stream(id_of(match)), self.export(match))


def _route(match: MatchRef) -> str:
    return path("matches", id_of(match))
