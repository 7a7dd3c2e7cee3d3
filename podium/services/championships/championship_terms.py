"""Turns a request for a championship into its full terms, and tries them before anyone joins."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from podium.domain.championships import commands as c
from podium.domain.championships.matches import seats_of
from podium.domain.championships.referee import count_people
from podium.domain.championships.state import Championship
from podium.domain.championships.views import ChampionshipRound
from podium.domain.ledger.canonical import in_stored_order
from podium.domain.matches.bot_accounts import require_people_if_rated
from podium.domain.matches.commands import DAY_SECONDS, Clock, ReadySeconds
from podium.domain.matches.game import HISTORICAL, Edition
from podium.domain.matches.referee import plain, settle_options
from podium.domain.matches.seats import HistoricalSeat, Id, OpenSeat, Seat, is_automatic
from podium.domain.records import JsonObject, Record
from podium.domain.refusals import Malformed
from podium.domain.shapes import GameOptions
from podium.services.matches.match_writer import MatchWriter, NewMatch
from podium.system.installed import seed_library

DEFAULT_POINTS = {"series": (25, 18, 15, 12, 10, 8, 6, 4, 2, 1), "round_robin": (2, 0)}
DEFAULT_ROUNDS = {"series": 3, "round_robin": 2}


Rounds = Annotated[
    tuple[ChampionshipRound, ...], msgspec.Meta(min_length=1, max_length=c.MAX_ROUNDS)
]


class NewChampionship(Record, frozen=True):
    """`options` are for every round, and a round's own override them.

    With several people, or if it is rated, the clock is a day for each decision unless given.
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


async def settle_terms(writer: MatchWriter, creator: str, request: NewChampionship) -> c.Terms:
    edition = writer.edition_of(request.game)
    await writer.invitations.check(creator, request.entrants)
    require_people_if_rated(request.rated, creator, request.entrants)
    form = _format(edition, request)
    rounds = _rounds(edition, request, form, await writer.content_on_offer(edition))
    entrants, drivers = await _with_drivers(writer, creator, edition, request.entrants, rounds[0])
    needs_clock = request.rated or count_people(entrants) > 1
    return c.Terms(
        game=edition.id,
        format=form,
        entrants=entrants,
        drivers=in_stored_order(drivers),
        rounds=rounds,
        points=request.points or DEFAULT_POINTS[form][: len(entrants)],
        min_seats=max(2, edition.min_seats),
        rated=request.rated,
        clock=request.clock or (Clock(DAY_SECONDS) if needs_clock else None),
        ready_seconds=request.ready_seconds or msgspec.UNSET,
    )


async def rehearse(writer: MatchWriter, championship: Championship) -> None:
    """Raises the refusal that any of its matches would get. Nothing is stored."""
    terms, tried = championship.terms, []
    for meeting in championship.meetings:
        seats = tuple(
            seat if is_automatic(seat) else OpenSeat()
            for seat in seats_of(championship, meeting.entrants)
        )
        options = terms.rounds[meeting.round].options
        if (options, set(seats)) not in tried:
            tried.append((options, set(seats)))
            await writer.draft(championship.creator, NewMatch(terms.game, seats, options))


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
    if request.rounds:
        own = [each.options for each in request.rounds]
    else:
        unset = fair.keys() - request.options.keys()
        tour = _tour(edition, unset, offered) if form == "series" else []
        own = tour or [{}] * DEFAULT_ROUNDS[form]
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
