"""Decides a match's commands: who may do what and when. Play and audits both come through here."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from podium.domain.ledger.canonical import canonical_json
from podium.domain.ledger.entry import ENGINE, Sealed, Stamp, next_entry, seal
from podium.domain.matches import commands as c
from podium.domain.matches.chance import Chance, SeededChance, check_entropy, commitment, stir
from podium.domain.matches.game import HISTORICAL, Edition, Entrant
from podium.domain.matches.match import Match, MatchEntry, advance, evolve, setup_with, unopened
from podium.domain.matches.seats import HistoricalSeat, InviteSeat, MySeat, Seat
from podium.domain.matches.signatures import NOTHING_KNOWN, Known, check_signature
from podium.domain.mismatches import explain
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Forbidden, Malformed, NotNow

MAX_ENTRIES = 20_000
TIMEOUTS_TO_RESIGN = 3


class Step(Record, frozen=True):
    """An accepted command: its entry, and the match after it."""

    entry: MatchEntry
    sealed: Sealed
    match: Match
    words_drawn: int = 0


def settle_options(edition: Edition, given: JsonObject, rated: bool) -> Any:
    """The game's options struct, with defaults and the rules of rated play filled in."""
    try:
        options = msgspec.convert(given, edition.schemas.options)
    except msgspec.ValidationError as error:
        why = explain(error, edition.schemas.options)
        raise Malformed(f"In `options` for {edition.id}: {why}") from error
    return edition.rated_options(options) if rated else options


def open_match(
    match_id: str,
    edition: Edition,
    content: Mapping[str, Any],
    seed: bytes,
    actor: str,
    command: c.Create,
    stamp: Stamp,
) -> Step:
    """This makes a match's first entry. `content` is the prepared form of what the command pins."""
    _check_entropy(actor, command)
    _check_terms(edition, command)
    _check_seats(edition, actor, command.seats)
    created = c.MatchCreated(
        command.game,
        command.rules,
        command.options,
        command.content,
        command.seats,
        command.rated,
        command.clock,
        commitment(seed),
        command.ready_seconds or msgspec.UNSET,
    )
    match = unopened(match_id, edition, created, content, seed)
    edition.check_lineup(match.lineup)
    mine = [c.SeatTaken(n, actor) for n, seat in enumerate(command.seats) if seat == MySeat()]
    return _record(match, actor, command, [created, *mine], stamp)


def start_command(match: Match, entrants: Sequence[Entrant]) -> c.Start:
    return c.Start(plain(match.edition.facts(match.lineup, entrants)))


def plain(value: Record) -> JsonObject:
    return msgspec.json.decode(msgspec.json.encode(value), type=JsonObject)


def execute(
    match: Match, actor: str, command: c.Command, stamp: Stamp, known: Known = NOTHING_KNOWN
) -> Step:
    """This returns the entry that a command makes, or raises a refusal."""
    _check_entropy(actor, command)
    require_not_over(match)
    check_signature(match, actor, command, known)
    chance = SeededChance(match.seed, stir(match.mix, command.entropy), match.head.seq + 1)
    if match.deal and not isinstance(command, c.Start):
        events = _decide_in_a_deal(match, actor, command)
    elif isinstance(command, c.Act | c.Resign | c.Timeout):
        events = _decide_in_play(match, actor, command, max(stamp.at, match.head.at), chance)
    elif isinstance(command, c.Start):
        events = _start(match, actor, command, max(stamp.at, match.head.at), chance)
    elif isinstance(command, c.Remove):
        events = _remove(match, actor, command.seat, chance)
    elif isinstance(command, c.Abort) and actor == ENGINE and match.unattended:
        events = []
    else:
        events = _decide_while_waiting(match, actor, command)
    return _record(match, actor, command, events, stamp, chance.words_drawn)


def require_not_over(match: Match) -> None:
    if match.over:
        raise NotNow("match_over", f"The match is {match.status}; it takes no more commands.")


def require_waiting(match: Match) -> None:
    require_not_over(match)
    if match.status != "waiting":
        raise NotNow("match_started", "The match has started; its seats can no longer change.")


def _record(
    match: Match,
    actor: str,
    command: c.Command,
    events: list[Any],
    stamp: Stamp,
    words_drawn: int = 0,
) -> Step:
    evolved = evolve(match, events)
    if ending := _ending(evolved, command, resigned=evolved.resigned != match.resigned):
        events.append(ending)
        evolved = evolve(evolved, [ending])
    entry = next_entry(match.head, actor, command, events, stamp)
    sealed = seal(match.head, entry)
    return Step(entry, sealed, advance(evolved, entry, sealed.hash), words_drawn)


def _ending(match: Match, command: c.Command, resigned: bool) -> c.MatchEnded | None:
    at_limit = match.head.seq + 1 >= MAX_ENTRIES
    if match.status != "playing":
        return _aborted(match) if at_limit and not match.over else None
    game = match.edition.game
    reason: c.Reason
    if game.to_act(match.state):
        if not (at_limit or isinstance(command, c.Abort)):
            return None
        reason = "limit"
    elif resigned:
        reason = "timeout" if isinstance(command, c.Timeout) else "resigned"
    else:
        reason = "completed"
    result = c.Result(reason, tuple(game.standings(match.state)))
    return c.MatchEnded("finished", result, match.seed.hex())


def _aborted(match: Match) -> c.MatchEnded:
    return c.MatchEnded("aborted", None, match.seed.hex())


def _check_entropy(actor: str, command: c.Command) -> None:
    if command.entropy:
        if actor == ENGINE:
            raise Forbidden("not_a_player", "Only players add entropy.")
        check_entropy(command.entropy)


def _check_terms(edition: Edition, command: c.Create) -> None:
    options = settle_options(edition, command.options, command.rated)
    if canonical_json(options) != canonical_json(command.options):
        raise Malformed("The options are not the complete ones that this match must use.")
    if command.content.keys() != edition.content_ids(options).keys():
        raise Malformed("The match does not pin the kinds of content that its game uses.")
    if command.rated and command.clock is None:
        raise Malformed("A rated match needs a clock.")
    if command.signature is not None:
        raise Malformed("`create` cannot be signed: there is no entry yet to have seen.")


def _check_seats(edition: Edition, creator: str, seats: Sequence[Seat]) -> None:
    if creator == ENGINE:
        raise Forbidden("not_a_player", "Only a player creates a match.")
    least, most = edition.min_seats, edition.max_seats
    if not least <= len(seats) <= most:
        wanted = str(least) if least == most else f"{least} to {most}"
        raise Malformed(f"{edition.name} takes {wanted} `seats`, not {len(seats)}.")
    if seats.count(MySeat()) > 1:
        raise Malformed("You can have one seat only: use `me` once in `seats`.")
    invited = [seat.player for seat in seats if isinstance(seat, InviteSeat)]
    if creator in invited:
        raise Malformed("You cannot invite yourself: use a seat of type `me`.")
    if len(set(invited)) < len(invited):
        raise Malformed("Invite each player once only.")
    if HISTORICAL not in edition.bots and any(isinstance(s, HistoricalSeat) for s in seats):
        raise Malformed(f"{edition.name} has no `historical` seats: use a `bot`.")


def _decide_while_waiting(match: Match, actor: str, command: c.Command) -> list[Any]:
    require_waiting(match)
    _require_a_free_seat(match)
    match command:
        case c.Join(ready=True) if not match.created.ready_seconds:
            raise Malformed("The match has no `ready_seconds` to be ready for.")
        case c.Join(seat=seat):
            _check_join(match, actor, seat)
            return [c.SeatTaken(seat, actor)]
        case c.Leave(seat=seat) if match.seat_of(actor) == seat:
            return [c.SeatFreed(seat)]
        case c.Stir() if match.seat_of(actor) is not None:
            return []
        case c.Decline(seat=seat) if match.invitation_of(actor) == seat:
            return [_aborted(match)]
        case c.Abort() if actor in (match.creator, ENGINE):
            return [_aborted(match)]
        case c.Abort():
            raise Forbidden("not_your_match", "Only the creator can call a match off.")
        case c.Create():
            raise NotNow("match_exists", "The match has been created already.")
    raise Forbidden("not_your_seat", "That seat or invitation is not yours.")


def _decide_in_a_deal(match: Match, actor: str, command: c.Command) -> list[Any]:
    """Whoever could leave now, or stir twice, could turn down a deal that they had foreseen."""
    if not isinstance(command, c.Stir):
        raise NotNow("dealing", "The match is about to start: it takes only each person's `stir`.")
    if (seat := match.seat_of(actor)) is None:
        raise Forbidden("not_your_seat", "You have no seat in this match.")
    if seat not in match.to_stir:
        raise NotNow("dealing", "You have stirred for this deal: wait for the start.")
    if not command.entropy:
        raise Malformed("A `stir` for a fair deal needs `entropy`.")
    return []


def _remove(match: Match, actor: str, seat: int, chance: Chance) -> list[Any]:
    if actor != ENGINE:
        raise Forbidden("not_the_engine", "Only the engine removes a seat.")
    if not (0 <= seat < len(match.players) and match.players[seat] in match.sign_all):
        raise Forbidden("not_your_seat", f"Seat {seat} has not promised to sign.")
    if match.status == "playing":
        return _resign(match, seat, chance)
    _require_a_free_seat(match)
    return [c.SeatFreed(seat)]


def _require_a_free_seat(match: Match) -> None:
    if match.ready_to_start:
        raise NotNow("match_full", "Every seat is taken, so the match must start.")


def _check_join(match: Match, actor: str, seat: int) -> None:
    if match.seat_of(actor) is not None:
        raise NotNow("already_seated", "You already have a seat in this match.")
    if seat not in match.free_seats():
        raise NotNow("match_full", "That seat is not free.")
    invitation = match.invitation_of(actor)
    allowed = seat == invitation if invitation is not None else match.invitee(seat) is None
    if actor == ENGINE or not allowed:
        raise Forbidden("not_your_seat", "That seat is kept for someone else.")


def _start(match: Match, actor: str, command: c.Start, at: str, chance: Chance) -> list[Any]:
    if actor != ENGINE:
        raise Forbidden("not_the_engine", "Only the engine starts a match.")
    require_waiting(match)
    if match.free_seats():
        raise NotNow("seats_free", "A match starts only when every seat is taken.")
    if match.deal and match.to_stir and at < match.deal.until:
        raise NotNow("dealing", f"Seat {match.to_stir[0]} has until {match.deal.until} to stir.")
    try:
        setup = setup_with(match, command.facts)
    except msgspec.ValidationError as error:
        raise Malformed(f"In `facts`: {error}.") from error
    game = match.edition.game
    return [c.MatchStarted(command.facts), *game.start(game.initial(setup), chance)]


def _decide_in_play(
    match: Match, actor: str, command: c.Act[Any] | c.Resign | c.Timeout, at: str, chance: Chance
) -> list[Any]:
    seat = command.seat
    if not 0 <= seat < len(match.players) or actor != _rightful_actor(match, command):
        raise Forbidden("not_your_seat", f"The actor has no right to do that for seat {seat}.")
    if match.status != "playing":
        code = "match_not_started" if isinstance(command, c.Resign) else "not_your_turn"
        raise NotNow(code, "The match has not started: wait for its seats to fill, or leave it.")
    if isinstance(command, c.Resign):
        return _resign(match, seat, chance)
    if seat not in match.decisions:
        raise NotNow("not_your_turn", "It is not your turn: wait until `to_act` lists your seat.")
    if isinstance(command, c.Timeout):
        return _time_out(match, seat, at, chance)
    return list(match.edition.game.decide(match.state, seat, command.action, chance))


def _rightful_actor(match: Match, command: c.Act[Any] | c.Resign | c.Timeout) -> str | None:
    player = match.players[command.seat]
    if isinstance(command, c.Timeout):
        return ENGINE if player else None
    if isinstance(command, c.Act) and match.bot_level(command.seat):
        return ENGINE
    return player


def _resign(match: Match, seat: int, chance: Chance) -> list[Any]:
    if seat in match.resigned:
        raise NotNow("already_resigned", "You have already resigned from this match.")
    return [c.SeatResigned(seat), *match.edition.game.withdraw(match.state, seat, chance)]


def _time_out(match: Match, seat: int, at: str, chance: Chance) -> list[Any]:
    deadline = match.deadline(seat)
    if deadline is None or at < deadline:
        raise NotNow("clock_running", f"The clock of seat {seat} has not run out.")
    if match.timeouts_in_a_row[seat] + 1 >= TIMEOUTS_TO_RESIGN:
        return [c.TimedOut(seat), *_resign(match, seat, chance)]
    game, state = match.edition.game, match.state
    return [c.TimedOut(seat), *game.decide(state, seat, game.default_action(state, seat), chance)]
