"""Checks the server's lists of matches: whole, and by status, game and player."""

from collections import defaultdict
from typing import NamedTuple

import msgspec

from podium.client.server_audit.audit import LIVE_MARGIN, ServerAudit
from podium.client.server_audit.history import ProvedMatch
from podium.client.server_audit.signed_logs import MAX_LEAVES
from podium.domain.audit.findings import counted
from podium.domain.ledger.entry import match_stream
from podium.domain.matches.commands import Clock, Result
from podium.domain.matches.seats import BotSeat, HistoricalSeat, Id, Seat
from podium.domain.records import JsonObject


class _ListedSeat(msgspec.Struct, frozen=True):
    player: str | None = None
    level: str | None = None
    driver: str | None = None


class _Listed(msgspec.Struct):
    id: Id
    game: str
    status: str
    rated: bool
    options: JsonObject
    clock: Clock | None
    finished_at: str | None
    seats: list[_ListedSeat]
    result: Result | None
    void: bool = False


class _Filter(NamedTuple):
    """An empty field lets every match through."""

    status: str = ""
    game: str = ""
    player: str = ""

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value}

    @property
    def name(self) -> str:
        return ", ".join(map(" ".join, reversed(self.query.items()))) or "all matches"

    def admits(self, match: _Listed) -> bool:
        seated = not self.player or any(seat.player == self.player for seat in match.seats)
        return seated and self.status in ("", match.status) and self.game in ("", match.game)


async def check_lists(audit: ServerAudit) -> str:
    lists = _Lists(audit)
    await lists.check()
    count = counted(len(lists.logged), "listed match", "listed matches")
    return f"{count}: those of the log, no others."


class _Lists:
    def __init__(self, audit: ServerAudit) -> None:
        self._audit = audit
        self._finished = dict(audit.history.finished)
        self.logged = self._finished.keys() | audit.history.running.keys()
        # These listed matches had not ended yet. They are judged once the log has caught up.
        self._newer: list[_Listed] = []
        self._voided = audit.history.voided()
        self._shown_void: set[str] = set()
        self._blamed: set[tuple[str, str]] = set()

    async def check(self) -> None:
        # Matches that never started have no leaves, so the log does not bound the whole list.
        self._demand(self.logged, await self._read(_Filter(), MAX_LEAVES), "the lists")
        # We read the running matches first, so that one which ends meanwhile is not missed.
        shown = await self._read(_Filter("playing")) | await self._read(_Filter("finished"))
        self._demand(self.logged, shown, "the lists")
        due = self._due_by_filter()

        async def check_filter(wanted: _Filter) -> None:
            self._demand(due[wanted], await self._read(wanted), f"the list of {wanted.name}")

        await self._audit.each("Lists", sorted(due), check_filter)
        await self._audit.catch_up()
        for match in self._newer:
            self._judge_newer(match)
        for match_id in sorted(self._shown_void - self._audit.history.voided()):
            self._fault(match_id, "A list says that it is void, and no ruling does.")

    def _due_by_filter(self) -> dict[_Filter, set[str]]:
        """Each filter is checked alone, or a server could hide a defeat from just its player's
        list.
        """
        due = defaultdict(set)
        for match_id, match in self._finished.items():
            due[_Filter("finished", match.game)].add(match_id)
            for player in filter(None, match.players):
                for game in ("", match.game):
                    due[_Filter("finished", game, player)].add(match_id)
        return due

    async def _read(self, wanted: _Filter, margin: int = LIVE_MARGIN) -> set[str]:
        audit, shown = self._audit, set[str]()
        at_most = len(self.logged) + margin
        async for match in audit.remote.items(
            "/v1/matches", _Listed, at_most, min_position=audit.position, **wanted.query
        ):
            if match.id in shown:
                self._fault(match.id, "It is listed twice.")
            shown.add(match.id)
            if match.void:
                self._shown_void.add(match.id)
            elif match.id in self._voided:
                self._fault(match.id, "It is void, and a list does not say so.")
            if not wanted.admits(match):
                self._fault(match.id, f"It is wrongly in the list of {wanted.name}.")
            elif proved := self._finished.get(match.id):
                self._compare(match, proved)
            elif match.id in self.logged or match.status not in ("waiting", "aborted"):
                self._newer.append(match)
        return shown

    def _judge_newer(self, match: _Listed) -> None:
        history = self._audit.history
        proved = history.finished.get(match.id)
        if match.status == "playing" and (proved or match.id in history.running):
            return
        if proved:
            self._compare(match, proved)
        else:
            reason = f"The server lists it as {match.status:.20}, and the log does not."
            self._fault(match.id, reason)

    def _compare(self, shown: _Listed, proved: ProvedMatch) -> None:
        if field := _difference(shown, proved):
            self._fault(shown.id, f"The list shows another `{field}` than its entries.")

    def _demand(self, due: set[str], shown: set[str], where: str) -> None:
        for match_id in sorted(due - shown):
            self._fault(match_id, f"It is in the log, and has vanished from {where}.")

    def _fault(self, match_id: str, reason: str) -> None:
        """A false row shows in several lists, and is reported once."""
        stream = match_stream(match_id)
        if stream not in self._audit.unproved and (stream, reason) not in self._blamed:
            self._blamed.add((stream, reason))
            self._audit.fault("lists", stream, reason)


def _difference(shown: _Listed, proved: ProvedMatch) -> str | None:
    if len(shown.seats) != len(proved.players):
        return "seats"
    seats = list(map(_due_seat, proved.players, proved.terms.seats, shown.seats))
    due = _Listed(
        id=shown.id,
        game=proved.game,
        status="finished",
        rated=proved.rated,
        options=proved.terms.options,
        clock=proved.terms.clock,
        finished_at=proved.finished_at,
        seats=seats,
        result=proved.result,
        void=shown.void,
    )
    return next(
        (n for n in _Listed.__struct_fields__ if getattr(shown, n) != getattr(due, n)), None
    )


def _due_seat(player: str | None, seat: Seat, shown: _ListedSeat) -> _ListedSeat:
    match seat:
        case BotSeat(level):
            return _ListedSeat(level=level)
        case HistoricalSeat(driver):
            # A driver who was drawn is known only to the game.
            return _ListedSeat(driver=driver or shown.driver)
    return _ListedSeat(player)
