"""The tables of cosigned checkpoints, and of whose turn it is to ask for the next."""

from collections.abc import Sequence
from datetime import timedelta

from podium.domain.log.records import LogName
from podium.domain.records import Record
from podium.projections.projection import Connection

_OF_KEY = "select size, note, witnesses from cosigned_checkpoints where key = $1"


class Cosigned(Record, frozen=True):
    size: int
    note: str
    witnesses: Sequence[str]


async def newest(connection: Connection, key: str) -> Cosigned | None:
    row = await connection.fetchrow(f"{_OF_KEY} order by size desc limit 1", key)
    return Cosigned(*row) if row else None


async def best_covering(connection: Connection, key: str, index: int) -> Cosigned | None:
    """The one with the most witnesses, so that an export keeps the word of one who is away."""
    row = await connection.fetchrow(
        f"{_OF_KEY} and size > $2 order by cardinality(witnesses) desc, size desc limit 1",
        key,
        index,
    )
    return Cosigned(*row) if row else None


async def save(connection: Connection, key: str, cosigned: Cosigned, silent: Sequence[str]) -> None:
    """An older one stays only if it has one of the witnesses that were `silent` this time."""
    await connection.execute(
        "with outdone as ("
        "  delete from cosigned_checkpoints where key = $1 and size < $2 and not witnesses && $5"
        ") insert into cosigned_checkpoints values ($1, $2, $3, $4)"
        " on conflict (key, size) do update set note = $3, witnesses = $4",
        key,
        cosigned.size,
        cosigned.note,
        cosigned.witnesses,
        silent,
    )


async def claim_round(connection: Connection, log: LogName, seconds: float) -> bool:
    query = "update witness_rounds set next_at = now() + $2 where log = $1 and next_at <= now()"
    return bool(await connection.fetchval(f"{query} returning true", log, timedelta(0, seconds)))


async def end_round(connection: Connection, log: LogName, pause_seconds: float) -> None:
    query = "update witness_rounds set next_at = now() + $2 where log = $1"
    await connection.execute(query, log, timedelta(0, pause_seconds))
