"""The tables of each public log: its state, its leaves and its subtrees."""

from collections.abc import Callable, Sequence

import msgspec

from podium.domain.ledger.entry import Sealed, stream_id
from podium.domain.log.leaves import Leaf, leaves_of
from podium.domain.log.records import LogName, record_leaves_of
from podium.domain.log.tree import Frontier, Plan, Subtree, cover
from podium.domain.records import Record
from podium.projections.match_list import Ending
from podium.projections.projection import Connection
from podium.services.storage.ledger import LAST_MILESTONE, lock_ledger
from podium.services.storage.tail import Tail


class LogState(Record, frozen=True):
    # The ledger has been read up to here. It is kept beside `size`, which must move with it.
    position: int
    size: int
    key: str | None
    checkpoint: str | None
    signed_size: int
    stopped: str | None
    # The last entry that could have a leaf is at this position.
    milestone: int


class PlacedLeaf(Record, frozen=True):
    leaf: Leaf
    position: int
    at: str


class _Timed(msgspec.Struct):
    at: str


class LogTree:
    def __init__(
        self, name: LogName, leaves_of: Callable[[Sealed], list[Leaf]], *, tables: Sequence[str]
    ) -> None:
        self.name: LogName = name
        self._leaves_of = leaves_of
        self._state, self._leaves, self._subtrees = tables

    async def is_installed(self, connection: Connection) -> bool:
        return bool(await connection.fetchval("select to_regclass($1) is not null", self._state))

    async def read_state(self, connection: Connection, lock: bool = False) -> LogState:
        [row] = await connection.fetch(
            "select position, size, key, checkpoint, signed_size, stopped,"
            f" {LAST_MILESTONE} from {self._state}{' for update' if lock else ''}"
        )
        return LogState(*row)

    async def save_key(self, connection: Connection, key: str) -> None:
        await connection.execute(f"update {self._state} set key = $1", key)

    async def save_signed_head(self, connection: Connection, note: str, size: int) -> None:
        await connection.execute(
            f"update {self._state} set checkpoint = $1, signed_size = $2", note, size
        )

    async def stop(self, connection: Connection, reason: str) -> None:
        """If the log has stopped already, the first reason stays."""
        await connection.execute(
            f"update {self._state} set stopped = coalesce(stopped, $1)", reason
        )

    async def start_again(self, connection: Connection, key: str) -> None:
        """Keeps the leaves, and forgets what the old key signed."""
        await connection.execute(
            f"update {self._state}"
            " set key = $1, checkpoint = null, signed_size = 0, stopped = null",
            key,
        )

    async def grow(self, connection: Connection) -> None:
        """Gives the next batch of entries their leaves. It belongs in a transaction."""
        state = await self.read_state(connection, lock=True)
        batch = await Tail(connection, state.position).peek()
        if not batch.entries:
            return
        placed = [
            PlacedLeaf(leaf, entry.position, msgspec.json.decode(entry.sealed.body, type=_Timed).at)
            for entry in batch.entries
            for leaf in self._leaves_of(entry.sealed)
        ]
        if placed and self is not FIRST:
            placed = await self._not_yet_held(connection, placed)
        if placed:
            await self.append(connection, state.size, placed)
        await connection.execute(
            f"update {self._state} set position = $1, size = $2",
            batch.until,
            state.size + len(placed),
        )

    async def append(self, connection: Connection, size: int, placed: Sequence[PlacedLeaf]) -> None:
        """Stores leaves after the first `size`, with the subtrees that they complete."""
        frontier = await self._frontier(connection, size)
        _, completed = frontier.append(each.leaf.text.encode() for each in placed)
        leaves = [
            (index, p.leaf.kind, p.leaf.stream, p.leaf.seq, p.leaf.hash, p.position, p.at)
            for index, p in enumerate(placed, start=size)
        ]
        await connection.execute(
            f"insert into {self._leaves}"
            " select index, kind, stream, seq, decode(hash, 'hex'), position, at"
            " from unnest($1::bigint[], $2::text[], $3::text[], $4::integer[], $5::text[],"
            "  $6::bigint[], $7::text[]) as n(index, kind, stream, seq, hash, position, at)",
            *zip(*leaves, strict=True),
        )
        await connection.execute(
            f"insert into {self._subtrees}"
            " select * from unnest($1::smallint[], $2::bigint[], $3::bytea[])",
            *zip(*completed, strict=True),
            list(completed.values()),
        )

    async def root(self, connection: Connection, size: int) -> bytes:
        return (await self._frontier(connection, size)).root

    async def prove(self, connection: Connection, plan: Plan) -> tuple[str, ...]:
        return tuple(
            node.hex() for node in plan.hashes(await self._hashes(connection, plan.subtrees))
        )

    async def leaves(self, connection: Connection, start: int, end: int) -> list[str]:
        rows = await connection.fetch(
            f"select kind, stream, seq, encode(hash, 'hex') from {self._leaves}"
            " where index >= $1 and index < $2 order by index",
            start,
            end,
        )
        return [Leaf(*row).text for row in rows]

    async def newest_of(
        self, connection: Connection, stream: str, start: int, end: int, limit: int
    ) -> list[str]:
        rows = await connection.fetch(
            f"select kind, stream, seq, encode(hash, 'hex') from {self._leaves}"
            " where stream = $1 and index >= $2 and index < $3 order by seq desc, index desc"
            " limit $4",
            stream,
            start,
            end,
            limit,
        )
        return [Leaf(*row).text for row in reversed(rows)]

    async def index_of(self, connection: Connection, leaf: Leaf) -> int | None:
        """A leaf is found by its place, not its hash, so that a changed entry fails its proof."""
        index: int | None = await connection.fetchval(
            f"select index from {self._leaves} where stream = $1 and seq = $2 and kind = $3",
            leaf.stream,
            leaf.seq,
            leaf.kind,
        )
        return index

    async def _not_yet_held(
        self, connection: Connection, placed: list[PlacedLeaf]
    ) -> list[PlacedLeaf]:
        """A migration that brings a new kind of leaf has the second log read old entries again."""
        rows = await connection.fetch(
            f"select kind, stream, seq, encode(hash, 'hex') from {self._leaves}"
            " where stream = any ($1) and position >= $2",
            list({each.leaf.stream for each in placed}),
            placed[0].position,
        )
        held = {Leaf(*row) for row in rows}
        return [each for each in placed if each.leaf not in held]

    async def _frontier(self, connection: Connection, size: int) -> Frontier:
        return Frontier.restore(size, await self._hashes(connection, cover(0, size)))

    async def _hashes(
        self, connection: Connection, subtrees: Sequence[Subtree]
    ) -> dict[Subtree, bytes]:
        # Each subtree has a subquery of its own, so that no plan ever scans the table.
        rows = await connection.fetch(
            f"select level, position, (select hash from {self._subtrees} s"
            "  where s.level = n.level and s.position = n.position)"
            " from unnest($1::smallint[], $2::bigint[]) as n(level, position)",
            [subtree.level for subtree in subtrees],
            [subtree.position for subtree in subtrees],
        )
        return {Subtree(row[0], row[1]): row[2] for row in rows}


FIRST = LogTree("matches", leaves_of, tables=("log_state", "log_leaves", "log_subtrees"))
RECORDS = LogTree(
    "records", record_leaves_of, tables=("record_state", "record_leaves", "record_subtrees")
)
TREES = (FIRST, RECORDS)


async def hold_first_log(connection: Connection) -> int:
    """The first log's size at the ledger's end. Neither moves until the transaction is over.

    An entry for the second log gives this size, which orders it against matches and grants.
    """
    await _grow_to_the_end(connection)
    await lock_ledger(connection)
    return await _grow_to_the_end(connection)


async def _grow_to_the_end(connection: Connection) -> int:
    state = await FIRST.read_state(connection, lock=True)
    goal = state.milestone
    while state.position < goal:
        await FIRST.grow(connection)
        state = await FIRST.read_state(connection)
    return state.size


async def endings(
    connection: Connection, *, after: Ending, before: str, until: int, limit: int
) -> list[Ending]:
    """The next finished matches, before an instant and up to a position."""
    rows = await connection.fetch(
        "select at, position, stream from log_leaves where kind = 'ended'"
        " and (at, position) > ($1, $2) and at < $3 and position <= $4"
        " order by at, position limit $5",
        after.at,
        after.position,
        before,
        until,
        limit,
    )
    return [Ending(at, position, stream_id(stream)) for at, position, stream in rows]


async def endings_past(connection: Connection, after: int, until: int, limit: int) -> list[Ending]:
    """The next finished matches between two positions."""
    rows = await connection.fetch(
        "select at, position, stream from log_leaves where kind = 'ended'"
        " and position > $1 and position <= $2 order by position limit $3",
        after,
        until,
        limit,
    )
    return [Ending(at, position, stream_id(stream)) for at, position, stream in rows]
