"""The state of a championship, and how events move it on. `referee` decides what is allowed."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from podium.domain.championships import commands as c
from podium.domain.ledger.entry import Head, Sealed, stream_id
from podium.domain.ledger.instants import later
from podium.domain.matches.commands import Status
from podium.domain.matches.seats import InviteSeat, OpenSeat, is_automatic
from podium.domain.records import Record
from podium.domain.shapes import Instant

T = TypeVar("T")

KIND = "championship"

FixtureStatus = Literal["scheduled", "playing", "finished", "walkover"]

decode_entry = msgspec.json.Decoder(c.ChampionshipEntry).decode


def championship_stream(championship_id: str) -> str:
    return f"{KIND}:{championship_id}"


class Meeting(Record, frozen=True):
    """A fixture as it stands. Once it has begun, `entrants` are those who were seated.

    In a knockout, `through` is who went on from it, and `replay_of` the draw that it repeats.
    """

    round: int
    entrants: tuple[int, ...]
    status: FixtureStatus = "scheduled"
    match: str | None = None
    cited: c.Citation | None = None
    awards: tuple[c.Award, ...] = ()
    through: int | UnsetType = UNSET
    replay_of: int | UnsetType = UNSET

    @property
    def settled(self) -> bool:
        return self.status in ("finished", "walkover")


class OrganiserAct(Record, frozen=True):
    """What a tournament's creator did in entry `seq`. A removal names its `entrant`."""

    seq: int
    at: Instant
    act: Literal["started", "removed", "called_off"]
    entrant: int | None = None
    player: str | None = None


class Progress(Record, frozen=True):
    """What only a tournament has. `departures` has a player once for each time that they left."""

    started: bool = False
    seeds: tuple[int, ...] = ()
    ratings: c.Ratings | None = None
    rounds_paired: int = 0
    in_final: bool = False
    removed: tuple[int, ...] = ()
    departures: tuple[str, ...] = ()
    acts: tuple[OrganiserAct, ...] = ()


_NO_PROGRESS = Progress()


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
    tournament: Progress | UnsetType = UNSET

    @property
    def progress(self) -> Progress:
        return self.tournament or _NO_PROGRESS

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

    def entries_close(self, waiting_seconds: int) -> str:
        """When it starts or expires, if it is still waiting."""
        return self.terms.starts_at or later(self.created_at, waiting_seconds)

    def is_taken(self, entrant: int) -> bool:
        return self.players[entrant] is not None or is_automatic(self.terms.entrants[entrant])

    def entered(self) -> list[int]:
        return [number for number in range(len(self.players)) if self.is_taken(number)]

    def remaining(self) -> list[int]:
        """A tournament's entrants who have not withdrawn, from the top seed down."""
        gone = set(self.withdrawn)
        return [number for number in self.progress.seeds if number not in gone]

    def removed_players(self) -> list[str]:
        return [act.player for act in self.progress.acts if act.player]

    def must_resign(self, entrant: int) -> bool:
        """A removal resigns no rated match, or an organiser could hand out wins on the chart."""
        spared = self.terms.rated and entrant in self.progress.removed
        return entrant in self.withdrawn and not spared

    def points(self) -> list[int]:
        """By entrant."""
        totals = [0] * len(self.players)
        for meeting in self.meetings:
            for award in meeting.awards:
                totals[award.entrant] += award.points
        return totals

    def vacancies(self) -> list[int]:
        """The places that can still be taken. A tournament may start with some left empty."""
        if self.progress.started:
            return []
        return [number for number in range(len(self.players)) if not self.is_taken(number)]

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
    after = replace(evolve(before, events), head=head)
    if before.terms.is_tournament and actor == before.creator and (act := _act(head, events[0])):
        return _progress(after, acts=(*after.progress.acts, act))
    return after


def _act(head: Head, first: c.Event) -> OrganiserAct | None:
    match first:
        case c.Started():
            return OrganiserAct(head.seq, head.at, "started")
        case c.Removed(entrant, player):
            return OrganiserAct(head.seq, head.at, "removed", entrant, player)
        case c.Ended():
            return OrganiserAct(head.seq, head.at, "called_off")
    return None


def replay(entries: Iterable[Sealed], championship: Championship | None = None) -> Championship:
    """The entries follow `championship`, or are the first of their stream."""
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
    if now.terms.is_tournament:
        now = _in_a_tournament(now, event)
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
    return now


def _in_a_tournament(now: Championship, event: c.Event) -> Championship:
    """What an event does to a tournament, besides what it does to any championship."""
    match event:
        case c.Left(entrant):
            return _progress(now, departures=(*now.progress.departures, now.players[entrant]))
        case c.Started():
            return _progress(now, started=True)
        case c.Declined(entrant) | c.Removed(entrant) if now.status == "waiting":
            terms = replace(now.terms, entrants=_with(now.terms.entrants, entrant, OpenSeat()))
            return replace(now, terms=terms, players=_with(now.players, entrant, None))
        case c.Removed(entrant):
            return _progress(now, removed=(*now.progress.removed, entrant))
        case c.Seeded(order, ratings):
            return _progress(now, seeds=order, ratings=ratings)
        case c.Paired(number, tables, final):
            now = replace(now, meetings=(*now.meetings, *(Meeting(number, t) for t in tables)))
            return _progress(now, rounds_paired=number + 1, in_final=final)
        case c.ReplayOrdered(fixture):
            drawn = now.meetings[fixture]
            again = Meeting(drawn.round, drawn.entrants[::-1], replay_of=fixture)
            return replace(now, meetings=(*now.meetings, again))
        case c.Advanced(fixture, entrant):
            return _meeting(now, fixture, through=entrant)
    return now


def _progress(now: Championship, **changes: object) -> Championship:
    return replace(now, tournament=replace(now.progress, **changes))


def _meeting(now: Championship, fixture: int, **changes: object) -> Championship:
    changed = replace(now.meetings[fixture], **changes)
    return replace(now, meetings=_with(now.meetings, fixture, changed))


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
