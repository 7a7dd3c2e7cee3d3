"""Lists of matches, by game, player and status, and each player's podiums."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import msgspec
from msgspec import UNSET

from podium.domain.ledger.entry import stream_id
from podium.domain.matches import commands as c
from podium.domain.matches.chart import is_charted
from podium.domain.matches.seats import InviteSeat, is_automatic
from podium.domain.records import Record
from podium.domain.replies.results import PodiumPlace
from podium.projections.projection import Connection, Projection, Recorded

_NO_LIMIT = 2**62


class Listing(msgspec.Struct):
    id: str
    position: int
    created: c.MatchCreated
    creator: str
    created_at: str
    players: list[str | None]
    status: c.Status = "waiting"
    finished_at: str | None = None
    result: c.Result | None = None
    start_seq: int | None = None

    def joinable(self) -> bool:
        return self.status == "waiting" and any(
            player is None and not is_automatic(seat) and not isinstance(seat, InviteSeat)
            for seat, player in zip(self.created.seats, self.players, strict=True)
        )

    def people(self) -> dict[str, bool]:
        """Everyone who is seated (True) or only invited (False)."""
        invited = (seat.player for seat in self.created.seats if isinstance(seat, InviteSeat))
        return dict.fromkeys(invited, False) | dict.fromkeys(filter(None, self.players), True)


class MatchFilter(Record, frozen=True):
    game: str | None = None
    player: str | None = None
    status: c.Status | None = None
    joinable: bool | None = None
    creator: str | None = None
    id: str | None = None


class Ending(Record, frozen=True):
    """The instant and the position at which a match finished. Exports are in that order."""

    at: str
    position: int
    match: str


_decode = msgspec.json.Decoder(Listing).decode


async def find(
    connection: Connection, wanted: MatchFilter, before: int | None, limit: int, private_ids: str
) -> list[Listing]:
    """Newest first. `private_ids` is a query for the matches that strangers cannot join."""
    source, table = "match_list m", "m"
    if wanted.player:
        source, table = "match_players p join match_list m on m.id = p.match", "p"
    columns = {
        "p.player": wanted.player,
        "m.creator": wanted.creator,
        "m.id": wanted.id,
        f"{table}.game": wanted.game,
        f"{table}.status": wanted.status,
    }
    where, values = _equalities(columns)
    if wanted.joinable is not None:
        joinable = f"m.joinable and not exists (select from ({private_ids}) c where c.id = m.id)"
        where += f" and {joinable}" if wanted.joinable else f" and not ({joinable})"
    rows = await connection.fetch(
        f"select m.listing from {source} where {table}.position < $1{where}"
        f" order by {table}.position desc limit $2",
        _NO_LIMIT if before is None else before,
        limit,
        *values,
    )
    return [_decode(row[0]) for row in rows]


async def by_id(connection: Connection, ids: Iterable[str]) -> dict[str, Listing]:
    query = "select id, listing from match_list where id = any ($1)"
    return {row[0]: _decode(row[1]) for row in await connection.fetch(query, list(ids))}


async def of_game(connection: Connection, ids: Sequence[str], game: str) -> list[str]:
    """Those of the matches that are of a game, in the order given."""
    # Each match has a subquery of its own, so that no plan reads all the matches of the game.
    rows = await connection.fetch(
        "select match from unnest($1::text[]) with ordinality n (match, place)"
        " where (select game from match_list where id = match) = $2 order by place",
        ids,
        game,
    )
    return [row[0] for row in rows]


async def newest_of(connection: Connection, player: str, limit: int) -> list[str]:
    """The ids of the last matches that a player sat in or was invited to."""
    rows = await connection.fetch(
        "select match from match_players where player = $1 order by position desc limit $2",
        player,
        limit,
    )
    return [row[0] for row in rows]


async def unfinished(connection: Connection, player: str) -> list[Listing]:
    """The open matches that a player made, sits in or is invited to, oldest first."""
    rows = await connection.fetch(
        "select listing from match_list where id = any (array("
        "  select match from match_players where player = $1 and status in ('waiting', 'playing')"
        "  union select id from match_list where creator = $1 and status in ('waiting', 'playing')"
        ")) order by position",
        player,
    )
    return [_decode(row[0]) for row in rows]


async def podiums(
    connection: Connection,
    player: str,
    game: str | None,
    charted: bool | None,
    before: int | None,
    limit: int,
    voided: Collection[str],
) -> list[PodiumPlace]:
    """The matches that are `charted` are those behind a chart's row, so none of them is void."""
    where, values = _equalities({"player": player, "game": game, "charted": charted})
    left_out = list(voided) if charted else []
    rows = await connection.fetch(
        f"select {', '.join(PodiumPlace.__struct_fields__[:-1])} from podiums"
        f" where position < $1{where} and match <> all (${len(values) + 3})"
        " order by position desc limit $2",
        _NO_LIMIT if before is None else before,
        limit,
        *values,
        left_out,
    )
    return [
        msgspec.structs.replace(place, void=place.match in voided or UNSET)
        for place in (PodiumPlace(*row) for row in rows)
    ]


async def versus(
    connection: Connection,
    player: str,
    other: str,
    game: str | None,
    charted: bool | None,
    voided: Collection[str],
) -> tuple[int, int, int]:
    """How often the player has placed ahead of the other, behind them, and level."""
    where, values = _equalities({"a.player": player, "a.game": game, "a.charted": charted})
    [row] = await connection.fetch(
        "select count(*) filter (where a.place < b.place),"
        " count(*) filter (where a.place > b.place), count(*) filter (where a.place = b.place)"
        " from podiums a join podiums b using (position)"
        f" where b.player = $1 and a.match <> all ($2){where}",
        other,
        list(voided),
        *values,
    )
    return row[0], row[1], row[2]


async def endings_of(
    connection: Connection, player: str, *, after: Ending, before: str, until: int, limit: int
) -> list[Ending]:
    """A player's next finished matches, before an instant and up to a position."""
    rows = await connection.fetch(
        'select finished_at collate "C" as at, position, match from podiums'
        ' where (finished_at collate "C", position) > ($1, $2) and finished_at collate "C" < $3'
        " and position <= $4 and player = $5 order by at, position limit $6",
        after.at,
        after.position,
        before,
        until,
        player,
        limit,
    )
    return [Ending(*row) for row in rows]


async def endings_past(
    connection: Connection, player: str, after: int, until: int, limit: int
) -> list[Ending]:
    """A player's next finished matches between two positions."""
    rows = await connection.fetch(
        "select finished_at, position, match from podiums"
        " where player = $1 and position > $2 and position <= $3 order by position limit $4",
        player,
        after,
        until,
        limit,
    )
    return [Ending(*row) for row in rows]


def _equalities(columns: Mapping[str, str | bool | None]) -> tuple[str, list[str | bool]]:
    """A query of its own for each set of filters lets each use its index."""
    given = {column: value for column, value in columns.items() if value is not None}
    where = "".join(f" and {column} = ${number}" for number, column in enumerate(given, start=3))
    return where, list(given.values())


async def _apply(connection: Connection, entries: Sequence[Recorded]) -> None:
    entries = [entry for entry in entries if entry.stream.startswith("match:")]
    listings = await by_id(connection, {stream_id(entry.stream) for entry in entries})
    places: list[tuple[object, ...]] = []
    for entry in entries:
        match_id = stream_id(entry.stream)
        for created in entry.events_of(c.MatchCreated):
            nobody: list[str | None] = [None] * len(created.seats)
            listings[match_id] = Listing(
                id=match_id,
                position=entry.position,
                created=created,
                creator=entry.actor,
                created_at=entry.at,
                players=nobody,
            )
        listing = listings[match_id]
        _update(listing, entry)
        places += _places(listing, entry)
    await _save(connection, list(listings.values()))
    await connection.executemany(
        "insert into podiums values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)", places
    )


def _update(listing: Listing, entry: Recorded) -> None:
    for taken in entry.events_of(c.SeatTaken):
        listing.players[taken.seat] = taken.player
    for freed in entry.events_of(c.SeatFreed):
        listing.players[freed.seat] = None
    if entry.events_of(c.MatchStarted):
        listing.status, listing.start_seq = "playing", entry.seq
    for ended in entry.events_of(c.MatchEnded):
        listing.status, listing.result, listing.finished_at = ended.status, ended.result, entry.at


def _places(listing: Listing, entry: Recorded) -> list[tuple[object, ...]]:
    if listing.result is None:
        return []
    created = listing.created
    charted = is_charted(created.rated, listing.players)
    match = (entry.position, listing.id, created.game, created.rated, charted)
    return [
        (player, *match, placing.place, placing.score, entry.at, entry.hash)
        for placing in listing.result.podium
        if (player := listing.players[placing.seat])
    ]


async def _save(connection: Connection, listings: list[Listing]) -> None:
    await connection.executemany(
        "insert into match_list values ($1, $2, $3, $4, $5, $6, $7) on conflict (id)"
        " do update set status = $4, joinable = $6, listing = $7",
        [
            (
                each.id,
                each.position,
                each.created.game,
                each.status,
                each.creator,
                each.joinable(),
                msgspec.json.encode(each).decode(),
            )
            for each in listings
        ],
    )
    ids = [each.id for each in listings]
    await connection.execute("delete from match_players where match = any ($1)", ids)
    await connection.executemany(
        "insert into match_players values ($1, $2, $3, $4, $5, $6)",
        [
            (player, each.position, each.id, each.created.game, each.status, seated)
            for each in listings
            for player, seated in each.people().items()
        ],
    )


MATCH_LIST = Projection("match_list", ("match_list", "match_players", "podiums"), _apply)
