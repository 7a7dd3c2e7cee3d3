"""The table of who has blocked whom."""

from collections.abc import Sequence

from podium.projections.projection import Connection
from podium.services.runtime.database import Database


async def add(connection: Connection, player: str, blocked: str) -> int:
    """Returns how many the player has blocked, this one included."""
    query = "insert into blocks values ($1, $2) on conflict do nothing"
    await connection.execute(query, player, blocked)
    return int(await connection.fetchval("select count(*) from blocks where player = $1", player))


async def remove(database: Database, player: str, blocked: str) -> None:
    await database.fetch("delete from blocks where player = $1 and blocked = $2", player, blocked)


async def blocked_by(database: Database, player: str, after: str, limit: int) -> list[str]:
    query = "select blocked from blocks where player = $1 and blocked > $2 order by 1 limit $3"
    return [row[0] for row in await database.fetch(query, player, after, limit)]


async def kept_from(database: Database, player: str) -> set[str]:
    """Everyone whom the player has blocked, or who has blocked the player."""
    rows = await database.fetch(
        "select blocked from blocks where player = $1"
        " union select player from blocks where blocked = $1",
        player,
    )
    return {row[0] for row in rows}


async def pairs_among(database: Database, players: Sequence[str]) -> set[frozenset[str]]:
    query = "select player, blocked from blocks where player = any ($1) and blocked = any ($1)"
    return {frozenset(row) for row in await database.fetch(query, players)}
