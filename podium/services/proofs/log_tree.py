"""The public log's leaves and subtrees in Postgres."""

from collections.abc import Sequence

import msgspec

from podium.domain.ledger.entry import Sealed
from podium.domain.log.leaves import Leaf, leaves_of
from podium.domain.log.tree import Frontier, Plan, Subtree, cover
from podium.domain.records import Record
from podium.projections.projection import Connection

_BATCH = 500


class LogState(Record, frozen=True):
    position: int
    size: int
    key: str | None
    checkpoint: str | None
    signed_size: int
    stopped: str | None
    # The position of the last entry that could have a leaf.
    milestone: int


class PlacedLeaf(Record, frozen=True):
    leaf: Leaf
    position: int
    at: str


class _Timed(msgspec.Struct):
    at: str


async def read_state(connection: Connection, lock: bool = False) -> LogState:
    [row] = await connection.fetch(
        "select position, size, key, checkpoint, signed_size, stopped,"
        " (select coalesce(max(position), 0) from entries where milestone)"
        f" from log_state{' for update' if lock else ''}"
    )
    return LogState(*row)


async def grow(connection: Connection) -> None:
    """Gives the next batch of entries their leaves. It belongs in a transaction."""
    state = await read_state(connection, lock=True)
    rows = await connection.fetch(
        "select position, stream, seq, convert_to(body, 'UTF8'), encode(hash, 'hex') from entries"
        " where milestone and position > $1 order by position limit $2",
        *(state.position, _BATCH),
    )
    if not rows:
        return
    placed = [
        PlacedLeaf(leaf, position, msgspec.json.decode(body, type=_Timed).at)
        for position, stream, seq, body, entry_hash in rows
        for leaf in leaves_of(Sealed(stream, seq, body, entry_hash))
    ]
    if placed:
        await append(connection, state.size, placed)
    await connection.execute(
        "update log_state set position = $1, size = $2", rows[-1][0], state.size + len(placed)
    )


async def append(connection: Connection, size: int, placed: Sequence[PlacedLeaf]) -> None:
    """Stores leaves after the first `size`, with the subtrees that they complete."""
    frontier = await _frontier(connection, size)
    _, completed = frontier.append(each.leaf.text.encode() for each in placed)
    leaves = [
        (index, p.leaf.kind, p.leaf.stream, p.leaf.seq, p.leaf.hash, p.position, p.at)
        for index, p in enumerate(placed, start=size)
    ]
    await connection.execute(
        "insert into log_leaves select index, kind, stream, seq, decode(hash, 'hex'), position, at"
        " from unnest($1::bigint[], $2::text[], $3::text[], $4::integer[], $5::text[],"
        "  $6::bigint[], $7::text[]) as n(index, kind, stream, seq, hash, position, at)",
        *zip(*leaves, strict=True),
    )
    await connection.execute(
        "insert into log_subtrees select * from unnest($1::smallint[], $2::bigint[], $3::bytea[])",
        *zip(*completed, strict=True),
        list(completed.values()),
    )


async def root(connection: Connection, size: int) -> bytes:
    return (await _frontier(connection, size)).root


async def prove(connection: Connection, plan: Plan) -> tuple[str, ...]:
    return tuple(node.hex() for node in plan.hashes(await _hashes(connection, plan.subtrees)))


async def leaves(connection: Connection, start: int, end: int) -> list[str]:
    rows = await connection.fetch(
        "select kind, stream, seq, encode(hash, 'hex') from log_leaves"
        " where index >= $1 and index < $2 order by index",
        *(start, end),
    )
    return [Leaf(*row).text for row in rows]


async def index_of(connection: Connection, leaf: Leaf) -> int | None:
    """Found by its place and not its hash, so that an entry that was changed fails its proof."""
    index: int | None = await connection.fetchval(
        "select index from log_leaves where stream = $1 and seq = $2 and kind = $3",
        *(leaf.stream, leaf.seq, leaf.kind),
    )
    return index


async def _frontier(connection: Connection, size: int) -> Frontier:
    return Frontier.restore(size, await _hashes(connection, cover(0, size)))


async def _hashes(connection: Connection, subtrees: Sequence[Subtree]) -> dict[Subtree, bytes]:
    # A subquery for each, so that no plan ever scans the table.
    rows = await connection.fetch(
        "select level, position, (select hash from log_subtrees s"
        "  where s.level = n.level and s.position = n.position)"
        " from unnest($1::smallint[], $2::bigint[]) as n(level, position)",
        [subtree.level for subtree in subtrees],
        [subtree.position for subtree in subtrees],
    )
    return {Subtree(row[0], row[1]): row[2] for row in rows}
