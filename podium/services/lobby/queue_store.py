"""The table of queue entries."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import asyncpg
import msgspec

from podium.domain.ledger.canonical import canonical_json
from podium.domain.ledger.instants import instant
from podium.domain.matches.pairing import acceptable_gap
from podium.domain.records import Record
from podium.domain.replies.lobby import QueueEntry
from podium.projections.projection import Connection
from podium.services.clock import new_id, now
from podium.services.lobby.queue_entries import Terms
from podium.services.runtime.database import Database
from podium.services.storage.ledger import LAST_POSITION

_SHOWN = (
    "id, terms, rating, entered_at, expires_at, status, match, failure, ready_seconds,"
    f" {LAST_POSITION} as position"
)

_decode_terms = msgspec.json.Decoder(Terms).decode


class Waiter(Record, frozen=True):
    """A waiting entry, as the matchmaker needs it."""

    id: str
    player: str
    rating: int
    seconds_waited: float
    expires_at: datetime
    ready_seconds: int | None = None


class Pool(Record, frozen=True):
    """The entries that wait for the same terms, oldest first."""

    terms: Terms
    waiters: list[Waiter]


async def add(
    connection: Connection,
    player: str,
    terms: Terms,
    rating: int,
    patience: timedelta,
    ready_seconds: int | None,
) -> QueueEntry | None:
    """Returns None if the player is waiting for this game already."""
    moment = now()
    await connection.execute(
        "update queue_entries set status = 'expired'"
        " where player = $1 and game = $2 and status = 'waiting' and expires_at <= $3",
        player,
        terms.game,
        moment,
    )
    row = await connection.fetchrow(
        "insert into queue_entries"
        " (id, player, game, terms, pool, rating, entered_at, expires_at, ready_seconds)"
        " values ($1, $2, $3, $4, $5, $6, $7, $8, $9)"
        f" on conflict do nothing returning {_SHOWN}",
        new_id(),
        player,
        terms.game,
        canonical_json(terms).decode(),
        terms.pool,
        rating,
        moment,
        moment + patience,
        ready_seconds,
    )
    return _entry_from(row) if row else None


async def find(database: Database, player: str, entry_id: str) -> QueueEntry | None:
    query = f"select {_SHOWN} from queue_entries where id = $1 and player = $2"
    row = await database.row(query, entry_id, player)
    return _entry_from(row) if row else None


async def newest(
    database: Database, player: str, before: str | None, limit: int
) -> list[QueueEntry]:
    rows = await database.fetch(
        f"select {_SHOWN} from queue_entries where player = $1 and id < $2"
        " order by id desc limit $3",
        player,
        "~" if before is None else before,
        limit,
    )
    return [_entry_from(row) for row in rows]


async def read_pool(database: Database, pool: str, limit: int) -> Pool | None:
    """Returns None if nobody waits. It also marks the entries whose time has run out."""
    rows = await database.fetch(
        "with lapsed as (update queue_entries set status = 'expired' where id = any (array("
        "  select id from queue_entries where pool = $1 and status = 'waiting'"
        "  and expires_at <= $2 for update skip locked)))"
        " select id, player, rating, entered_at, expires_at, ready_seconds, terms"
        " from queue_entries where pool = $1 and status = 'waiting' and expires_at > $2"
        " order by entered_at limit $3",
        pool,
        now(),
        limit,
    )
    waiters = [
        Waiter(entry_id, player, rating, _seconds_since(entered_at), expires_at, ready_seconds)
        for entry_id, player, rating, entered_at, expires_at, ready_seconds, _ in rows
    ]
    return Pool(_decode_terms(rows[0]["terms"]), waiters) if rows else None


async def mark_left(database: Database, player: str, entry_id: str) -> None:
    await database.fetch(
        "update queue_entries set status = 'left'"
        " where id = $1 and player = $2 and status = 'waiting' and expires_at > $3",
        entry_id,
        player,
        now(),
    )


async def leave_all(connection: Connection, player: str) -> None:
    query = "update queue_entries set status = 'left' where player = $1 and status = 'waiting'"
    await connection.execute(query, player)


async def mark_failed(database: Database, entry_id: str, code: str) -> None:
    await database.fetch(
        "update queue_entries set status = 'failed', failure = $2"
        " where id = $1 and status = 'waiting'",
        entry_id,
        code,
    )


async def mark_matched(connection: Connection, entry_ids: Sequence[str], match_id: str) -> bool:
    """Marks all of the entries, or returns False if any of them no longer waits."""
    held = await connection.fetch(
        "select from queue_entries where id = any ($1) and status = 'waiting'"
        " and expires_at > $2 order by id for update",
        entry_ids,
        now(),
    )
    if len(held) < len(entry_ids):
        return False
    query = "update queue_entries set status = 'matched', match = $2 where id = any ($1)"
    await connection.execute(query, entry_ids, match_id)
    return True


async def forget_old_entries(database: Database) -> None:
    while await database.fetch(
        "delete from queue_entries where id = any (array(select id from queue_entries"
        " where expires_at < now() - interval '1 day' limit 5000)) returning true"
    ):
        pass


def _entry_from(row: asyncpg.Record) -> QueueEntry:
    terms, status = _decode_terms(row["terms"]), row["status"]
    if status == "waiting" and row["expires_at"] <= now():
        status = "expired"
    gap = acceptable_gap(_seconds_since(row["entered_at"])) if status == "waiting" else None
    return QueueEntry(
        id=row["id"],
        game=terms.game,
        options=terms.options,
        seats=terms.seats,
        rated=terms.rated,
        clock=terms.clock,
        status=status,
        match=row["match"],
        failure=row["failure"],
        rating=row["rating"],
        rating_gap=gap,
        entered_at=instant(row["entered_at"]),
        expires_at=instant(row["expires_at"]),
        position=row["position"],
        ready_seconds=row["ready_seconds"] or msgspec.UNSET,
    )


def _seconds_since(moment: datetime) -> float:
    return (now() - moment).total_seconds()
