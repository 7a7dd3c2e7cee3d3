"""Turns a request for a championship into its full terms, and tries them before anyone joins."""

from collections.abc import Sequence
from datetime import datetime
from itertools import cycle, islice
from typing import Annotated

import msgspec

from podium.domain.championships import commands as c
from podium.domain.championships import knockout, swiss
from podium.domain.championships.matches import seats_of
from podium.domain.championships.referee import count_people
from podium.domain.championships.state import Championship
from podium.domain.championships.views import ChampionshipRound
from podium.domain.ledger.canonical import in_stored_order
from podium.domain.ledger.instants import instant
from podium.domain.matches.bot_accounts import require_people_if_rated
from podium.domain.matches.commands import DAY_SECONDS, Clock, ReadySeconds
from podium.domain.matches.game import HISTORICAL, Edition
from podium.domain.matches.referee import plain, settle_options
from podium.domain.matches.seats import HistoricalSeat, Id, OpenSeat, Seat, is_automatic
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Malformed
from podium.domain.shapes import GameOptions
from podium.services.accounts.names import MAX_NAME_LENGTH
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.system.installed import seed_library

RACE_POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
DUEL_POINTS = (2, 0)
DEFAULT_ROUNDS = {"series": 3, "round_robin": 2, "heats": 4}


Rounds = Annotated[
    tuple[ChampionshipRound, ...], msgspec.Meta(min_length=1, max_length=c.MAX_ROUNDS)
]


ChampionshipName = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)]


class NewChampionship(Record, frozen=True):
    """`options` are for every round, and a round's own override them.

    With several people, or if it is rated, the clock is a day for each decision unless given.
    `seeding`, `table_size` and `starts_at` are for the formats `swiss`, `knockout` and `heats`.
    The open places of a `private` one need its `join_code`.
    """

    game: Id
    entrants: c.Entrants
    format: c.Format | None = None
    options: GameOptions = msgspec.field(default_factory=dict)
    rounds: Rounds | None = None
    points: c.Points | None = None
    rated: bool = False
    clock: Clock | None = None
    ready_seconds: ReadySeconds | msgspec.UnsetType | None = msgspec.UNSET
    name: ChampionshipName | msgspec.UnsetType | None = msgspec.UNSET
    private: bool | msgspec.UnsetType = msgspec.UNSET
    seeding: c.Seeding | msgspec.UnsetType = msgspec.UNSET
    table_size: c.TableSize | msgspec.UnsetType = msgspec.UNSET
    starts_at: Annotated[datetime, msgspec.Meta(tz=True)] | msgspec.UnsetType = msgspec.UNSET


async def settle_terms(writer: MatchWriter, creator: str, request: NewChampionship) -> c.Terms:
    edition = writer.edition_of(request.game)
    await writer.invitations.check(creator, request.entrants)
    require_people_if_rated(request.rated, creator, request.entrants)
    form = _format(edition, request)
    rounds = _rounds(edition, request, form, await writer.content_on_offer(edition))
    entrants, drivers = await _with_drivers(writer, creator, edition, request.entrants, rounds[0])
    is_tournament = form in c.TOURNAMENT_FORMATS
    needs_clock = is_tournament or request.rated or count_people(entrants) > 1
    table_size = _table_size(edition, request)
    in_a_race = len(entrants) if form == "series" else table_size
    return c.Terms(
        game=edition.id,
        format=form,
        entrants=entrants,
        drivers=in_stored_order(drivers),
        rounds=rounds,
        points=request.points or (RACE_POINTS[:in_a_race] if in_a_race else DUEL_POINTS),
        min_seats=max(2, edition.min_seats),
        rated=request.rated,
        clock=request.clock or (Clock(DAY_SECONDS) if needs_clock else None),
        ready_seconds=request.ready_seconds or msgspec.UNSET,
        seeding=request.seeding or ("rating" if is_tournament else msgspec.UNSET),
        table_size=table_size,
        starts_at=_instant_of(request.starts_at) if request.starts_at else msgspec.UNSET,
    )


def most_seats(championship: Championship) -> list[tuple[Seat, ...]]:
    """The seats of each match. A tournament's are not known yet, so a round counts as one match."""
    terms = championship.terms
    if not terms.is_tournament:
        return [seats_of(championship, meeting.entrants) for meeting in championship.meetings]
    if terms.format == "knockout":
        # Each bot loses one tie at most, and a tie is at most two matches of two seats.
        return [terms.entrants] * min(4, 2 * len(terms.rounds))
    return [terms.entrants] * len(terms.rounds)


async def rehearse(writer: MatchWriter, championship: Championship) -> None:
    """Raises the refusal that any of its matches would get. Nothing is stored."""
    terms, tried = championship.terms, []
    for number, seated in _samples(championship):
        seats = tuple(seat if is_automatic(seat) else OpenSeat() for seat in seated)
        options = terms.rounds[number].options
        if (options, set(seats)) not in tried:
            tried.append((options, set(seats)))
            await writer.draft(championship.creator, NewMatch(terms.game, seats, options))


def _samples(championship: Championship) -> list[tuple[int, tuple[Seat, ...]]]:
    """Rounds with their seats. In a tournament, each kind of entrant tries a full table."""
    terms = championship.terms
    if not terms.is_tournament:
        return [(m.round, seats_of(championship, m.entrants)) for m in championship.meetings]
    others = (OpenSeat(),) * (min(terms.table_size or 2, len(terms.entrants)) - 1)
    kinds = dict.fromkeys((OpenSeat(), *filter(is_automatic, terms.entrants)))
    return [(number, (kind, *others)) for number in range(len(terms.rounds)) for kind in kinds]


def _instant_of(moment: datetime) -> str:
    try:
        return instant(moment)
    except OverflowError:
        raise Malformed("`starts_at` is too far from the present.") from None


def _table_size(edition: Edition, request: NewChampionship) -> int | msgspec.UnsetType:
    most = min(edition.max_seats, c.MAX_ENTRANTS)
    if request.format != "heats":
        return request.table_size
    if most < 3:
        raise Malformed(f"{edition.name} seats two: use the `format` `swiss` or `knockout`.")
    if (request.table_size or most) > most:
        raise Malformed(f"{edition.name} seats {most}: that is the largest `table_size`.")
    return request.table_size or most


def _format(edition: Edition, request: NewChampionship) -> c.Format:
    count, most = len(request.entrants), edition.max_seats
    if request.format == "series" and count > most:
        detail = f"{edition.name} seats {most}, not {count}: use the `format` `round_robin`."
        raise Malformed(detail)
    return request.format or ("series" if most > 2 and count <= most else "round_robin")


def _rounds(
    edition: Edition, request: NewChampionship, form: c.Format, offered: set[tuple[str, str]]
) -> tuple[c.Round, ...]:
    # The defaults of rated play are those that favour nobody, such as a grid drawn by lot.
    fair = plain(settle_options(edition, {}, rated=True))
    places = len(request.entrants)
    to_halve = knockout.rounds_for(places)
    if request.rounds:
        own = [each.options for each in request.rounds]
    else:
        unset = fair.keys() - request.options.keys()
        tour = _tour(edition, unset, offered) if form in ("series", "heats") else []
        count = DEFAULT_ROUNDS.get(form) or min(to_halve + 1, swiss.most_rounds(places))
        own = tour if tour and form == "series" else list(islice(cycle(tour or [{}]), count))
    if form == "knockout":
        own = list(islice(cycle(own), to_halve))
    settled = (settle_options(edition, fair | request.options | o, request.rated) for o in own)
    return tuple(c.Round(in_stored_order(plain(options))) for options in settled)


def _tour(edition: Edition, unset: set[str], offered: set[tuple[str, str]]) -> list[JsonObject]:
    """A round for each document, such as a track, of a kind that the game comes with several of."""
    for kind, documents in seed_library(edition).items():
        if kind in unset and len(documents) > 1:
            return [{kind: each} for each in documents if (kind, each) in offered][: c.MAX_ROUNDS]
    return []


async def _with_drivers(
    writer: MatchWriter, creator: str, edition: Edition, entrants: Sequence[Seat], first: c.Round
) -> tuple[tuple[Seat, ...], dict[str, str]]:
    """The game itself picks the unnamed drivers, in a match that is never stored."""
    historical = [n for n, seat in enumerate(entrants) if isinstance(seat, HistoricalSeat)]
    if not historical:
        return tuple(entrants), {}
    if HISTORICAL not in edition.bots:
        raise Malformed(f"{edition.name} has no `historical` entrants: use a `bot`.")
    if len(historical) > edition.max_seats:
        raise Malformed(f"{edition.name} takes {edition.max_seats} historical drivers at most.")
    seats = [entrants[number] for number in historical]
    seats += [HistoricalSeat()] * (edition.min_seats - len(seats))
    steps = await writer.draft(creator, NewMatch(edition.id, tuple(seats), first.options))
    settled, names = list(entrants), {}
    for seat, number in enumerate(historical):
        if persona := edition.persona(steps[-1].match.state, seat):
            settled[number], names[persona.id] = HistoricalSeat(persona.id), persona.name
    return tuple(settled), names
