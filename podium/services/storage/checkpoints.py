"""The checkpoints table: the position up to which each named reader has followed the ledger.

The column of names is called `projection`, but any reader may have a row.
"""

from collections.abc import Sequence
from typing import NamedTuple

from podium.projections.projection import Connection
from podium.services.storage.ledger import LAST_MILESTONE, LAST_POSITION, Source


class Progress(NamedTuple):
    """The slowest reader's checkpoint and the ledger's end, at one moment."""

    checkpoint: int
    last_milestone: int
    last_position: int


async def register(source: Source, readers: Sequence[str]) -> None:
    """A reader that is new to this database starts from the first entry."""
    await source.fetch(
        "insert into checkpoints select unnest($1::text[]) on conflict do nothing", readers
    )


async def progress(source: Source, readers: Sequence[str]) -> Progress:
    [row] = await source.fetch(
        f"select min(position), {LAST_MILESTONE}, {LAST_POSITION}"
        " from checkpoints where projection = any ($1)",
        readers,
    )
    return Progress(*row)


async def lock(connection: Connection, readers: Sequence[str]) -> dict[str, int]:
    """Their positions, which no other node can move until the transaction ends."""
    # Every node locks the rows in the same order, so that no two deadlock.
    rows = await connection.fetch(
        "select projection, position from checkpoints where projection = any ($1)"
        " order by 1 for update",
        readers,
    )
    return {row[0]: row[1] for row in rows}


async def save(connection: Connection, readers: Sequence[str], position: int) -> None:
    await connection.execute(
        "insert into checkpoints select unnest($1::text[]), $2::bigint"
        " on conflict (projection) do update set position = excluded.position",
        readers,
        position,
    )
