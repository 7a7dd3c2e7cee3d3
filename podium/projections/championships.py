"""Championships and their standings."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from podium.domain.championships import commands as c
from podium.domain.championships.standings import ChampionshipRow, standings
from podium.domain.championships.state import KIND, Championship, apply
from podium.domain.ledger.entry import Head, stream_id
from podium.domain.matches.commands import MatchEnded, Status
from podium.domain.records import Record
from podium.projections.projection import Connection, Projection, Recorded

_NO_LIMIT = 2**62
_MOST_LISTED_BYTES = 2_000_000
_TABLES = (
    "championships",
    "championship_standings",
    "championship_players",
    "championship_matches",
)
# The championships' engine joins these queries with the tables of erasures and of due work.
WITH_A_MATCH_TO_SCORE = "select championship from championship_matches where ended"
NEEDED_PLAYERS = "select championship, player from championship_players where needed"

_decode = msgspec.json.Decoder(Championship).decode


class Listed(NamedTuple):
    """A championship, with the positions of its first and last entries."""

    championship: Championship
    position: int
    last_position: int


class ChampionshipFilter(Record, frozen=True):
    game: str | None = None
    player: str | None = None
    status: Status | None = None
    joinable: bool | None = None


async def find(
    connection: Connection,
    wanted: ChampionshipFilter,
    before: int | None,
    limit: int,
    private_ids: str,
    viewer: str | None,
) -> list[Listed | None]:
    """Newest first. `private_ids` is a query for those that only their own people see waiting.

    A tournament's state can be large, so each one past `_MOST_LISTED_BYTES` in all is None.
    """
    source = "championships c"
    if wanted.player:
        source += " join championship_players using (position)"
    given = {k: v for k, v in msgspec.structs.asdict(wanted).items() if v is not None}
    public = f"not exists (select from ({private_ids}) p where p.id = c.id)"
    own = "select from championship_players o where o.player = $3 and o.position = c.position"
    joinable = f"(joinable and {public})"
    columns = (joinable if column == "joinable" else column for column in given)
    where = "".join(f" and {column} = ${number}" for number, column in enumerate(columns, start=4))
    where += f" and (status <> 'waiting' or {public} or exists ({own}))"
    rows = await connection.fetch(
        "select case when sum(octet_length(state)) over (order by position desc)"
        f" - octet_length(state) < {_MOST_LISTED_BYTES} then state end, position, last_position"
        f" from (select state, position, last_position from {source} where position < $1{where}"
        "  order by position desc limit $2) page order by position desc",
        _NO_LIMIT if before is None else before,
        limit,
        viewer,
        *given.values(),
    )
    return [Listed(_decode(row[0]), row[1], row[2]) if row[0] else None for row in rows]


async def by_id(connection: Connection, ids: Sequence[str]) -> dict[str, Championship]:
    query = "select id, state from championships where id = any ($1)"
    return {row[0]: _decode(row[1]) for row in await connection.fetch(query, ids)}


async def with_table(
    connection: Connection, championship_id: str
) -> tuple[Listed, list[ChampionshipRow]] | None:
    """One query reads both, so they are of the same moment."""
    row = await connection.fetchrow(
        "select state, position, last_position, array("
        "  select array[rank, entrant, points, played, wins] from championship_standings"
        "  where championship = $1 order by rank, entrant"
        ") from championships where id = $1",
        championship_id,
    )
    if row is None:
        return None
    return Listed(_decode(row[0]), row[1], row[2]), [ChampionshipRow(*line) for line in row[3]]


async def open_or_changed(
    connection: Connection, player: str, since: int, newest: int
) -> list[str]:
    """Among a player's newest championships, those that go on or have changed since a position."""
    rows = await connection.fetch(
        "select id from championships where position = any (array("
        "  select position from championship_players where player = $1"
        "  order by position desc limit $3"
        ")) and (status in ('waiting', 'playing') or last_position > $2)",
        player,
        since,
        newest,
    )
    return [row[0] for row in rows]


async def waiting_for(connection: Connection, match_id: str) -> str | None:
    """The id of the championship that has yet to score a match."""
    query = "select championship from championship_matches where match = $1"
    found: str | None = await connection.fetchval(query, match_id)
    return found


async def matches_to_score(connection: Connection, championship_id: str) -> set[str]:
    query = "select match from championship_matches where championship = $1 and ended"
    return {row[0] for row in await connection.fetch(query, championship_id)}


async def unstarted_of(connection: Connection, creator: str) -> list[Championship]:
    """The championships that a player has created, and that have yet to start."""
    rows = await connection.fetch(
        "select state from championships join championship_players using (position)"
        " where player = $1 and counted and status = 'waiting'",
        creator,
    )
    return [each for row in rows if (each := _decode(row[0])).creator == creator]


async def count_open(connection: Connection, player: str) -> int:
    query = "select count(*) from championship_players where player = $1 and counted"
    return int(await connection.fetchval(query, player))


async def _apply(connection: Connection, entries: Sequence[Recorded]) -> None:
    own = [entry for entry in entries if entry.stream.startswith(f"{KIND}:")]
    if own:
        await _save(connection, await _advance(connection, own))
    if ended := [stream_id(entry.stream) for entry in entries if entry.events_of(MatchEnded)]:
        await connection.execute(
            "update championship_matches set ended = true where match = any ($1)", ended
        )


async def _advance(connection: Connection, entries: Sequence[Recorded]) -> list[Listed]:
    rows = await connection.fetch(
        "select id, state, position, last_position from championships where id = any ($1)",
        list({stream_id(entry.stream) for entry in entries}),
    )
    listed = {row[0]: Listed(_decode(row[1]), row[2], row[3]) for row in rows}
    for entry in entries:
        before = listed.get(stream_id(entry.stream))
        events = msgspec.convert(entry.events, list[c.Event])
        head = Head(entry.stream, entry.seq, entry.hash, entry.at)
        after = apply(before.championship if before else None, head, entry.actor, events)
        listed[after.id] = Listed(after, (before or entry).position, entry.position)
    return list(listed.values())


async def _save(connection: Connection, listed: list[Listed]) -> None:
    championships = [each.championship for each in listed]
    ids = [each.id for each in championships]
    await connection.executemany(
        "insert into championships values ($1, $2, $3, $4, $5, $6, $7) on conflict (id)"
        " do update set last_position = $3, status = $5, joinable = $6, state = $7",
        [
            (each.id, first, last, each.terms.game, each.status, _joinable(each), _encode(each))
            for each, first, last in listed
        ],
    )
    for table in ("championship_standings", "championship_players"):
        await connection.execute(f"delete from {table} where championship = any ($1)", ids)
    await connection.executemany(
        "insert into championship_standings values ($1, $2, $3, $4, $5, $6)",
        [
            (each.id, *msgspec.structs.astuple(row))
            for each in championships
            for row in standings(each)
        ],
    )
    await connection.executemany(
        "insert into championship_players values ($1, $2, $3, $4, $5)",
        [
            (player, position, each.id, *_involvement(each, player))
            for each, position, _ in listed
            for player in {each.creator, *filter(None, each.people())}
        ],
    )
    await _save_matches(connection, championships)


async def _save_matches(connection: Connection, championships: list[Championship]) -> None:
    playing = {
        each.meetings[fixture].match: each.id
        for each in championships
        if not each.over
        for fixture in each.in_play()
    }
    begun = {meeting.match for each in championships for meeting in each.meetings if meeting.match}
    await connection.execute(
        "delete from championship_matches where match = any ($1)", list(begun - playing.keys())
    )
    await connection.executemany(
        "insert into championship_matches values ($1, $2) on conflict do nothing", playing.items()
    )


def _joinable(championship: Championship) -> bool:
    return championship.status == "waiting" and bool(championship.open_vacancies())


def _involvement(championship: Championship, player: str) -> tuple[bool, bool]:
    """The columns `counted` and `needed`."""
    if championship.over:
        return False, False
    entrant = championship.entrant_of(player)
    competing = entrant is not None and entrant not in championship.withdrawn
    return (
        competing or player == championship.creator,
        competing or championship.status == "waiting",
    )


def _encode(championship: Championship) -> str:
    return msgspec.json.encode(championship).decode()


CHAMPIONSHIP_PROJECTIONS = (Projection("championships", _TABLES, _apply),)
