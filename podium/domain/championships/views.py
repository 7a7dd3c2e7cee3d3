"""A championship as the API shows it. Nothing in one is secret."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import UNSET, UnsetType, field
from msgspec.structs import asdict

from podium.domain.championships.commands import Ending, Format
from podium.domain.championships.standings import ChampionshipRow
from podium.domain.championships.state import Championship, FixtureStatus, Meeting
from podium.domain.matches.bot_accounts import BotMark, bot_mark
from podium.domain.matches.commands import Clock, Status
from podium.domain.matches.seats import BotLevel, BotSeat, HistoricalSeat, InviteSeat
from podium.domain.records import Record
from podium.domain.shapes import GameOptions, Instant


class ChampionshipRound(Record, frozen=True):
    """One match of all the entrants, or in a round robin one match for each pair of them."""

    options: GameOptions = field(default_factory=dict)


class ChampionshipEntrant(Record, frozen=True):
    """`player` is who has joined, or is invited. An erased player's `name` is null."""

    entrant: int
    type: Literal["player", "open", "invite", "bot", "historical"]
    player: str | None = None
    name: str | None = None
    withdrawn: bool = False
    level: BotLevel | UnsetType = UNSET
    driver: str | UnsetType = UNSET
    bot: BotMark = UNSET


class ChampionshipFinish(Record, frozen=True):
    """What one fixture gave one entrant. `match` is null for a walkover."""

    fixture: int
    round: int
    match: str | None
    place: int
    points: int


class ChampionshipStanding(ChampionshipRow, frozen=True):
    """An entrant's line of the table, and the matches behind it."""

    player: str | None
    name: str | None
    matches: list[ChampionshipFinish]
    bot: BotMark = UNSET


class ChampionshipFixture(Record, frozen=True):
    """`entrants` are by seat. `seq` and `hash` are of the match's last entry, once it is scored."""

    fixture: int
    round: int
    entrants: tuple[int, ...]
    status: FixtureStatus
    match: str | None
    seq: int | None
    hash: str | None


class ChampionshipSummary(Record, frozen=True):
    """A championship in a list. `reason` says why it ended."""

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


class ChampionshipView(ChampionshipSummary, frozen=True):
    """A championship after entry `seq`. `you` is the caller's number among the entrants.

    `current_match` is the caller's match in play, else the earliest in play, else null.
    """

    seq: int
    hash: str
    position: int
    you: int | None
    current_match: str | None
    standings: list[ChampionshipStanding]
    fixtures: list[ChampionshipFixture]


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
        entrants=[_entrant(championship, n, names) for n in range(len(terms.entrants))],
        fixtures_settled=sum(meeting.settled for meeting in championship.meetings),
        fixtures_total=len(championship.meetings),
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
    return ChampionshipView(
        **asdict(summary),
        seq=championship.head.seq,
        hash=championship.head.hash,
        position=position,
        you=you,
        current_match=yours_first[0].match if playing else None,
        standings=[_standing(championship, row, summary.entrants[row.entrant]) for row in table],
        fixtures=[_fixture(n, meeting) for n, meeting in enumerate(championship.meetings)],
    )


def finishes_of(championship: Championship, entrant: int) -> list[ChampionshipFinish]:
    return [
        ChampionshipFinish(fixture, meeting.round, meeting.match, award.place, award.points)
        for fixture, meeting in enumerate(championship.meetings)
        for award in meeting.awards
        if award.entrant == entrant
    ]


def _standing(
    championship: Championship, row: ChampionshipRow, who: ChampionshipEntrant
) -> ChampionshipStanding:
    finishes = finishes_of(championship, row.entrant)
    return ChampionshipStanding(
        **asdict(row), player=who.player, name=who.name, matches=finishes, bot=who.bot
    )


def _fixture(number: int, meeting: Meeting) -> ChampionshipFixture:
    seq, last_hash = (meeting.cited.seq, meeting.cited.hash) if meeting.cited else (None, None)
    return ChampionshipFixture(
        number, meeting.round, meeting.entrants, meeting.status, meeting.match, seq, last_hash
    )


def _entrant(
    championship: Championship, number: int, names: Mapping[str, str]
) -> ChampionshipEntrant:
    if player := championship.players[number]:
        withdrawn, bot = number in championship.withdrawn, bot_mark(player)
        return ChampionshipEntrant(number, "player", player, names.get(player), withdrawn, bot=bot)
    match championship.terms.entrants[number]:
        case InviteSeat(invitee):
            name = names.get(invitee)
            return ChampionshipEntrant(number, "invite", invitee, name, bot=bot_mark(invitee))
        case BotSeat(level):
            return ChampionshipEntrant(number, "bot", name=f"{level.capitalize()} bot", level=level)
        case HistoricalSeat(str(driver)):
            name = championship.terms.drivers[driver]
            return ChampionshipEntrant(number, "historical", name=name, driver=driver)
    return ChampionshipEntrant(number, "open")
