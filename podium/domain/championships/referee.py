"""Decides a championship's commands. The service and audits both come through here."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from podium.domain.championships import commands as c
from podium.domain.championships import tournament
from podium.domain.championships.schedule import fixtures_of
from podium.domain.championships.standings import awards_for
from podium.domain.championships.state import (
    Championship,
    Meeting,
    apply,
    championship_stream,
    evolve,
    unopened,
)
from podium.domain.ledger.entry import ENGINE, Head, Sealed, Stamp, next_entry, seal
from podium.domain.matches.seats import HistoricalSeat, InviteSeat, MySeat, Seat, is_automatic
from podium.domain.records import Record
from podium.domain.refusals import Forbidden, Malformed, NotNow

ABSENCES_TO_WITHDRAW = 2


class Step(Record, frozen=True):
    """An accepted command: its entry, and the championship after it."""

    entry: c.ChampionshipEntry
    sealed: Sealed
    championship: Championship


def open_championship(championship_id: str, actor: str, command: c.Create, stamp: Stamp) -> Step:
    """Entry 1."""
    terms, stream = command.terms, championship_stream(championship_id)
    _check_entrants(actor, terms)
    _check_terms(terms)
    tournament.check_terms(terms, stamp.at)
    fixtures = fixtures_of(stream, terms)
    if len(fixtures) > c.MAX_MATCHES:
        detail = f"That makes {len(fixtures)} matches, and {c.MAX_MATCHES} is the most."
        raise Malformed(f"{detail} Have fewer `rounds` or `entrants`.")
    mine = [c.Joined(n, actor) for n, seat in enumerate(terms.entrants) if seat == MySeat()]
    events: list[c.Event] = [c.Created(terms, fixtures), *mine]
    return _record(unopened(stream, terms, actor, stamp.at), actor, command, events, stamp)


def execute(championship: Championship, actor: str, command: c.Command, stamp: Stamp) -> Step:
    """The entry that a command makes, or a refusal."""
    require_not_over(championship)
    if isinstance(command, c.TournamentCommand):
        events = tournament.decide(championship, actor, command, stamp.at)
    else:
        events = _decide(championship, actor, command)
    return _record(championship, actor, command, events, stamp)


def require_not_over(championship: Championship) -> None:
    if championship.over:
        detail = f"The championship is {championship.status}; it takes no more commands."
        raise NotNow("championship_over", detail)


def require_waiting(championship: Championship) -> None:
    require_not_over(championship)
    if championship.status != "waiting":
        detail = "The championship has started; an entrant can only withdraw."
        raise NotNow("championship_started", detail)


def _record(
    before: Championship, actor: str, command: c.Command, events: list[c.Event], stamp: Stamp
) -> Step:
    events = [*events, *_consequences(evolve(before, events))]
    entry: c.ChampionshipEntry = next_entry(before.head, actor, command, events, stamp)
    sealed = seal(before.head, entry)
    head = Head(entry.stream, entry.seq, sealed.hash, entry.at)
    return Step(entry, sealed, apply(before, head, actor, events))


def _consequences(now: Championship) -> Iterator[c.Event]:
    while event := _next_consequence(now):
        yield event
        now = evolve(now, [event])


def _next_consequence(now: Championship) -> c.Event | None:
    if now.status == "waiting" and not now.vacancies() and not now.terms.starts_at:
        return c.Started()
    if now.status != "playing":
        return None
    for fixture in now.ready():
        if len(field := now.field(fixture)) < now.terms.min_seats:
            return c.Walkover(fixture, awards_for(dict.fromkeys(field, 1), now.terms.points))
    if now.terms.is_tournament:
        return tournament.next_consequence(now)
    return c.Ended("completed") if all(meeting.settled for meeting in now.meetings) else None


def _decide(now: Championship, actor: str, command: c.Command) -> list[c.Event]:
    match command:
        case c.Join(entrant, ready):
            return [_join(now, actor, entrant, ready)]
        case c.Decline(entrant) if now.invitation_of(actor) == entrant:
            return [c.Declined(entrant) if now.terms.is_tournament else c.Ended("declined")]
        case c.Withdraw(entrant) if now.entrant_of(actor) == entrant:
            return [_withdraw(now, entrant)]
        case c.Abort():
            return [_abort(now, actor)]
        case c.Begin(fixture, match_id) if actor == ENGINE:
            return [_begin(now, fixture, match_id)]
        case c.Score(fixture, cited) if actor == ENGINE:
            return _score(now, fixture, cited)
        case c.Begin() | c.Score():
            raise Forbidden("not_the_engine", "Only the engine begins and scores matches.")
        case c.Create():
            raise NotNow("championship_exists", "The championship has been created already.")
    raise Forbidden("not_an_entrant", "That place or invitation is not yours.")


def _join(now: Championship, actor: str, entrant: int, ready: bool) -> c.Event:
    if now.entrant_of(actor) is not None:
        raise NotNow("already_entered", "You are already an entrant of this championship.")
    if entrant not in now.vacancies():
        raise NotNow("championship_full", "That place is not free.")
    invitation = now.invitation_of(actor)
    allowed = entrant == invitation if invitation is not None else now.invitee(entrant) is None
    if actor == ENGINE or not allowed:
        raise Forbidden("not_invited", "That place is kept for someone else.")
    tournament.check_may_enter(now, actor)
    return c.Joined(entrant, actor, ready)


def _withdraw(now: Championship, entrant: int) -> c.Event:
    if entrant in now.withdrawn:
        raise NotNow("already_withdrawn", "You have already withdrawn from this championship.")
    return c.Left(entrant) if now.status == "waiting" else c.Withdrawn(entrant)


def _abort(now: Championship, actor: str) -> c.Event:
    if actor == ENGINE:
        return c.Ended("expired" if now.status == "waiting" else "unplayable")
    if actor != now.creator:
        raise Forbidden("not_your_championship", "Only the creator can call a championship off.")
    if not now.terms.is_tournament:
        require_waiting(now)
    return c.Ended("called_off")


def _begin(now: Championship, fixture: int, match_id: str) -> c.Event:
    if fixture not in now.ready():
        raise NotNow("fixture_not_ready", f"It is not the turn of fixture {fixture}.")
    if any(meeting.match == match_id for meeting in now.meetings):
        raise Malformed("A match counts for one fixture only.")
    return c.MatchBegun(fixture, match_id, now.field(fixture))


def _score(now: Championship, fixture: int, cited: c.Citation) -> list[c.Event]:
    if fixture not in now.in_play() or now.meetings[fixture].match != cited.match:
        raise NotNow("fixture_not_in_play", f"Fixture {fixture} is not waiting for that match.")
    seated, podium = now.meetings[fixture].entrants, cited.result.podium
    if sorted(placing.seat for placing in podium) != list(range(len(seated))):
        raise Malformed("The podium must place every seat of the match once.")
    places = {seated[placing.seat]: placing.place for placing in podium}
    scored = c.MatchScored(fixture, cited, awards_for(places, now.terms.points))
    after = evolve(now, [scored])
    return [scored, *(c.Withdrawn(n) for n in after.field(fixture) if _stays_away(after, n))]


def _stays_away(now: Championship, entrant: int) -> bool:
    played = [m for m in now.meetings if m.cited and entrant in m.entrants]
    absences = sum(_was_absent(meeting, entrant) for meeting in played[-ABSENCES_TO_WITHDRAW:])
    return absences == ABSENCES_TO_WITHDRAW


def _was_absent(meeting: Meeting, entrant: int) -> bool:
    return meeting.cited is not None and meeting.entrants.index(entrant) in meeting.cited.absent


def _check_entrants(creator: str, terms: c.Terms) -> None:
    if creator == ENGINE:
        raise Forbidden("not_a_player", "Only a player creates a championship.")
    if terms.entrants.count(MySeat()) > 1:
        raise Malformed("You can enter once only: use `me` once in `entrants`.")
    invited = [seat.player for seat in terms.entrants if isinstance(seat, InviteSeat)]
    if creator in invited:
        raise Malformed("You cannot invite yourself: use an entrant of type `me`.")
    if len(set(invited)) < len(invited):
        raise Malformed("Invite each player once only.")
    drivers = [seat.driver or "" for seat in terms.entrants if isinstance(seat, HistoricalSeat)]
    if sorted(drivers) != sorted(terms.drivers):
        raise Malformed("Each historical entrant must be a different, named driver.")


def _check_terms(terms: c.Terms) -> None:
    seats = terms.table_size or 2
    if any(better < worse for better, worse in pairwise(terms.points)):
        raise Malformed("`points` run from first place down: none may exceed the one before it.")
    if terms.min_seats > (len(terms.entrants) if terms.format == "series" else seats):
        raise Malformed(f"A match of this game needs {terms.min_seats} seats or more.")
    if terms.clock is None and (terms.rated or count_people(terms.entrants) > 1):
        raise Malformed("A championship that is rated, or has several people, needs a clock.")


def count_people(entrants: Sequence[Seat]) -> int:
    return sum(not is_automatic(seat) for seat in entrants)
