"""The referee's part in a tournament: the organiser's commands, seeding, and round after round."""

from podium.domain.championships import commands as c
from podium.domain.championships import heats, knockout, swiss
from podium.domain.championships.schedule import lots_from
from podium.domain.championships.state import Championship
from podium.domain.ledger.entry import ENGINE
from podium.domain.ledger.instants import is_instant, later
from podium.domain.matches.chance import shuffled
from podium.domain.matches.commands import DAY_SECONDS
from podium.domain.refusals import Forbidden, Malformed, NotNow

FEWEST_TO_START = 2
MAX_DAYS_AHEAD = 90
# These two keep the stream short without letting anyone spoil a tournament by coming and going.
MAX_DEPARTURES = 3
MAX_ENTRIES_WHILE_JOINING = 2000


def check_terms(terms: c.Terms, created_at: str) -> None:
    places, rounds = len(terms.entrants), len(terms.rounds)
    if not terms.is_tournament:
        instead = "the `format` `swiss`, `knockout` or `heats`"
        if places > c.MAX_ENTRANTS:
            raise Malformed(f"`entrants` must have length <= {c.MAX_ENTRANTS}, or use {instead}.")
        if terms.seeding or terms.table_size or terms.starts_at:
            raise Malformed(f"`seeding`, `table_size` and `starts_at` need {instead}.")
        return
    if not (terms.seeding and terms.clock):
        raise Malformed("A tournament needs a `seeding` and a clock.")
    if bool(terms.table_size) != (terms.format == "heats"):
        raise Malformed("Heats have a `table_size`, and no other format has.")
    if terms.format == "swiss" and rounds > (most := swiss.most_rounds(places)):
        raise Malformed(f"A Swiss of {places} entrants can have {most} `rounds` at most.")
    if terms.format == "knockout" and rounds != (needed := knockout.rounds_for(places)):
        raise Malformed(f"A knockout of {places} entrants has {needed} `rounds`.")
    if terms.format == "heats" and rounds < 2:
        raise Malformed("Heats need 2 `rounds` or more: the last is the final.")
    if (matches := rounds * -(-places // (terms.table_size or 2))) > c.MAX_TOURNAMENT_MATCHES:
        detail = f"That makes {matches} matches, and {c.MAX_TOURNAMENT_MATCHES} is the most."
        raise Malformed(f"{detail} Have fewer `rounds` or `entrants`.")
    if start := terms.starts_at:
        latest = later(created_at, MAX_DAYS_AHEAD * DAY_SECONDS)
        if not (is_instant(start) and created_at < start <= latest):
            raise Malformed(f"`starts_at` must be within the next {MAX_DAYS_AHEAD} days.")


def check_may_enter(now: Championship, player: str) -> None:
    if player in now.removed_players():
        raise Forbidden("not_invited", "The organiser has removed you from this championship.")
    if now.progress.departures.count(player) >= MAX_DEPARTURES:
        detail = f"You have left {MAX_DEPARTURES} times, and cannot enter again."
        raise Forbidden("not_invited", detail)
    if now.terms.is_tournament and now.head.seq >= MAX_ENTRIES_WHILE_JOINING:
        raise NotNow("championship_full", "Too many have come and gone: it takes no more entrants.")


def decide(now: Championship, actor: str, command: c.TournamentCommand, at: str) -> list[c.Event]:
    if not now.terms.is_tournament:
        detail = "Only a Swiss, a knockout or heats can be started early, or lose an entrant so."
        raise NotNow("not_a_tournament", detail)
    match command:
        case c.Start():
            return [_start(now, actor, at)]
        case c.Remove(entrant):
            return _remove(now, actor, entrant)
        case c.Seed(ratings) if actor == ENGINE:
            return [_seed(now, ratings)]
        case c.Pair(tables) if actor == ENGINE:
            return [_pair(now, tables)]
    raise Forbidden("not_the_engine", "Only the engine seeds and pairs.")


def awaits_seeding(now: Championship) -> bool:
    return now.status == "playing" and now.terms.is_tournament and not now.progress.seeds


def awaits_pairing(now: Championship) -> bool:
    """Had it no round left to play, it would have ended with its last match."""
    return now.status == "playing" and bool(now.progress.seeds) and _between_rounds(now)


def fixed_tables(now: Championship) -> c.Tables:
    """The next round of a knockout or of heats, which leave no choice."""
    return knockout.tables(now) if now.terms.format == "knockout" else heats.tables(now)


def next_consequence(now: Championship) -> c.Event | None:
    if now.terms.format == "knockout" and (event := knockout.next_consequence(now)):
        return event
    if now.progress.seeds and _between_rounds(now) and not _has_another_round(now):
        return c.Ended("completed")
    return None


def _between_rounds(now: Championship) -> bool:
    return all(meeting.settled for meeting in reversed(now.meetings))


def _has_another_round(now: Championship) -> bool:
    progress, count = now.progress, len(now.remaining())
    if progress.in_final:
        return False
    if now.terms.format == "swiss":
        most = min(len(now.terms.rounds), swiss.most_rounds(count))
        return count >= FEWEST_TO_START and progress.rounds_paired < most
    return now.terms.format == "knockout" or count >= FEWEST_TO_START


def _start(now: Championship, actor: str, at: str) -> c.Event:
    on_time = actor == ENGINE and now.terms.starts_at and at >= now.terms.starts_at
    if actor != now.creator and not on_time:
        raise Forbidden("not_your_championship", "Only the creator can start a championship.")
    if now.status != "waiting":
        raise NotNow("championship_started", "The championship has started already.")
    if len(now.entered()) < FEWEST_TO_START:
        raise NotNow("too_few_entrants", f"It needs {FEWEST_TO_START} entrants to start.")
    return c.Started()


def _remove(now: Championship, actor: str, entrant: int) -> list[c.Event]:
    if actor != now.creator:
        raise Forbidden("not_your_championship", "Only the creator can remove an entrant.")
    invited = entrant in now.vacancies() and now.invitee(entrant)
    if not (invited or entrant in now.entered()) or entrant in now.progress.removed:
        raise NotNow("nobody_to_remove", "That place is empty, or its entrant has been removed.")
    if now.players[entrant] == actor:
        raise Malformed("You cannot remove yourself: use `withdraw`.")
    removed = c.Removed(entrant, now.people()[entrant])
    still_in = now.status == "playing" and entrant not in now.withdrawn
    return [removed, c.Withdrawn(entrant)] if still_in else [removed]


def _seed(now: Championship, ratings: c.Ratings | None) -> c.Event:
    """Lots come from the last entry's hash, which no entrant knew when they took their place."""
    if not awaits_seeding(now):
        raise NotNow("fixture_not_ready", "A tournament is seeded once, just after its start.")
    if (ratings is None) != (now.terms.seeding == "lot"):
        raise Malformed("Seeding by rating has `ratings`, and seeding by lot has none.")
    order = shuffled(now.entered(), lots_from(now.head.hash))
    if ratings:
        figures = ratings.figures
        if [each is None for each in figures] != [each is None for each in now.players]:
            raise Malformed("Every person has a rating, and no other place has.")
        order.sort(key=lambda n: (figures[n] is None, -(figures[n] or 0)))
    return c.Seeded(tuple(order), ratings)


def _pair(now: Championship, tables: c.Tables) -> c.Event:
    if not awaits_pairing(now):
        raise NotNow("fixture_not_ready", "A round is paired once the one before it is over.")
    number = now.progress.rounds_paired
    if now.terms.format == "swiss":
        swiss.Field.of(now).check(tables)
        return c.Paired(number, tables, final=False)
    if tables != fixed_tables(now):
        raise Malformed(f"These are not the tables that the format gives for round {number}.")
    final = len(tables) == 1 if now.terms.format == "knockout" else heats.final_is_next(now)
    return c.Paired(number, tables, final)
