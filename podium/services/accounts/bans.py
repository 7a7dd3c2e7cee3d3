"""The table of banned players."""

from collections.abc import Sequence

from podium.domain.refusals import Forbidden
from podium.projections.projection import Connection
from podium.services.runtime.database import Database


def is_banned(column: str) -> str:
    """A condition in SQL. The token lookup embeds it, so a ban costs a request no round trip."""
    return f"exists (select from bans ban where ban.player = {column})"


def banned() -> Forbidden:
    return Forbidden("banned", "This account is banned. It can still read, and erase itself.")


async def banned_among(database: Database, players: Sequence[str]) -> list[str]:
    rows = await database.fetch("select player from bans where player = any ($1)", players)
    return [row[0] for row in rows]


async def add_ban(connection: Connection, player: str) -> bool:
    """It is false if the player is banned already."""
    query = "insert into bans values ($1) on conflict do nothing returning true"
    return bool(await connection.fetchval(query, player))


async def lift_ban(connection: Connection, player: str) -> bool:
    """It is false if the player is not banned."""
    query = "delete from bans where player = $1 returning true"
    return bool(await connection.fetchval(query, player))
