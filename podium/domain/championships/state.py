"""The state of a championship, and how events move it on. `referee` decides what is allowed."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

import msgspec
from msgspec.structs import replace

from podium.domain.championships import commands as c
from podium.domain.ledger.entry import Head, Sealed, stream_id
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import InviteSeat, is_automatic
from podium.domain.records import Record

T = TypeVar("T")

KIND = "championship"

FixtureStatus = Literal["scheduled", "playing", "finished", "walkover"]

decode_entry = msgspec.json.Decoder(c.ChampionshipEntry).decode


def championship_stream(championship_id: str) -> str:
    return f"{KIND}:{championship_id}"


class Meeting(Record, frozen=True):
    """A fixture as it stands. Once it has begun, `entrants` are those who were seated."""

    round: int
    entrants: tuple[int, ...]
    status: FixtureStatus = "scheduled"
    match: str | None = None
    cited: c.Citation | None = None
    awards: tuple[c.Award, ...] = ()

    @property
    def settled(self) -> bool:
        return self.status in ("finished", "walkover")


class Championship(Record, frozen=True):
    terms: c.Terms
    head: Head
    creator: str
    created_at: str
    players: tuple[str | None, ...]
    meetings: tuple[Meeting, ...] = ()
    status: Status = "waiting"
    withdrawn: tuple[int, ...] = ()
    ending: c.Ending | None = None
    # The entrants who asked for fair deals when they joined.
    want_deals: tuple[int, ...] | msgspec.UnsetType = msgspec.UNSET

    @property
    def id(self) -> str:
        return stream_id(self.head.stream)

    @property
    def over(self) -> bool:
        return self.ending is not None

    def entrant_of(self, player: str | None) -> int | None:
        return self.players.index(player) if player and player in self.players else None

    def invitee(self, entrant: int) -> str | None:
        kept = self.terms.entrants[entrant]
        return kept.player if isinstance(kept, InviteSeat) else None

    def vacancies(self) -> list[int]:
        return [
            number
            for number, seat in enumerate(self.terms.entrants)
            if self.players[number] is None and not is_automatic(seat)
        ]

    def invitation_of(self, player: str) -> int | None:
        return next((n for n in self.vacancies() if self.invitee(n) == player), None)

    def open_vacancies(self) -> list[int]:
        return [number for number in self.vacancies() if self.invitee(number) is None]

    def people(self) -> list[str | None]:
        """By entrant: who has joined, or else who is invited."""
        return [player or self.invitee(number) for number, player in enumerate(self.players)]

    def field(self, fixture: int) -> tuple[int, ...]:
        """A fixture's entrants, less those who have withdrawn."""
        return tuple(n for n in self.meetings[fixture].entrants if n not in self.withdrawn)

    def in_play(self) -> list[int]:
        return [n for n, meeting in enumerate(self.meetings) if meeting.status == "playing"]

    def ready(self) -> list[int]:
        """The fixtures to begin now: those whose entrants have no earlier one outstanding."""
        if self.status != "playing":
            return []
        busy: set[int] = set()
        ready = []
        for number, meeting in enumerate(self.meetings):
            if not meeting.settled:
                field = self.field(number)
                if meeting.status == "scheduled" and busy.isdisjoint(field):
                    ready.append(number)
                busy.update(field)
        return ready


def unopened(stream: str, terms: c.Terms, creator: str, at: str) -> Championship:
    return Championship(terms, Head(stream), creator, at, (None,) * len(terms.entrants))


def apply(
    before: Championship | None, head: Head, actor: str, events: Sequence[c.Event]
) -> Championship:
    """The championship after the entry that `head` names. No rule is consulted."""
    if before is None:
        assert isinstance(events[0], c.Created)
        before = unopened(head.stream, events[0].terms, actor, head.at)
    return replace(evolve(before, events), head=head)


def replay(entries: Iterable[Sealed]) -> Championship:
    championship = None
    for sealed in entries:
        entry = decode_entry(sealed.body)
        head = Head(entry.stream, entry.seq, sealed.hash, entry.at)
        championship = apply(championship, head, entry.actor, entry.events)
    assert championship is not None
    return championship


def evolve(championship: Championship, events: Iterable[c.Event]) -> Championship:
    for event in events:
        championship = _after(championship, event)
    return championship


def _after(now: Championship, event: c.Event) -> Championship:
    match event:
        case c.Created(_, fixtures):
            return replace(now, meetings=tuple(Meeting(f.round, f.entrants) for f in fixtures))
        case c.Joined(entrant, player, ready):
            others = tuple(n for n in now.want_deals or () if n != entrant)
            want_deals = (*others, entrant) if ready else others or msgspec.UNSET
            return replace(now, players=_with(now.players, entrant, player), want_deals=want_deals)
        case c.Left(entrant):
            return replace(now, players=_with(now.players, entrant, None))
        case c.Started():
            return replace(now, status="playing")
        case c.Withdrawn(entrant):
            return replace(now, withdrawn=(*now.withdrawn, entrant))
        case c.MatchBegun(fixture, match_id, entrants):
            return _meeting(now, fixture, status="playing", match=match_id, entrants=entrants)
        case c.MatchScored(fixture, cited, awards):
            return _meeting(now, fixture, status="finished", cited=cited, awards=awards)
        case c.Walkover(fixture, awards):
            return _meeting(now, fixture, status="walkover", awards=awards)
        case c.Ended(reason):
            status = "finished" if reason == "completed" else "aborted"
            return replace(now, status=status, ending=reason)


def _meeting(now: Championship, fixture: int, **changes: object) -> Championship:
    changed = replace(now.meetings[fixture], **changes)
    return replace(now, meetings=_with(now.meetings, fixture, changed))


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
