"""The table of championships' names."""

from collections.abc import Sequence

from podium.domain.refusals import NotNow
from podium.projections.projection import Connection
from podium.services.accounts.names import check_name, is_reserved
from podium.services.accounts.players import keep_player
from podium.services.refusals import account_erased
from podium.services.runtime.database import Database


def check_championship_name(name: str | None) -> None:
    if name is None:
        return
    check_name(name)
    if is_reserved(name):
        detail = "That name would pass for the service's own: choose a different one."
        raise NotNow("name_taken", detail)


async def set_name(
    connection: Connection, championship_id: str, creator: str, name: str | None
) -> None:
    """Call it inside a transaction. None takes the name away."""
    if name is None:
        query = "delete from championship_names where championship = $1"
        await connection.execute(query, championship_id)
        return
    if not await keep_player(connection, creator):
        raise account_erased()
    await connection.execute(
        "insert into championship_names values ($1, $2, $3)"
        " on conflict (championship) do update set name = $3",
        championship_id,
        creator,
        name,
    )


async def names_of(database: Database, ids: Sequence[str]) -> dict[str, str]:
    query = "select championship, name from championship_names where championship = any ($1)"
    return {row[0]: row[1] for row in await database.fetch(query, ids)}
