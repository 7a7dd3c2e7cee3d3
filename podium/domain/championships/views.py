"""A championship as the API shows it. Nothing in one is secret."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import UNSET, UnsetType, field
from msgspec.structs import asdict, replace

from podium.domain.championships.commands import Ending, Format, Seeding
from podium.domain.championships.standings import ChampionshipRow, buchholz
from podium.domain.championships.state import Championship, FixtureStatus, Meeting, OrganiserAct
from podium.domain.matches.bot_accounts import BotMark, bot_mark
from podium.domain.matches.commands import Clock, Status
from podium.domain.matches.seats import BotLevel, BotSeat, HistoricalSeat, InviteSeat
from podium.domain.records import Record
from podium.domain.shapes import GameOptions, Instant


class ChampionshipRound(Record, frozen=True):
    """The options of a round's matches."""

    options: GameOptions = field(default_factory=dict)


class ChampionshipEntrant(Record, frozen=True):
    """`player` is who has joined, or is invited. An erased player's `name` is null.

    A tournament that has started gives each a `seed`, from 1, and any `rating` that decided it.
    One whom the organiser `removed` is `withdrawn` too.
    """

    entrant: int
    type: Literal["player", "open", "invite", "bot", "historical"]
    player: str | None = None
    name: str | None = None
    withdrawn: bool = False
    level: BotLevel | UnsetType = UNSET
    driver: str | UnsetType = UNSET
    bot: BotMark = UNSET
    seed: int | UnsetType = UNSET
    rating: int | UnsetType = UNSET
    removed: bool | UnsetType = UNSET


class ChampionshipFinish(Record, frozen=True):
    """What one fixture gave one entrant. `match` is null for a walkover."""

    fixture: int
    round: int
    match: str | None
    place: int
    points: int


class ChampionshipStanding(ChampionshipRow, frozen=True):
    """An entrant's line of the table, and the matches behind it. A Swiss has `buchholz`."""

    player: str | None
    name: str | None
    matches: list[ChampionshipFinish]
    bot: BotMark = UNSET
    buchholz: int | UnsetType = UNSET


class ChampionshipFixture(Record, frozen=True):
    """`entrants` are by seat. `seq` and `hash` are of the match's last entry, once it is scored.

    In a knockout, `through` is who went on from it, and `replay_of` the draw that it repeats.
    `final` marks the last round of a knockout or of heats.
    """

    fixture: int
    round: int
    entrants: tuple[int, ...]
    status: FixtureStatus
    match: str | None
    seq: int | None
    hash: str | None
    through: int | UnsetType = UNSET
    replay_of: int | UnsetType = UNSET
    final: bool | UnsetType = UNSET


class ChampionshipAct(OrganiserAct, frozen=True):
    """What a tournament's creator did in entry `seq`. A removal says whom it removed."""

    name: str | None = None


class ChampionshipSummary(Record, frozen=True, kw_only=True):
    """A championship in a list. `reason` says why it ended.

    A tournament's `fixtures_total` grows as each round is paired.
    """

    id: str
    game: str
    format: Format
    status: Status
    reason: Ending | None
    rated: bool
    clock: Clock | None
    points: tuple[int, ...]
    rounds: list[ChampionshipRound]
    creator: str
    created_at: Instant
    finished_at: Instant | None
    entrants: list[ChampionshipEntrant]
    fixtures_settled: int
    fixtures_total: int
    name: str | UnsetType = UNSET
    private: bool | UnsetType = UNSET
    ready_seconds: int | UnsetType = UNSET
    seeding: Seeding | UnsetType = UNSET
    table_size: int | UnsetType = UNSET
    starts_at: Instant | UnsetType = UNSET


class ChampionshipView(ChampionshipSummary, frozen=True, kw_only=True):
    """A championship after entry `seq`. `you` is the caller's number among the entrants.

    `current_match` is the caller's match in play, else the earliest in play, else null.
    `join_code` is given to the creator of a private one while it waits.
    """

    seq: int
    hash: str
    position: int
    you: int | None
    current_match: str | None
    standings: list[ChampionshipStanding]
    fixtures: list[ChampionshipFixture]
    acts: list[ChampionshipAct] | UnsetType = UNSET
    join_code: str | UnsetType = UNSET


def named_in(championship: Championship) -> list[str | None]:
    """The players whose names its view shows."""
    return [*championship.people(), *championship.removed_players()]


def championship_summary(
    championship: Championship, names: Mapping[str, str]
) -> ChampionshipSummary:
    terms = championship.terms
    return ChampionshipSummary(
        id=championship.id,
        game=terms.game,
        format=terms.format,
        status=championship.status,
        reason=championship.ending,
        rated=terms.rated,
        clock=terms.clock,
        points=terms.points,
        rounds=[ChampionshipRound(each.options) for each in terms.rounds],
        creator=championship.creator,
        created_at=championship.created_at,
        finished_at=championship.head.at if championship.over else None,
        entrants=_entrants(championship, names),
        fixtures_settled=sum(meeting.settled for meeting in championship.meetings),
        fixtures_total=len(championship.meetings),
        ready_seconds=terms.ready_seconds,
        seeding=terms.seeding,
        table_size=terms.table_size,
        starts_at=terms.starts_at,
    )


def championship_view(
    championship: Championship,
    table: Sequence[ChampionshipRow],
    position: int,
    viewer: str | None,
    names: Mapping[str, str],
) -> ChampionshipView:
    summary, you = championship_summary(championship, names), championship.entrant_of(viewer)
    playing = [championship.meetings[fixture] for fixture in championship.in_play()]
    yours_first = sorted(playing, key=lambda meeting: you not in meeting.entrants)
    acts = [
        ChampionshipAct(**asdict(act), name=names.get(act.player or ""))
        for act in championship.progress.acts
    ]
    return ChampionshipView(
        **asdict(summary),
        seq=championship.head.seq,
        hash=championship.head.hash,
        position=position,
        you=you,
        current_match=yours_first[0].match if playing else None,
        standings=_standings(championship, table, summary.entrants),
        fixtures=[_fixture(championship, *each) for each in enumerate(championship.meetings)],
        acts=acts if championship.terms.is_tournament else UNSET,
    )


def _standings(
    championship: Championship,
    table: Sequence[ChampionshipRow],
    entrants: Sequence[ChampionshipEntrant],
) -> list[ChampionshipStanding]:
    finishes = defaultdict(list)
    for fixture, meeting in enumerate(championship.meetings):
        for award in meeting.awards:
            finishes[award.entrant].append(
                ChampionshipFinish(fixture, meeting.round, meeting.match, award.place, award.points)
            )
    tie_breaks = buchholz(championship) if championship.terms.format == "swiss" else None
    return [
        ChampionshipStanding(
            **asdict(row),
            player=entrants[row.entrant].player,
            name=entrants[row.entrant].name,
            matches=finishes[row.entrant],
            bot=entrants[row.entrant].bot,
            buchholz=tie_breaks[row.entrant] if tie_breaks else UNSET,
        )
        for row in table
    ]


def _fixture(championship: Championship, number: int, meeting: Meeting) -> ChampionshipFixture:
    progress = championship.progress
    return ChampionshipFixture(
        fixture=number,
        round=meeting.round,
        entrants=meeting.entrants,
        status=meeting.status,
        match=meeting.match,
        seq=meeting.cited.seq if meeting.cited else None,
        hash=meeting.cited.hash if meeting.cited else None,
        through=meeting.through,
        replay_of=meeting.replay_of,
        final=(progress.in_final and meeting.round == progress.rounds_paired - 1) or UNSET,
    )


def _entrants(championship: Championship, names: Mapping[str, str]) -> list[ChampionshipEntrant]:
    entrants = [_entrant(championship, n, names) for n in range(len(championship.players))]
    progress = championship.progress
    for seed, number in enumerate(progress.seeds, start=1):
        rating = progress.ratings.figures[number] if progress.ratings else None
        entrants[number] = replace(
            entrants[number], seed=seed, rating=UNSET if rating is None else rating
        )
    for number in progress.removed:
        entrants[number] = replace(entrants[number], withdrawn=True, removed=True)
    return entrants


def _entrant(
    championship: Championship, number: int, names: Mapping[str, str]
) -> ChampionshipEntrant:
    if player := championship.players[number]:
        withdrawn, bot = number in championship.withdrawn, bot_mark(player)
        return ChampionshipEntrant(number, "player", player, names.get(player), withdrawn, bot=bot)
    match championship.terms.entrants[number]:
        case InviteSeat(invitee) if not championship.progress.started:
            name = names.get(invitee)
            return ChampionshipEntrant(number, "invite", invitee, name, bot=bot_mark(invitee))
        case BotSeat(level):
            return ChampionshipEntrant(number, "bot", name=f"{level.capitalize()} bot", level=level)
        case HistoricalSeat(str(driver)):
            name = championship.terms.drivers[driver]
            return ChampionshipEntrant(number, "historical", name=name, driver=driver)
    return ChampionshipEntrant(number, "open")
